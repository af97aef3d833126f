"""State hashes in full, and the relay's record of each arrival."""

from typing import NamedTuple

from judge.evidence.lines.grammar import Hash, Hex, headed
from judge.evidence.log import Line
from scenarios.game import log_marks
from scenarios.game.places import Location


@headed(log_marks.STATE_HASH)
class WholeStateHash(NamedTuple):
    line: Line
    epoch: int
    frame: int
    location: Location
    enemies: Hash
    progress: Hash
    count: int  # type: ignore[assignment]
    unmatched: int
    observed: int


@headed("[statehash] native ")
class NativeRow(NamedTuple):
    line: Line
    epoch: int
    frame: int
    net_id: int
    object_id: int
    hp: int
    actor: Hex = 0


@headed("TransitionAck ")
class TransitionAck(NamedTuple):
    line: Line
    slot: int
    epoch: int
    arrived: bool
