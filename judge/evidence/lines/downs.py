"""Downs and revives."""

from typing import NamedTuple

from judge.evidence.lines.grammar import Hex, headed
from judge.evidence.log import Line
from scenarios.game import log_marks

_TAG = "[downed] "
READY = 1  # the state of a player who stands


@headed(f"{log_marks.DOWN} ")
class Down(NamedTuple):
    """The seat's own player went down."""

    line: Line
    episode: Hex
    actor: Hex = 0
    frame: int = 0
    tick_ms: int | None = None


@headed(f"{_TAG}kill actor=")
class DownForced(NamedTuple):
    line: Line


@headed(f"{_TAG}sitting out in the new room ", optional=True)
class SatOut(NamedTuple):
    """A Roxas who was down in the last room is still down. No `gate intercept` line says so."""

    line: Line


@headed(f"{_TAG}revive episode=")
class ReviveStarted(NamedTuple):
    line: Line
    target: int  # the HP that it should give


@headed(f"{_TAG}revive FAULT")
class ReviveFaulted(NamedTuple):
    """Sora's revive faulted. This is logged in place of `revive returned`."""

    line: Line


@headed(f"{log_marks.REVIVED} ", r"hp=(?P<hp>-?\d+)/(?P<maxHp>\d+)")
class ReviveReturned(NamedTuple):
    line: Line
    hp: int
    max_hp: int
    state: int = READY
    fault: int = 0  # only Roxas logs it
    dead_action: int = 0  # only Sora logs these three
    controller_off: int = 0
    guard_used: int = 1
    tick_ms: int | None = None

    @property
    def is_ready(self) -> bool:
        stuck = self.fault or self.dead_action or self.controller_off or not self.guard_used
        return self.state == READY and not stuck


@headed(f"{_TAG}revive-request sent=", r"(?P<sent>\d) ")
class ReviveRequest(NamedTuple):
    line: Line
    sent: bool
    target: int
    episode: Hex
