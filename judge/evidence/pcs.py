"""The PCs of a run whose seats were on several, and how their clocks compare."""

from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from judge.evidence.journal_format import PcTimed
from judge.evidence.model import Evidence, seat_name

TICK_STEP_MS = 16  # the mod's clock moves in steps, which two PCs do not take together


class TickGap(NamedTuple):
    """How far one seat's `tickMs` is ahead of another's."""

    ms: int
    uncertainty_ms: float


def tick_gap(evidence: Evidence, seat: int, other: int) -> TickGap | None:
    """None unless both seats' clocks were measured. The uncertainty includes their drift."""
    own, its = _timings(evidence, seat), _timings(evidence, other)
    pairs = list(zip(own, its, strict=False))
    if not pairs:
        return None
    gap = round(median(a.tick_offset_ms - b.tick_offset_ms for a, b in pairs))
    worst = max(
        abs(a.tick_offset_ms - b.tick_offset_ms - gap) + a.uncertainty_ms + b.uncertainty_ms
        for a, b in pairs
    )
    return TickGap(gap, worst + TICK_STEP_MS)


def timeline_uncertainty_ms(evidence: Evidence) -> float | None:
    """How far off the journal's times of two PCs' lines may be. None for a run on one PC."""
    return max((2 * timing.uncertainty_ms for timing in evidence.recorded(PcTimed)), default=None)


def link_facts(evidence: Evidence) -> Iterator[tuple[str, str]]:
    """Each seat's PC, round trip and clock, as labelled lines of text."""
    for seat in sorted({timing.seat for timing in evidence.recorded(PcTimed)}):
        timings = _timings(evidence, seat)
        trip = median(timing.round_trip_ms for timing in timings)
        offset = median(timing.offset_ms for timing in timings)
        within = max(timing.uncertainty_ms for timing in timings)
        clock = f"clock {offset:+.0f} ms, within {within:.0f} ms"
        yield f"{seat_name(seat)}'s PC", f"{timings[0].pc}: round trip {trip:.0f} ms; {clock}"


def _timings(evidence: Evidence, seat: int) -> list[PcTimed]:
    return [timing for timing in evidence.recorded(PcTimed) if timing.seat == seat]
