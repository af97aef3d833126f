"""Write H.264 video that browsers play."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
MILLISECOND = Fraction(1, 1000)

# A fixed quantiser spares x264 the analysis that rate control needs: a quarter of its time.
X264_SETTINGS = {"preset": "ultrafast", "tune": "zerolatency", "qp": "26"}
KEYFRAME_SECONDS = 2
# Fragments that play as they are, which closing turns into an ordinary MP4.
_DURABLE = {"movflags": "hybrid_fragmented", "frag_duration": "500000", "flush_packets": "1"}
# OpenCV converts with BT.601. Untagged, browsers would read 720p as BT.709 and shift the colours.
_BT601, _LIMITED_RANGE = 6, 1


class Encoder:
    """Encodes frames as they come, each at its own time. Width and height must be even.

    A `durable` file plays up to its last half second even if the process is killed.
    """

    def __init__(
        self, path: Path, width: int, height: int, fps: int, *, durable: bool = False
    ) -> None:
        # Without the prefix, FFmpeg reads what precedes a colon as a protocol.
        self._container = av.open(
            f"file:{path}", "w", format="mp4", container_options=_DURABLE if durable else {}
        )
        self._stream = self._container.add_stream(
            "libx264", rate=fps, options={**X264_SETTINGS, "g": str(KEYFRAME_SECONDS * fps)}
        )
        codec = self._stream.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        codec.colorspace, codec.color_range = _BT601, _LIMITED_RANGE
        codec.time_base = MILLISECOND
        codec.thread_count = 1
        self._frame_ms = round(1000 / fps)
        self._last_ms = -1
        self._container.start_encoding()

    def add(self, planes: Picture, seconds: float) -> None:
        """Add a frame in I420 layout: one array, 1.5 times the frame's height.

        The array may be drawn on again as soon as this returns.
        """
        frame = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(planes), format="yuv420p")
        # MP4 refuses two frames at one time.
        frame.pts = self._last_ms = max(round(seconds * 1000), self._last_ms + 1)
        self._write(frame)

    def close(self) -> None:
        try:
            self._write(None)
        finally:
            self._container.close()

    def _write(self, frame: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._frame_ms
            self._container.mux_one(packet)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
