"""A resync's plan, each target's ack, and the result."""

from typing import Annotated, NamedTuple

from judge.evidence.lines.grammar import headed
from judge.evidence.log import Line

RELOAD, RECHECK = 0, 1  # phases
CONVERGED = 2
STATUSES = ("Received", "Arrived", "Converged", "Unavailable", "Failed")
REASONS = (
    *("Converged", "Rejected", "Busy", "CaptureUnavailable", "InvalidSnapshot", "Overflow"),
    *("Deadline", "HostChanged", "TargetChanged", "RoomChanged", "NativeUnavailable"),
    *("NativeFailed", "Cancelled"),
)
ALL_CHECKS = 63
LOGGING_CUT_OFF = "[resync] evidence"


class ResyncTarget(NamedTuple):
    slot: int
    connection: int
    delivery: int


class TargetResult(NamedTuple):
    target: ResyncTarget
    status: int
    cut: int
    fingerprint: str
    error: str  # in hex, or `-`


def _target_result(text: str) -> TargetResult:
    *numbers, fingerprint, error = text.split(",")
    slot, connection, delivery, status, cut = map(int, numbers)
    return TargetResult(ResyncTarget(slot, connection, delivery), status, cut, fingerprint, error)


@headed("[resync] plan ")
class ResyncPlan(NamedTuple):
    line: Line
    session: str
    host: int
    request: int
    phase: int
    target_count: int
    target0_slot: int
    target0_connection: int
    target0_delivery: int
    target1_slot: int
    target1_connection: int
    target1_delivery: int
    remaining_ms: int
    prior_generation: int
    epoch: int
    world: int
    room: int
    door: int
    map: int
    battle: int
    event: int

    @property
    def key(self) -> tuple[str, int, int]:
        return self.session, self.host, self.request

    @property
    def place(self) -> list[int]:
        return [self.epoch, self.world, self.room, self.door, self.map, self.battle, self.event]

    @property
    def targets(self) -> list[ResyncTarget]:
        return [
            ResyncTarget(self.target0_slot, self.target0_connection, self.target0_delivery),
            ResyncTarget(self.target1_slot, self.target1_connection, self.target1_delivery),
        ][: self.target_count]


@headed("[resync] ack ", r".*? snapshotSHA=(?P<snapshot>\S+)")
class ResyncAck(NamedTuple):
    line: Line
    session: str
    host: int
    request: int
    target_slot: int
    connection: int
    delivery: int
    phase: int
    cut: int
    snapshot: str
    fingerprint: str
    status: int
    epoch: int
    world: int
    room: int
    door: int
    map: int
    battle: int
    event: int
    enemy_count: int
    dead_count: int
    load_before: int
    load_after: int
    frame1: int
    frame2: int
    checks_mask: int
    serialized: int
    bridge_sent: int
    relay_accepted: str
    error: str

    @property
    def key(self) -> tuple[str, int, int]:
        return self.session, self.host, self.request

    @property
    def place(self) -> list[int]:
        return [self.epoch, self.world, self.room, self.door, self.map, self.battle, self.event]

    @property
    def target(self) -> ResyncTarget:
        return ResyncTarget(self.target_slot, self.connection, self.delivery)


# The head has no `[`: a whole tag is looked for in the DLL, and this line is not the DLL's.
@headed("resync-result] ")
class ResyncResult(NamedTuple):
    line: Line
    component: str
    observer_slot: int
    observer_connection: int
    session: str
    host: int
    request: int
    reason: int
    target_count: int
    target0: Annotated[TargetResult | None, _target_result] = None
    target1: Annotated[TargetResult | None, _target_result] = None

    @property
    def key(self) -> tuple[str, int, int]:
        return self.session, self.host, self.request

    @property
    def targets(self) -> list[TargetResult]:
        return [each for each in (self.target0, self.target1)[: self.target_count] if each]
