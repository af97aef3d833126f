"""Hits being built, HP being lost, and hits dealt through kh2ctl."""

from typing import NamedTuple

from judge.evidence.lines.grammar import Hex, headed
from judge.evidence.log import Line

HP_STAT = 0


@headed("[hit] frame ", r"(?P<frame>\d+) .* victim=[^@ ]*@(?P<victim>\w+) ")
class Hit(NamedTuple):
    """A hit being built. One on a clone shows its damage even if that is then zeroed."""

    line: Line
    frame: int
    attacker: str
    victim: Hex
    damage: int
    stat: int
    hp_before: int


@headed("[hp] frame ", r"(?P<frame>\d+) .* -> (?P<hp>-?\d+)")
class HpLoss(NamedTuple):
    line: Line
    frame: int
    type: int
    actor: Hex
    idx: int
    delta: int
    hp: int


@headed(
    "[apply] frame ", r"(?P<frame>\d+) [^@]*@(?P<victim>\w+) .*hp (?P<before>\S+) -> (?P<hp>\S+)"
)
class DealtHit(NamedTuple):
    line: Line
    frame: int
    victim: Hex
    status: int
    before: int
    hp: int
