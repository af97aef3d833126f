"""Gather the differences, and put the most telling first."""

from collections.abc import Callable, Sequence
from math import inf

from judge.comparison.contrast import Contrast
from judge.comparison.places import Difference, Place, Topic, step_and_seconds, time_of
from judge.comparison.records import fact_differences, measure_differences, save_differences
from judge.comparison.sightings import sightings_of
from judge.evidence.log import Position
from judge.evidence.model import Evidence
from judge.verdict import Verdict

# Lines, actors and SAVE are tier 1. The build changes daily, so it says the least.
TIERS = {Topic.SWITCH: 0, Topic.FILE: 0, Topic.MEASURE: 2, Topic.BUILD: 4}
CHANCE_TIER = 3


def differences(verdict: Verdict, goods: Sequence[Verdict]) -> list[Difference]:
    run, others = verdict.evidence, [good.evidence for good in goods]
    seen = [sightings_of(other) for other in others]
    contrast = Contrast(sightings_of(run), seen, [_reached_by(run, other) for other in others])
    found = [
        *fact_differences(run, others),
        *contrast.differences(),
        *save_differences(run, others),
        *measure_differences(verdict, goods),
    ]
    groups: dict[tuple[Topic, str], list[Difference]] = {}
    for difference in sorted(found, key=lambda each: _rank(each, run, others[0])):
        groups.setdefault((difference.topic, difference.group), []).append(difference)
    return [first._replace(related=rest) for first, *rest in groups.values()]


def _reached_by(run: Evidence, good: Evidence) -> Callable[[Place], bool]:
    """A run that stopped at a step is not expected to show what the good one did after it."""
    planned = len(run.scenario.steps) if run.scenario else 0
    last = max((step for step in run.steps if step < planned), default=None)
    if last is None or last == planned - 1 or last not in good.steps:
        return lambda place: True
    end = good.steps[last].ended.t
    return lambda place: (time_of(good, place) or 0) <= end


def _rank(difference: Difference, run: Evidence, good: Evidence) -> tuple[float, ...]:
    """Within a tier the earliest is first, since a cause comes before its effects."""
    tier = CHANCE_TIER if difference.may_be_chance else TIERS.get(difference.topic, 1)
    evidence, place = (good, difference.good) if difference.absent else (run, difference.here)
    t = time_of(evidence, place) if run.steps and good.steps else None
    when = (inf, 0) if t is None else step_and_seconds(evidence, t)
    # With no times, lines of different logs are ordered by how far into a good log they come.
    seats = {seat.log: other.log for seat, other in zip(evidence.seats, good.seats, strict=False)}
    length = good.now.logs.get(seats.get(place.file, place.file), Position()).lines
    return tier, *when, (place.line or inf) / (length or 1)
