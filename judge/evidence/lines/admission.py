"""The combat-admission barrier, and its trace."""

from typing import NamedTuple

from judge.evidence.lines.grammar import Challenge, Hex, Room, headed
from judge.evidence.log import Line
from scenarios.game import log_marks
from scenarios.game.places import Location

TAG = "[combat-admission] "
CONFIGURED = f"{TAG}configured="
_TRACE_SITE = "[axel-boundary] site="
_SEATS = r".* seats=(?P<required>\d+)/(?P<acked>\d+)"


@headed(CONFIGURED, optional=True)
class Configured(NamedTuple):
    line: Line
    enabled: bool


@headed(f"{TAG}REFUSED ", optional=True)
class BarrierRefused(NamedTuple):
    line: Line


@headed(f"{TAG}deferred ")
class Deferred(NamedTuple):
    line: Line
    group: int
    incarnation: int
    room: Room
    mask: Hex  # before this line's own freezing
    owned: Hex
    seats: int
    challenge: Challenge
    load: int | None = None


@headed(f"{TAG}forwarded ", optional=True)
class LetThrough(NamedTuple):
    """An unfreezing that the barrier did not defer."""

    line: Line
    group: int
    why: str


@headed(f"{TAG}published ")
class Published(NamedTuple):
    line: Line
    epoch: int
    incarnation: int
    bound: bool


@headed(f"{TAG}client ack queued ")
class AckQueued(NamedTuple):
    line: Line
    epoch: int
    room: Room


@headed(log_marks.ACK_WITHHELD, optional=True)
class AckWithheld(NamedTuple):
    line: Line
    epoch: int


@headed(f"{TAG}ack slot=", r"(?P<slot>\d+) ")
class Ack(NamedTuple):
    line: Line
    slot: int
    epoch: int
    result: str
    incarnation: int
    missing_seats: Hex = 0  # after this ack


class LeaseState(NamedTuple):
    line: Line
    incarnation: int
    outcome: str
    failed: bool
    elapsed_ms: int
    epoch: int  # 0 if never published
    deferred: Hex
    owned: Hex
    released: Hex
    missing_seats: Hex
    required: int
    acked: int
    mask: Hex  # before the release
    event: Hex
    menu: int
    challenge: Challenge
    load: int | None = None
    admitted: str | None = None  # only on a `released admitted` line


@headed(f"{TAG}decided ", _SEATS)
class Decided(LeaseState):
    pass


@headed(f"{TAG}release-waiting-event ", _SEATS, optional=True)
class WaitingForEvent(LeaseState):
    pass


@headed(log_marks.HOLD_RELEASED, rf"(?:(?P<admitted>admitted)|failed-barrier){_SEATS}")
class Released(LeaseState):
    pass


@headed(f"{TAG}retired-without-release ", _SEATS)
class Retired(LeaseState):
    pass


@headed(f"{TAG}release-via ", optional=True)
class ReleasedThroughEvent(NamedTuple):
    line: Line
    incarnation: int
    event: Hex


@headed(f"{TAG}shutdown left lease unreleased", optional=True)
class Abandoned(NamedTuple):
    line: Line


@headed(f"{TAG}hp-loss-during-hold ")
class LossInHold(NamedTuple):
    line: Line
    actor: Hex
    delta: int
    incarnation: int


@headed(log_marks.CONTINUE_TAKEN, r"from=(?P<source>\S+) .*\bto=(?P<room>\S+) .*\bbtl=(?P<btl>\d+)")
class Continued(NamedTuple):
    line: Line
    source: Room
    destination: Location
    transition: int
    armed: bool


@headed(f"{_TRACE_SITE}admission-", r"(?P<site>\S+) ", optional=True)
class TracedStep(NamedTuple):
    line: Line
    site: str  # less `admission-`
    ms: int


@headed(f"{_TRACE_SITE}hp-delta-enter ", optional=True)
class TracedLoss(NamedTuple):
    line: Line
    arg: Hex  # the actor
    value: int
