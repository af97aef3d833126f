"""The rules of one combat-admission hold, apart from the game that it holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from runner.rig.simulated.faults import Fault
from runner.rig.simulated.mod.packets import AdmissionAck, Seat
from scenarios.game.places import Location

DEADLINE_MS = 15000
ADMITTED = "all-arrived"


class LeaseSituation(NamedTuple):
    """What the game thread sees when it services a lease."""

    now_ms: int
    load: int
    leaving: bool
    freeze_mask: int
    event_installed: bool
    generation: int
    seats: Mapping[int, Seat]
    host_down: bool
    downed_epochs: frozenset[int]  # of the friends whose fresh poses are down


@dataclass
class BarrierLease:
    incarnation: int
    challenge: int
    started_ms: int
    load: int
    transition: int
    generation: int
    location: Location
    required: Mapping[int, Seat]
    owned: int
    fault: Fault | None = None
    deferred: int = 0
    epoch: int = 0
    acked: set[int] = field(default_factory=set)
    outcome: str | None = None

    @property
    def groups(self) -> int:
        return self.deferred | self.owned

    @property
    def missing_seats(self) -> int:
        return sum(1 << slot for slot in self.required if slot not in self.acked)

    def acknowledge(self, sender: Seat, ack: AdmissionAck) -> str:
        """The result to log. Only `accepted` counts toward the release."""
        proves_identity = self.fault is not Fault.STALE_ACK_ADMITS
        refusals = {
            "challenge": proves_identity and ack.challenge != self.challenge,
            "not-held": self.outcome is not None,
            "before-publication": not self.epoch,
            "epoch": proves_identity and ack.epoch != self.epoch,
            "room": proves_identity and ack.location != self.location,
            "seat-not-required": sender.slot not in self.required,
            "connection": self.required.get(sender.slot) != sender,
            "duplicate": sender.slot in self.acked,
        }
        for refusal, applies in refusals.items():
            if applies:
                return refusal
        self.acked.add(sender.slot)
        return "accepted"

    def exit_in(self, now: LeaseSituation) -> str | None:
        return next((outcome for outcome, applies in self.exits(now).items() if applies), None)

    def exits(self, now: LeaseSituation) -> dict[str, object]:
        """Whether each exit applies, in the order in which the mod tests them."""
        deadline_ms = DEADLINE_MS + (2000 if self.fault is Fault.LATE_DEADLINE else 0)
        all_acked = not self.missing_seats or self.fault is Fault.RELEASE_BEFORE_ACK
        return {
            "load-changed": now.load != self.load,
            "native-transition": now.leaving,
            "native-cleared": not now.freeze_mask & self.deferred and not now.event_installed,
            "session-retired": now.generation != self.generation,
            "seat-left": not self.required.keys() <= now.seats.keys(),
            "seat-replaced": not self.required.items() <= now.seats.items(),
            "host-downed": now.host_down,
            "peer-downed": self.epoch and self.epoch in now.downed_epochs,
            ADMITTED: self.epoch and all_acked,
            "deadline": now.now_ms - self.started_ms >= deadline_ms,
        }
