"""When a clip starts: the small files that lie beside it."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path

from clips.errors import ClipError

TIMING_SUFFIX = ".timing.json"
CAPTURE_TIME_SUFFIX = ".capture-time.jsonl"

_UNREADABLE = (OSError, ValueError, LookupError, TypeError, ArithmeticError, RecursionError)


@dataclass(frozen=True)
class Timing:
    start: float
    """When the first frame was taken, in seconds on the run's clock."""
    label: str


def write_timing(clip: Path, start: float, label: str) -> None:
    text = json.dumps(asdict(Timing(start, label)))
    Path(f"{clip}{TIMING_SUFFIX}").write_text(text + "\n", encoding="utf-8")


def read_timing(clip: Path) -> Timing | None:
    """None if the clip has no timing file. Raises ClipError if it has a broken one."""
    path = Path(f"{clip}{TIMING_SUFFIX}")
    try:
        fields = json.loads(path.read_bytes())
        return Timing(_finite(fields["start"]), str(fields.get("label") or ""))
    except FileNotFoundError:
        return None
    except _UNREADABLE as error:
        raise _broken(path, error) from error


def read_capture_times(clip: Path) -> list[float] | None:
    """When the game took each frame, in seconds on Windows' `time.monotonic()`.

    None if the game wrote no such file, as older builds do not. Raises ClipError on a broken one.
    """
    path = Path(f"{clip}{CAPTURE_TIME_SUFFIX}")
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        rows = [json.loads(line) for line in lines if line.strip()]
        times = [_finite(row["qpcBegin"]) / _finite(row["qpcFrequency"]) for row in rows]
        if not times or times != sorted(times):
            raise ValueError("it has no frames, or their times run backwards")
    except FileNotFoundError:
        return None
    except _UNREADABLE as error:
        raise _broken(path, error) from error
    return times


def _finite(value: float | str) -> float:
    if not math.isfinite(number := float(value)):
        raise ValueError(f"{value} is not a time")
    return number


def _broken(path: Path, error: Exception) -> ClipError:
    cause = f"it has no {error} field" if isinstance(error, KeyError) else error
    return ClipError(f"cannot read {path}: {cause}")
