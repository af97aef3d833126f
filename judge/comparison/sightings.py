"""What one run showed of each kind of line and of each actor."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from judge.comparison.line_kinds import split_line, telling_lines
from judge.comparison.places import Place, Topic, line_place, record_place
from judge.evidence.log import Log
from judge.evidence.model import Evidence, seat_name
from judge.evidence.scene import Scene

FEW = 8  # more sightings than this are "many", and so are more values of a field
AN_ADDRESS = "an address"
_ADDRESS = re.compile(r"(?:0x)?0*([1-9A-F][0-9A-F]{8,})", re.IGNORECASE)
# Clocks, ids and poses. Even where the good runs agree on one, they do so by chance.
_PASSING_NAME = re.compile(
    r"^(?!deadline|timeout).*[a-z](?:Ms|Frames?|Time|Seq|Pid)$"
    r"|^(?:ms|time|frames?|seq|[pt]id|PID|netId|call|handle|stack|session"
    r"|motion\w*|stream|rotationY|at|pos|position)$"
)
_FIGHT_NAME = re.compile(r"(?:^|(?<=[a-z])(?<!max)(?=H))(?i:hp|damage|delta)")


class Subject(NamedTuple):
    topic: Topic
    seat: int | None
    source: str  # whose log, or which moment
    family: str  # a line's tag, or an actor's name
    name: str


@dataclass
class Sightings:
    places: list[Place] = field(default_factory=list)  # the first few
    # Where each field first had each of its first few values.
    values: dict[str, dict[str, Place]] = field(default_factory=lambda: defaultdict(dict))
    of_a_fight: bool = False  # it tells of HP, so how often it comes is luck

    def add(self, place: Place, fields: Mapping[str, str]) -> None:
        if len(self.places) <= FEW:
            self.places.append(place)
        for key, value in fields.items():
            if len(seen := self.values[key]) <= FEW:
                seen.setdefault(value, place)


type Seen = Mapping[Subject, Sightings]


def sightings_of(evidence: Evidence) -> Seen:
    seen = defaultdict[Subject, Sightings](Sightings)
    for seat, source, log in logs_of(evidence):
        for line in telling_lines(log):
            tag, kind, fields = split_line(line.text)
            subject = Subject(Topic.LINE, seat, source, tag, kind)
            seen[subject].add(line_place(line), _lasting(fields, {}))
            if len(seen[subject].places) == 1:
                seen[subject].of_a_fight = any(map(_FIGHT_NAME.search, fields))
    for moment in evidence.moments():
        for seat, scene in enumerate(moment.scenes):
            source = f'{seat_name(seat)} at "{moment.name}" (step {moment.step})'
            for name, fields in _actors(scene):
                place = record_place(evidence, name, moment.step)
                seen[Subject(Topic.ACTOR, seat, source, name, name)].add(place, fields)
    return dict(seen)


def logs_of(evidence: Evidence) -> Iterator[tuple[int | None, str, Log]]:
    """Each log with its seat, and a name that is the same in every run."""
    seats = {seat.log: index for index, seat in enumerate(evidence.seats)}
    for name, file in evidence.logs.items():
        seat = seats.get(name)
        if seat is not None or not name.startswith("kh2coop_inject_"):  # not a boot that failed
            yield seat, name if seat is None else seat_name(seat), Log(file, file.end())


def _actors(scene: Scene) -> Iterator[tuple[str, dict[str, str]]]:
    addresses: dict[str, str] = {}
    for actor in sorted(scene.actors, key=lambda actor: str(actor.get("name"))):
        fields = {key: str(value) for key, value in actor.items()}
        yield fields.pop("name", "?"), _lasting(fields, addresses, "another actor's ")


def _lasting(
    fields: Mapping[str, str], addresses: dict[str, str], owner: str = ""
) -> dict[str, str]:
    """The fields that could be the same in another run.

    An address never is, but whether it is null, or equal to one of `addresses`, can be.
    """
    lasting = {}
    for key, value in fields.items():
        if _is_passing(key):
            continue
        if len(value) < 3:
            lasting[key] = value
        elif address := _ADDRESS.fullmatch(value):
            lasting[key] = addresses.get(address[1], AN_ADDRESS)
            addresses.setdefault(address[1], f"the same as {owner}{key}")
        elif not value.strip("0"):
            lasting[key] = "0"
        else:
            lasting[key] = value.partition("@")[0]
    return lasting


@lru_cache(4096)
def _is_passing(key: str) -> bool:
    return bool(_PASSING_NAME.search(key) or _FIGHT_NAME.search(key))
