"""Things that a failed step asked of the simulator, and that it does not have.

Each function gives the names of such things. The gaps that the simulator reports itself, in a
game's log, are among the recorded setbacks.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from judge.evidence.model import Evidence
from judge.evidence.records import Reads
from judge.finding import Concluded
from judge.functions.memory import field_of
from scenarios.expressions.errors import Read
from scenarios.expressions.functions import LocationOf, Peek, PeekAt, Room
from scenarios.game import simulator
from scenarios.game.log_marks import FRIEND_ARRIVED, LOAD_COMPLETE
from scenarios.game.memory import spell_address
from scenarios.game.places import Location

ENEMY_NAME = re.compile(r"(?<![A-Z])[BM]_[A-Z]{2}\d{3}")
OBJECT_ID = re.compile(r"objectId(?:'\] == |[= ])(\d+)(?![\d\\[])")
STICK = ("--lx", "--ly")


def enemies_named(source: str) -> Iterator[str]:
    for name in ENEMY_NAME.findall(source):
        if name not in simulator.MODELLED_ENEMIES:
            yield name
    for number in OBJECT_ID.findall(source):
        if int(number) not in simulator.MODELLED_OBJECT_IDS:
            yield f"object {number}"


def runtime_output(expected: str) -> Iterator[str]:
    if not any(expected.partition("=")[0] in line for line in simulator.RUNTIME_OUTPUT):
        yield f"a runtime that prints {expected!r}"


def addresses_read(reads: Reads) -> Iterator[str]:
    for read in reads:
        if read.what in (Peek.called, PeekAt.called):
            address = field_of(read).offset
            if not simulator.keeps_address(address % simulator.MODULE_ALIGNMENT):
                yield f"the memory at {spell_address(address)}"


def exits_sought(
    reads: Reads, t: float, evidence: Evidence, holds_with: Callable[[Reads], bool | None]
) -> Iterator[str]:
    """A condition on the room may have waited for an exit, if a seat walked and is still there."""
    places = [read for read in reads if read.what in (Room.called, LocationOf.called)]
    if not places or not all(_may_have_left(evidence, read.seat, t) for read in places):
        return
    world, room = reads[places[0]][:2]
    if (world, room) in simulator.CLOSED_ROOMS:
        return
    beyond = simulator.MODELLED_EXITS.get((world, room))
    if not (beyond and holds_with({read: _as_read(read, beyond) for read in places})):
        yield f"the {'other ' if beyond else ''}exits of room [{world}, {room}]"


def _as_read(read: Read, location: Location) -> Any:
    return list(location[:2] if read.what == Room.called else location)


def _may_have_left(evidence: Evidence, seat: int, t: float) -> bool:
    """Whether the seat walked in its room. A joined friend leaves only with the host."""
    try:
        leader = 0 if evidence.game_log(seat).count(FRIEND_ARRIVED) else seat
        loaded, followed = (_last_load(evidence, each, t) for each in (leader, seat))
    except Concluded:  # a log is empty, or was edited
        return False
    moves = (call for call in evidence.calls if call.seat == leader and loaded < call.t <= t)
    return followed >= loaded and any(axis in call.args for call in moves for axis in STICK)


def _last_load(evidence: Evidence, seat: int, t: float) -> float:
    loads = (evidence.time_of(line) or 0 for line in evidence.game_log(seat).find(LOAD_COMPLETE))
    return max((load for load in loads if load <= t), default=0)
