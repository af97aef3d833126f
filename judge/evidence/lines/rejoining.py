"""A friend's control lease, and its way back after that has expired.

A runtime's heads have no `[`, because a whole tag is looked for in the DLL.
"""

from typing import NamedTuple

from judge.evidence.lines.grammar import headed
from judge.evidence.log import Line

LEASE_EXPIRED = 4  # a reason to abort
PEER_TIMED_OUT = "Peer timed out: "


@headed("eventhold-control] armed ")
class ControlArmed(NamedTuple):
    line: Line
    generation: int
    host: int
    self_: int
    target_delivery: int


@headed("eventhold-control] aborted ")
class ControlAborted(NamedTuple):
    line: Line
    reason: int
    observation_ms: int | None = None


@headed("eventhold-recovery] expired ")
class ControlExpired(NamedTuple):
    line: Line
    connection: int
    pinned_rejoin: int
    quarantined: int


@headed("eventhold-recovery] fresh baseline ")
class FreshBaseline(NamedTuple):
    line: Line
    request: int
    generation: int
    self_: int
    epoch: int
    reset_ack_required: int


@headed("eventhold-recovery] control restored ")
class ControlRestored(NamedTuple):
    line: Line
    generation: int
    self_: int
    native_reset_ack: int


# Before a runtime has joined, its session and its pin may be empty.
@headed("runtime-identity] ", when=r"(?=.*\bidentityCurrent=1)(?=.* pinPresent=1)")
class RuntimeIdentity(NamedTuple):
    line: Line
    session: str
    peer_hex: str
    strings_complete: int
    slot: int
    self_connection: int
    host_connection: int
    pin_session: str
    pin_host_connection: int
    pin_slot: int

    def is_pinned_to(self, arm: ControlArmed) -> bool:
        return (
            self.strings_complete == self.slot == self.pin_slot == 1
            and self.pin_session == self.session
            and self.pin_host_connection == self.host_connection == arm.host
            and self.self_connection == arm.self_
        )


@headed("returning-seat-resync] action=submitted ")
class ReturnResync(NamedTuple):
    line: Line
    reason: str
    slot: int
    connection: int
    epoch: int
    request: int


@headed("[event-control] recovered lifetime ")
class LifetimeRecovered(NamedTuple):
    line: Line
    generation: int
    self_: int
    delivery: int
    epoch: int
    reset_ack_required: int


@headed("[event-control] resync result ")
class RecoveryResult(NamedTuple):
    line: Line
    request: int
    reason: int
    recovered_lifetime: int


@headed("[event-control] owner ack ")
class OwnerAck(NamedTuple):
    line: Line
    ordinal: int
    source: int
    epoch: int
    flags: int
    generation: int
    delivery: int
