"""Find missing, truncated, blank and frozen video."""

from dataclasses import dataclass, replace
from typing import BinaryIO

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from clips.container import Source, index_problem, opened

# Pictures are compared as small grey averages, which evens out the codec's noise.
_THUMBNAIL_SIZE = (160, 90)
_NOISE = 8


@dataclass(frozen=True)
class Inspection:
    """What a clip holds. For one that is not whole, the figures cover the part that plays."""

    problem: str | None
    """Why the clip is not whole; None if it is."""
    seconds: float = 0.0
    frames: int = 0
    width: int = 0
    height: int = 0
    blank: bool = False
    """Every frame is one flat colour."""
    frozen: bool = False
    """There are several frames, and all show the same picture, which is not blank."""

    @property
    def whole(self) -> bool:
        return self.problem is None


def inspect_clip(source: Source, *, thorough: bool = False) -> Inspection:
    """Inspect an MP4, given as a path or a seekable file. No content makes this raise.

    Only keyframes are decoded, unless they leave the clip looking blank or frozen.
    `thorough` decodes every frame, and so also finds damage between keyframes.
    """
    problem = None
    try:
        problem = index_problem(source)
        with opened(source) as file:
            found = _scan(file, thorough)
    except Exception as error:  # FFmpeg, PyAV and a zip member each raise their own kinds.
        cause = getattr(error, "strerror", None) or error
        return Inspection(problem or f"the video is damaged: {cause}")
    return replace(found, problem=problem) if problem else found


class _Content:
    """Whether the pictures seen so far have any detail, and any motion."""

    def __init__(self) -> None:
        self.detail = self.motion = False
        self.pictures = 0
        self._first: NDArray[np.int16] | None = None
        self._scaler = VideoReformatter()

    @property
    def lively(self) -> bool:
        return self.detail and self.motion

    def see(self, frame: av.VideoFrame) -> None:
        self.pictures += 1
        if self.lively:
            return
        small = self._scaler.reformat(frame, *_THUMBNAIL_SIZE, "gray", interpolation="AREA")
        grey = small.to_ndarray().astype(np.int16)
        if self._first is None:
            self._first = grey
        self.detail |= bool(np.ptp(grey) > _NOISE)
        self.motion |= bool(np.abs(grey - self._first).max() > _NOISE)


def _scan(file: BinaryIO, thorough: bool) -> Inspection:
    with av.open(file, "r", format="mp4") as container:
        if not container.streams.video:
            return Inspection("the file holds no video")
        stream = container.streams.video[0]
        if not stream.codec_context:  # Some versions of PyAV crash on decoding without one.
            return Inspection("the video is in no known format")
        content = _Content()
        problem = None
        frames = end = 0
        try:
            for packet in container.demux(stream):
                if packet.pts is not None and not packet.is_corrupt:
                    frames += 1
                    end = max(end, packet.pts + (packet.duration or 0))
                # The last, empty packet drains the decoder.
                if thorough or packet.is_keyframe or not packet.size:
                    for frame in packet.decode():
                        content.see(frame)
                        if frame.is_corrupt:
                            problem = f"the video is damaged at {frame.time:.1f} s"
            if not (thorough or content.lively):
                _look_between_keyframes(container, content)
        except av.FFmpegError as error:
            problem = f"the video is damaged: {error.strerror}"
        if problem is None and frames < stream.frames:
            problem = f"the file is truncated: {frames} of its {stream.frames} frames are there"
        if not content.pictures:
            return Inspection(problem or "the video has no frames")
        return Inspection(
            problem=problem,
            seconds=float((end - (stream.start_time or 0)) * (stream.time_base or 0)),
            frames=frames,
            width=stream.codec_context.width,
            height=stream.codec_context.height,
            blank=not content.detail,
            frozen=frames > 1 and content.detail and not content.motion,
        )


def _look_between_keyframes(container: av.container.InputContainer, content: _Content) -> None:
    """Decode the other frames too: a short clip's only keyframe may be a black fade-in."""
    container.seek(0)
    for frame in container.decode(video=0):
        content.see(frame)
        if content.lively:
            return
