"""Candidate changes to a recording of where the bodies stood."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from controls.audit.edits import Edit
from controls.audit.hints import FAR
from judge.evidence.model import Evidence, seat_name

Way = Callable[[int, float], float]  # a coordinate, from the sample's number and the recorded one

WAYS: dict[str, Way] = {
    "stands still": lambda number, at: 0.0,
    "is far away": lambda number, at: at + FAR,
    "jumps about": lambda number, at: at + FAR * (number // 4 % 2),
}


def _moved(evidence: Evidence, track: str, seat: int, own: bool, way: Way) -> Evidence:
    samples = list(evidence.samples)
    for number, sample in enumerate(samples):
        if (sample.what, sample.seat) == (track, seat):
            bodies = [
                [*body[:3], *(way(number, at) for at in body[3:])]
                if (body[0] == sample.value["own"]) == own
                else body
                for body in sample.value["bodies"]
            ]
            samples[number] = sample._replace(value=sample.value | {"bodies": bodies})
    return replace(evidence, samples=samples)


def track_edits(evidence: Evidence, step: int, track: str) -> Iterator[Edit]:
    for does, way in WAYS.items():
        for seat in range(len(evidence.seats)):
            for own, who in ((False, "every puppet"), (True, "the own player")):
                what = f"in the recording, {who} in the {seat_name(seat)}'s game {does}"
                yield Edit(what, step, partial(_moved, evidence, track, seat, own, way))
