"""Downs and revives."""

from typing import NamedTuple

from judge.evidence.lines.grammar import Hex, headed
from judge.evidence.log import Line
from scenarios.game import log_marks

_TAG = "[downed] "


@headed(f"{log_marks.DOWN} ")
class Down(NamedTuple):
    """Always of the seat's own player."""

    line: Line
    episode: Hex


@headed(f"{_TAG}kill actor=")
class DownForced(NamedTuple):
    line: Line


@headed(f"{log_marks.REVIVED} ", r"hp=(?P<hp>-?\d+)/(?P<maxHp>\d+)")
class ReviveReturned(NamedTuple):
    line: Line
    hp: int
    max_hp: int
    fault: int = 0  # only Roxas logs it


@headed(f"{_TAG}revive-request sent=", r"(?P<sent>\d) ")
class ReviveRequest(NamedTuple):
    line: Line
    sent: bool
    target: int
    episode: Hex
