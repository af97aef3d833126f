"""Write two clips side by side as one video."""

import math
import os
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from clips.alignment import Alignment, PlacedClip
from clips.encoder import Encoder, Picture
from clips.errors import ClipError
from clips.inspection import inspect_clip

LONGEST_GAP_SECONDS = 60
LONGEST_CLIP_SECONDS = 3600
# Two 16:9 pictures of this height are as wide as hardware decoders go.
_TALLEST, _SHORTEST, _WIDEST = 1080, 180, 1920
_MOST_FPS = 60
_GUTTER = 4
_BACKGROUND = (28, 28, 28)
_WHITE, _GREY, _AMBER = (255, 255, 255), (170, 170, 170), (60, 190, 255)


@dataclass(frozen=True)
class Paired:
    seconds: float
    size: tuple[int, int]
    fps: int
    warnings: list[str]


def write_pair(alignment: Alignment, out: Path) -> Paired:
    """Write the pair. If that fails, a file already at `out` stays as it was."""
    left, right = sides = _Side(alignment.left), _Side(alignment.right)
    if out.exists() and any(out.samefile(side.track.path) for side in sides):
        raise ClipError(f"{out} is one of the clips: write the pair to another file")
    gap = max(side.track.start for side in sides) - min(side.end for side in sides)
    if not gap <= LONGEST_GAP_SECONDS:
        raise ClipError(
            f"one clip starts {gap:.0f} s after the other ends, by {alignment.basis}:"
            " to pair them anyway, give --offsets 0 0"
        )
    warnings = [f"{side.track.path}: {side.found.problem}" for side in sides if side.found.problem]
    if alignment.basis is None:
        warnings.append("nothing to align by, so both clips start at once; --offsets places them")
    if gap >= 0:
        warnings.append("the clips do not overlap in time")
    fps = min(max(left.fps, right.fps), _MOST_FPS)
    frames = max(round(max(left.end, right.end) * fps), 1)
    draft = Path(f"{out}.{os.getpid()}.part")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        size = _compose(sides, draft, fps, frames, aligned=alignment.basis is not None)
        draft.replace(out)
    except (OSError, av.FFmpegError) as error:
        raise ClipError(f"cannot write {out}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
    return Paired(frames / fps, size, fps, warnings)


class _Side:
    """One clip, played on the pair's clock."""

    def __init__(self, track: PlacedClip) -> None:
        self.track = track
        self.found = found = inspect_clip(track.path)
        if not (found.frames and found.seconds > 0):
            raise ClipError(f"cannot pair {track.path}: {found.problem or 'it has no length'}")
        self.fps = max(round(found.frames / found.seconds), 1)
        # The game encodes at a steady rate, so a stall shows only in its capture times.
        self._times = track.frame_times if len(track.frame_times) >= found.frames else ()
        length = self._times[found.frames - 1] + 1 / self.fps if self._times else found.seconds
        if length > LONGEST_CLIP_SECONDS:
            raise ClipError(f"cannot pair {track.path}: it lasts {length:.0f} s, over an hour")
        self.end = track.start + length

    def width_at(self, height: int) -> int:
        return min(max(round(self.found.width * height / self.found.height / 2), 1) * 2, _WIDEST)

    def play(self, pane: Picture, fps: int) -> Generator[None]:
        """Paint the pane for each frame of the pair in turn, without end."""
        height, width = pane.shape[:2]
        scaler = VideoReformatter()
        tick = 0
        _notice(pane, "not filming yet")
        with closing(self._frames()) as frames:
            for seconds, frame in frames:
                while tick < round(seconds * fps):
                    yield
                    tick += 1
                pane[:] = scaler.reformat(frame, width, height, "bgr24").to_ndarray()
        for _ in range(max(round(self.end * fps) - tick, 1)):
            yield
        _notice(pane, "clip ended" if self.found.whole else "clip cut short")
        while True:
            yield

    def _frames(self) -> Generator[tuple[float, av.VideoFrame]]:
        with self.track.path.open("rb") as file, av.open(file, "r", format="mp4") as container:
            first = 0.0
            try:
                for index, frame in enumerate(container.decode(video=0)):
                    shown = frame.time or 0.0
                    first = first if index else shown
                    own = self._times[index] if index < len(self._times) else shown - first
                    yield self.track.start + own, frame
            except av.FFmpegError as error:
                # What plays of a clip that is known to be cut is still worth seeing.
                if self.found.whole:
                    raise ClipError(f"{self.track.path} is damaged: {error.strerror}") from error


def _compose(
    sides: tuple[_Side, _Side], path: Path, fps: int, frames: int, *, aligned: bool
) -> tuple[int, int]:
    height = min(max(_SHORTEST, *(side.found.height for side in sides)), _TALLEST) & ~1
    bar = max(height // 16, 28) & ~1
    left, right = (side.width_at(height) for side in sides)
    canvas = np.full((bar + height, left + _GUTTER + right, 3), _BACKGROUND, np.uint8)
    columns = canvas[:, :left], canvas[:, -right:]
    size = canvas.shape[1], canvas.shape[0]
    with (
        closing(sides[0].play(columns[0][bar:], fps)) as left_player,
        closing(sides[1].play(columns[1][bar:], fps)) as right_player,
        Encoder(path, *size, fps) as encoder,
    ):
        for column, side in zip(columns, sides, strict=True):
            _caption(column[:bar, : column.shape[1] * 2 // 3], side.track.label, _WHITE)
        if not aligned:
            _caption(columns[0][:bar, left * 2 // 3 :], "not aligned", _AMBER, place=1)
        for tick in range(frames):
            next(left_player)
            next(right_player)
            minutes, seconds = divmod(math.floor(tick * 100 / fps) / 100, 60)
            clock = f"{minutes:.0f}:{seconds:05.2f}"
            _caption(columns[1][:bar, right * 2 // 3 :], clock, _GREY, place=1)
            planes = cv2.cvtColor(canvas, cv2.COLOR_BGR2YUV_I420)
            encoder.add(np.asarray(planes, np.uint8), tick / fps)
    return size


def _notice(pane: Picture, text: str) -> None:
    pane[:] = 0
    middle, half = len(pane) // 2, max(len(pane) // 24, 14)
    _caption(pane[middle - half : middle + half], text, _GREY, place=0.5, background=(0, 0, 0))


def _caption(
    strip: Picture,
    text: str,
    colour: tuple[int, int, int],
    *,
    place: float = 0,
    background: tuple[int, int, int] = _BACKGROUND,
) -> None:
    """Write one line, shrunk to fit. `place` runs from 0 at the left to 1 at the right."""
    height, width = strip.shape[:2]
    font, weight, margin = cv2.FONT_HERSHEY_SIMPLEX, max(height // 22, 1), height // 3
    room = max(width - 2 * margin, 1)
    scale = height / 44
    length = max(cv2.getTextSize(text, font, scale, weight)[0][0], 1)
    scale *= min(room / length, 1)
    corner = margin + round(max(room - length, 0) * place), height * 7 // 10
    cv2.rectangle(strip, (0, 0), (width, height), background, cv2.FILLED)
    cv2.putText(strip, text, corner, font, scale, colour, weight, cv2.LINE_AA)
