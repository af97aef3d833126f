"""A boss's HP, its copy in a friend's game, and the friend's claims on it."""

from typing import NamedTuple

from judge.evidence.lines.grammar import Hex, headed
from judge.evidence.log import Line


@headed("[enemy-binding] ")
class CopyBound(NamedTuple):
    line: Line
    epoch: int
    actor: Hex
    object_id: int
    selected: int  # the netId, or 0
    conflict: int = 0


class CopyRun(NamedTuple):
    """The counters of a copy that the host's stream drives."""

    line: Line
    net_id: int
    actor: Hex
    running: int
    updates: int
    skips: int
    no_brain: int
    object_id: int


@headed("[enemy-mirror] take-over ")
class TakeOver(CopyRun):
    pass


@headed("[enemy-mirror] actor ")
class CopyCounters(CopyRun):
    pass


@headed("[enemy-mirror] retire ", optional=True)
class CopyRetired(CopyRun):
    pass


@headed("[enemysync] client hit claim ")
class ClaimSent(NamedTuple):
    line: Line
    connection: int
    seq: int
    epoch: int
    net_id: int
    object_id: int
    damage: int
    attack_id: int


@headed("[enemysync] host hit claim ")
class ClaimApplied(NamedTuple):
    line: Line
    connection: int
    seq: int
    epoch: int
    net_id: int
    object_id: int
    damage: int
    attack_id: int
    before_hp: int
    after_hp: int
    native_ok: int
    after_hp_available: int

    @property
    def shows_its_effect(self) -> bool:
        return self.native_ok == self.after_hp_available == 1


@headed("[hitclaim] reject ")
class ClaimRejected(NamedTuple):
    line: Line
    connection: int
    seq: int
    epoch: int
    net_id: int
    object_id: int
    damage: int


@headed("[coop-difficulty] room role=host ")
class RoomScaled(NamedTuple):
    line: Line
    players: int


@headed("[coop-difficulty] scale ", r".* hp=\d+->(?P<newHp>\d+) max=\d+->(?P<newMax>\d+)")
class EnemyScaled(NamedTuple):
    line: Line
    object_id: int
    actor: Hex
    players: int
    new_hp: int
    new_max: int
