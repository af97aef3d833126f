"""The named checks. Every field has a default, which judges all that the run recorded."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from scenarios.declaration import Count, Declaration, Limits, MomentName, Seat, Seats, WindowName
from scenarios.format.step import Check
from scenarios.format.steps.evidence import PERSONAL_ROWS, Rows, range_mistakes
from scenarios.format.steps.ledgers import DELIVERY_MS, DeliveryMillis, PhaseDemands, RoundSeat

AnyWindow = Annotated[WindowName | None, "The window; every window if left out."]
Stretch = Annotated[WindowName | None, "Judge only this window; the whole run if left out."]
AnySeats = Annotated[Seats | None, "Whose game; every seat's if left out."]
Victim = Annotated[Seat, Limits(1), "The friend that enemies should attack."]
AnyBoss = Annotated[Count | None, "The boss's `objectId`; every boss if left out."]
Outcome = Literal[
    "all-arrived",
    "deadline",
    "seat-left",
    "seat-replaced",
    "session-retired",
    "host-downed",
    "peer-downed",
    "native-transition",
    "native-cleared",
    "shutdown",
    "load-changed",
]


class Admission(Check, called="admission"):
    """Every hold at Axel II ends in admission, and only after each friend's own arrival."""

    logs_only = True


class AdmissionTimeout(Check, called="admission-timeout"):
    """With the friend's ack withheld, the hold is released between 15,000 and 15,250 ms."""

    logs_only = True


class AdmissionRetry(Check, called="admission-retry"):
    """Continue does not arm the barrier, and the way back to Axel II gets a fresh lease."""

    logs_only = True


class AdmissionExit(Check, called="admission-exit"):
    """A lease ends in a stated outcome, with the release or retirement that belongs to it."""

    outcome: Annotated[Outcome | None, "That of the last lease; any if left out."] = None


class HoldNoDamage(Check, called="hold-no-damage"):
    """The host's player loses no HP during a hold."""

    logs_only = True


class FightStarts(Check, called="fight-starts"):
    """After the release nothing stays frozen, and Axel lands a hit in each game."""

    seats: AnySeats = None


class HoldWindow(Check, called="hold-window"):
    """A window lies inside one admission hold. If not, the run is inconclusive (setup)."""

    window: AnyWindow = None


class Hp(Check, called="hp"):
    """An actor's HP is unchanged over a window, or changed by a stated amount, with no dip."""

    window: AnyWindow = None
    actor: Annotated[str, Limits(1), "`own`, `clone`, or an actor's name."] = "own"
    change: Annotated[int, "HP at the end less HP at the start; negative for damage."] = 0
    seats: AnySeats = None


class SaveIdentity(Check, called="save-identity"):
    """SAVE ranges are byte-identical across a window, or between moments."""

    window: Annotated[WindowName | None, "Compare its start with its end."] = None
    rows: Rows = PERSONAL_ROWS
    between: Annotated[Sequence[MomentName], "Compare these moments instead."] = ()
    seats: AnySeats = None

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from range_mistakes("rows", self.rows)
        if not self.rows:
            yield "rows", "name at least one range"
        if len(set(self.between)) == 1:
            yield "between", "name at least two moments"
        if self.between and self.window:
            yield "between", "give either window or between"


class Bodies(Check, called="bodies"):
    """At Axel II each game holds one body for each seat, with its keyblades and drive form."""

    moment: Annotated[MomentName | None, "The moment; all at Axel II if left out."] = None
    seats: AnySeats = None


class OwnersRevived(Check, called="owner-downs"):
    """Each owner went down, by force or by Axel, and another seat revived it."""

    seats: Annotated[Seats | None, "The owners; every seat if left out."] = None


class CloneMotions(Check, called="clone-motions"):
    """At Axel II each clone plays its owner's motions."""

    window: Stretch = None
    seats: Annotated[Seats | None, "The games that show the clone; all if left out."] = None
    at_least: Annotated[Count, Limits(1), "How many different motions."] = 3


class EncounterExit(Check, called="encounter-exit"):
    """After Continue each seat has only its selected body, and the old clone is not driven."""

    moment: Annotated[MomentName | None, "The moment; all after Continue if left out."] = None
    seats: AnySeats = None


class TargetMirror(Check, called="target-mirror"):
    """An enemy is sent at the friend and hurts it natively, and no damage is forwarded."""

    logs_only = True

    friend: Victim = 1
    object_id: Annotated[Count | None, "The kind of enemy assigned; any if left out."] = None


class TargetForward(Check, called="target-forward"):
    """The host's hits on the clone reach the friend once each, in place of its local hits."""

    logs_only = True

    friend: Victim = 1


class WindowPhase(PhaseDemands):
    """A part of a fight, and what the play must have shown in it."""

    window: Annotated[WindowName, "The window."]


class HpLedger(Check, called="hp-ledger"):
    """A boss has one HP pool, each seat's hit on it counts once, and its copy has no brain."""

    logs_only = True
    depends_on_play = False

    object_id: AnyBoss = None
    window: Stretch = None
    phases: Annotated[Sequence[WindowPhase], "If none, both seats must hit and be hit."] = ()

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if self.phases and not self.window:
            yield "phases", "give the `window` that holds them"


class WindowRound(Declaration):
    """A part of a fight in which the boss chooses one seat, and hits it."""

    window: Annotated[WindowName, "The window."]
    seat: RoundSeat


class TargetLedger(Check, called="target-ledger"):
    """A boss chooses only standing seats, and hits the seat that it chose."""

    logs_only = True
    depends_on_play = False

    object_id: AnyBoss = None
    rounds: Annotated[Sequence[WindowRound], "Where the boss must go for one seat."] = ()
    downs: Annotated[WindowName | None, "The window in which each seat goes down."] = None
    delivery_ms: DeliveryMillis = DELIVERY_MS


class Coop(Check, called="coop"):
    """The friends followed the host through every room, and their progress stayed in step."""

    logs_only = True

    host: Annotated[Seat, "The hosting seat."] = 0
    friends: Annotated[Seats | None, "The following seats; all others if left out."] = None


class Stall(Check, called="stall"):
    """In the last `avatar_stall`, the friend kept the host's puppet, flagged held."""


class HeartbeatRecovery(Check, called="heartbeat-recovery"):
    """After `friend_heartbeat_pause` the friend rejoined, was resynced and got control back."""


class Resync(Check, called="resync"):
    """In the last `forced_resync`, each target reloaded the host's room and converged."""


class CensusComplete(Check, called="census"):
    """Each reading of the last `native_enemy_census` is of a whole list that held still."""


class ResyncEvidence(Check, called="resync-evidence"):
    """The hashes and the census of the last `forced_resync_evidence` bear its resync out."""


class DesyncNoticed(Check, called="desync-noticed"):
    """The state hashes and the relay showed the mismatch that the last hash control made."""


class Clips(Check, called="clips"):
    """Every clip that was ordered is whole, has its length and is not blank."""


class ProtectedFiles(Check, called="protected-files"):
    """The save files and the rig's other protected files are unchanged."""
