"""Where in a run something was seen, and a difference between two such places."""

from bisect import bisect_right
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from judge.evidence.files import REPORT
from judge.evidence.log import Line
from judge.evidence.model import Evidence
from judge.evidence.records import JOURNAL


class Topic(StrEnum):
    SWITCH = "switch"
    FILE = "file"
    LINE = "line"
    ACTOR = "actor"
    SAVE = "save"
    MEASURE = "measure"
    BUILD = "build"


class Place(NamedTuple):
    """A line of a log, or what the record says at a step or of the whole run."""

    file: str
    text: str
    line: int | None = None
    step: int | None = None


class Difference(NamedTuple):
    """`good` is a place in the first of the good runs."""

    topic: Topic
    seat: int | None
    message: str
    here: Place
    good: Place
    group: str = ""  # differences of one group are told as one
    absent: bool = False  # only the good runs have it, so only they can say when it was due
    may_be_chance: bool = False
    related: Sequence[Difference] = ()


def line_place(line: Line) -> Place:
    return Place(line.log, line.text, line.number)


def record_place(evidence: Evidence, text: str, step: int | None = None) -> Place:
    return Place(JOURNAL if evidence.scenario else REPORT, text, step=step)


def time_of(evidence: Evidence, place: Place) -> float | None:
    if place.line is not None:
        return evidence.time_of(Line(place.file, place.line, place.text))
    return None if place.step is None else evidence.steps[place.step].ended.t


def step_and_seconds(evidence: Evidence, t: float) -> tuple[int, float]:
    """A time that means the same in every run of a scenario: a step, and how far into it."""
    starts = [(record.start.t, step) for step, record in evidence.steps.items()]
    started, step = ([(0.0, -1), *starts])[bisect_right(starts, (t,))]
    return step, t - started
