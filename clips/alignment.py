"""Put two clips on one clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from clips.timing import read_capture_times, read_timing


@dataclass(frozen=True)
class PlacedClip:
    """A clip and its place in time."""

    path: Path
    label: str
    start: float = 0.0
    frame_times: Sequence[float] = ()
    """When each frame was taken, from the first. Empty if the video's own times say so."""


@dataclass(frozen=True)
class Alignment:
    left: PlacedClip
    right: PlacedClip
    basis: str | None
    """What the clips were aligned by. None if by nothing: then both start at once."""


def align(
    left: Path,
    right: Path,
    *,
    offsets: Sequence[float] | None = None,
    labels: Sequence[str] | None = None,
) -> Alignment:
    """Place the clips by `offsets`, else by the run's clock, else by the game's.

    The earlier clip starts at 0. Labels default to the timing files', then to host and friend.
    """
    clips = (left, right)
    # With both given, a broken timing file is no obstacle.
    timings = [None if offsets and labels else read_timing(clip) for clip in clips]
    captures = [None if offsets else read_capture_times(clip) for clip in clips]
    basis: str | None
    if offsets:
        basis, starts = "the given offsets", list(offsets)
    elif timings[0] and timings[1]:
        basis, starts = "the run's clock", [timings[0].start, timings[1].start]
    elif captures[0] and captures[1]:
        basis, starts = "the game's capture times", [captures[0][0], captures[1][0]]
    else:
        basis, starts = None, [0.0, 0.0]
    labels = labels or [
        (timing and timing.label) or seat
        for timing, seat in zip(timings, ("host", "friend"), strict=True)
    ]
    first, second = (
        PlacedClip(
            clip, label, start - min(starts), [at - times[0] for at in times] if times else ()
        )
        for clip, label, start, times in zip(clips, labels, starts, captures, strict=True)
    )
    return Alignment(first, second, basis)
