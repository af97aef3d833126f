"""Loads, arrivals, progress and state hashes, and the relay's word on them."""

from typing import NamedTuple

from judge.evidence.lines.grammar import Hash, headed
from judge.evidence.log import Line
from scenarios.game import log_marks
from scenarios.game.places import Location

PROGRESS = "[progresssync] "


@headed(log_marks.LOAD_COMPLETE)
class LoadComplete(NamedTuple):
    line: Line
    serial: int
    location: Location


@headed(log_marks.HOST_ARRIVED.removesuffix("epoch="))
class HostArrived(NamedTuple):
    line: Line
    epoch: int
    location: Location


@headed(log_marks.FRIEND_ARRIVED.removesuffix("epoch="))
class FriendArrived(NamedTuple):
    line: Line
    epoch: int
    location: Location


@headed(log_marks.FOLLOW_QUEUED)
class FollowQueued(NamedTuple):
    line: Line
    epoch: int


@headed(log_marks.STATE_HASH)
class StateHash(NamedTuple):
    line: Line
    epoch: int
    frame: int
    progress: Hash
    tick_ms: int | None = None


@headed(f"{PROGRESS}host full ")
class FullProgress(NamedTuple):
    line: Line
    version: int
    hash: Hash


@headed(f"{PROGRESS}host delta ")
class ProgressDelta(NamedTuple):
    line: Line
    version: int
    hash: Hash


@headed(
    f"{PROGRESS}apply version=",
    r"(?P<version>\d+) .*? (?:personal_before=(?P<before>\w+) personal_after=(?P<after>\w+) )?"
    r"personal_unchanged=(?P<kept>\d)",
)
class ProgressApplied(NamedTuple):
    line: Line
    version: int
    hash: Hash
    kept: bool
    before: str = ""  # the hash of the friend's personal SAVE ranges
    after: str = ""

    @property
    def left_its_own(self) -> bool:
        return self.kept and self.before == self.after


@headed(f"{PROGRESS}apply failed ")
class ProgressRefused(NamedTuple):
    line: Line
    version: int
    reason: str


@headed(log_marks.DEATH_APPLIED, r"(?P<netId>\d+) FAILED", when=r"\d+ FAILED")
class DeathFailed(NamedTuple):
    line: Line
    net_id: int


@headed("Desync: ", r"(?P<peer>\S+) ")
class Desync(NamedTuple):
    line: Line
    peer: str
    fields: int
    epoch: int
