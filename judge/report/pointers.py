"""Where a reader should look: the seat, the log line and the time in each clip."""

from typing import Any

from judge.evidence.log import Line
from judge.evidence.model import Evidence
from judge.finding import Spot


def pointer(evidence: Evidence, spot: Spot) -> dict[str, Any]:
    found: dict[str, Any] = {}
    seat, t = None, spot if not isinstance(spot, Line) else evidence.time_of(spot)
    if isinstance(spot, Line):
        seat = evidence.seat_of(spot)
        found = {"seat": seat, "log": spot.log, "line": spot.number, "text": spot.text[:2000]}
    if t is None:
        return found
    clips = [
        {"file": clip.file, "seat": clip.seat, "seconds": round(t - clip.start, 2)}
        for clip in evidence.clips.values()
        if clip.start is not None and not clip.error and 0 <= t - clip.start <= clip.seconds
    ]
    clips.sort(key=lambda clip: clip["seat"] != seat)
    return found | {"t": round(t, 3), "clips": clips}


def spell_time(seconds: float) -> str:
    minutes, rest = divmod(round(seconds, 1), 60)
    return f"{minutes:.0f}:{rest:04.1f}"


def spell_pointer(found: dict[str, Any]) -> str:
    parts = [f"log {found['log']}:{found['line']}"] if "log" in found else []
    parts += [f"clip {c['file']} at {spell_time(c['seconds'])}" for c in found.get("clips", [])[:2]]
    if not parts and "t" in found:
        parts.append(f"at {spell_time(found['t'])} of the run")
    return "    ".join(parts)
