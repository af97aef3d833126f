"""The players' bodies: their birth, their motions and the return to the selected one."""

from typing import NamedTuple

from judge.evidence.lines.grammar import Hex, Room, headed
from judge.evidence.log import Line
from scenarios.game.log_marks import BODIES_BORN

_PARTY = "[missing-party] "
_PROLOGUE = "[prologue] "


@headed(BODIES_BORN, when=r"(?!.* bound=0)")
class Born(NamedTuple):
    line: Line
    site: str
    bound: bool
    clone: Hex
    clone_object: int
    clone_key: int
    local: Hex
    local_key: int
    status: Hex
    local_status: Hex


@headed(_PARTY, when=r"born .* bound=0|(?:.* )?site=\S+ refused|.*refused admission=")
class BirthFailed(NamedTuple):
    line: Line
    site: str | None = None


@headed(f"{_PROLOGUE}off ", optional=True)
class PrologueOff(NamedTuple):
    line: Line


@headed(f"{_PROLOGUE}construction ")
class Construction(NamedTuple):
    line: Line
    at: Room
    bound: bool


@headed(f"{_PROLOGUE}encounter exit ", r".* selected body (?P<body>0x\w+)")
class BodyRestored(NamedTuple):
    line: Line
    at: Room
    body: Hex


@headed("[privatestatus] kind=3 ", optional=True)
class CloneBound(NamedTuple):
    line: Line
    actor: Hex
    local: Hex


@headed(
    "[puppet ",
    r"\d+\] frame (?P<frame>\d+) motion -?\d+ (?:-> (?P<motion>-?\d+) |is not in )",
    when=r"\d+\] frame \S+ motion ",
)
class PuppetMotion(NamedTuple):
    line: Line
    frame: int
    actor: Hex
    motion: int | None = None  # None if the clone does not have the owner's motion
