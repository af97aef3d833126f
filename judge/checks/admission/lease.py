"""A lease: one hold of the host's, from its first deferral to its release or retirement."""

from collections.abc import Iterable
from typing import Any, get_args

from judge.checks.games import RecordedGame, host_game
from judge.evidence.lines.admission import (
    Abandoned,
    Ack,
    BarrierRefused,
    Configured,
    Continued,
    Decided,
    Deferred,
    LeaseState,
    LossInHold,
    Published,
    Released,
    ReleasedThroughEvent,
    Retired,
    WaitingForEvent,
)
from judge.evidence.lines.consulted import note_consulted
from judge.evidence.lines.grammar import between, read
from judge.evidence.log import Line, Log
from judge.evidence.model import Evidence, seat_name
from judge.finding import Cause, Concluded, Finding, inconclusive, unreadable
from scenarios.format.checks import (
    Admission,
    AdmissionExit,
    AdmissionRetry,
    AdmissionTimeout,
    Outcome,
)
from scenarios.format.step import Check
from scenarios.game.places import AXEL_II
from scenarios.game.switches import COMBAT_ADMISSION

DEADLINE_MS = 15_000
GRACE_MS = 250
ALL_ARRIVED = "all-arrived"
DEADLINE = "deadline"
OUTCOMES = get_args(Outcome)
AXEL_ROOM = AXEL_II.location[:2]
# The checks that hold every lease to all of the barrier's promises.
BARRIER_CHECKS = (Admission, AdmissionRetry, AdmissionTimeout, AdmissionExit)

_PROVE_A_LEASE = (Deferred, Decided, WaitingForEvent, Released, Retired)
_BELONG_TO_ONE = (Published, Ack, ReleasedThroughEvent, LossInHold, Abandoned)


class Lease:
    def __init__(self, host: RecordedGame, incarnation: int, earlier: list[Lease]) -> None:
        self.host, self.evidence, self.earlier = host, host.evidence, earlier
        self.incarnation, self.name = incarnation, f"lease {incarnation}"
        self.events: list[Any] = []  # its typed lines, in the order logged
        self.successor: Lease | None = None

    def all[T](self, kind: type[T]) -> list[T]:
        note_consulted(kind)
        return [event for event in self.events if isinstance(event, kind)]

    def first[T](self, kind: type[T]) -> T | None:
        return next(iter(self.all(kind)), None)

    @property
    def start(self) -> Line:
        line: Line = self.events[0].line
        return line

    @property
    def is_logged_from_its_start(self) -> bool:
        """False for an excerpt that begins inside the hold."""
        return bool(self.all(Deferred) or read(self.host.log, Configured))

    @property
    def decision(self) -> LeaseState | None:
        return self.first(LeaseState)

    @property
    def outcome(self) -> str | None:
        """How it ended. Concludes inconclusive for an outcome that is not documented."""
        for state in self.all(LeaseState):
            if state.outcome not in OUTCOMES:
                unknown = f"`{state.outcome}`, which is not an outcome that twoseat knows"
                raise Concluded(unreadable(f"{self.name} ended as {unknown}", at=state.line))
        if self.decision:
            return self.decision.outcome
        return "shutdown" if self.first(Abandoned) else None

    @property
    def endings(self) -> list[LeaseState]:
        return [state for state in self.all(LeaseState) if isinstance(state, Released | Retired)]

    @property
    def end(self) -> LeaseState | None:
        return next(iter(self.endings), None)

    @property
    def publication(self) -> Published | None:
        return next((published for published in self.all(Published) if published.bound), None)

    @property
    def accepted(self) -> list[Ack]:
        """The acks that counted. Refused ones are not among the events."""
        return self.all(Ack)

    @property
    def since(self) -> Log:
        """The host's lines from this lease's start to the next one's."""
        return between(self.host.log, self.start, self.successor.start if self.successor else None)

    @property
    def met_a_freezing_event(self) -> bool:
        return bool(self.all(WaitingForEvent))

    @property
    def held(self) -> Log:
        """The host's lines during the hold."""
        return between(self.since, None, self.end.line if self.end else None)

    @property
    def times(self) -> tuple[float, float]:
        """When the hold started and ended. The run's start or end stands in for an unseen one."""
        ended = self.end and self.evidence.time_of(self.end.line)
        return self.evidence.time_of(self.start) or 0.0, ended or self.evidence.now.t

    def unfinished(self) -> Finding:
        return unreadable(f"the host's log does not show how {self.name} ends", at=self.start)


def seats(slots: Iterable[int]) -> str:
    return " and ".join(f"the {seat_name(slot)}" for slot in sorted(slots))


def _starts_anew(event: Any, lease: Lease) -> bool:
    """Whether the event starts another lease, though it has this one's incarnation."""
    repeated = isinstance(event, Deferred) and event.group == 0
    return repeated and (bool(lease.end) or any(d.group == 0 for d in lease.all(Deferred)))


def find_leases(evidence: Evidence) -> list[Lease]:
    host = host_game(evidence)
    kinds: tuple[type[Any], ...] = (*_PROVE_A_LEASE, *_BELONG_TO_ONE)
    events = [event for kind in kinds for event in read(host.log, kind)]
    events = [e for e in events if not isinstance(e, Ack) or e.result == "accepted"]
    found: list[Lease] = []
    latest: dict[int, Lease] = {}
    strays: dict[int, list[Any]] = {}
    for event in sorted(events, key=lambda event: event.line.number):
        incarnation = getattr(event, "incarnation", found[-1].incarnation if found else 0)
        lease = latest.get(incarnation)
        if isinstance(event, _PROVE_A_LEASE) and (not lease or _starts_anew(event, lease)):
            lease = latest[incarnation] = Lease(host, incarnation, found[:])
            lease.events += strays.pop(incarnation, ())
            if found:
                found[-1].successor = lease
            found.append(lease)
        (lease.events if lease else strays.setdefault(incarnation, [])).append(event)
    return found


def is_switched_off(host: RecordedGame) -> bool:
    """Whether this game ran without the barrier, by its switch or by its own word."""
    disabled = any(not configured.enabled for configured in read(host.log, Configured))
    return host.switch(COMBAT_ADMISSION) == "0" or disabled or bool(read(host.log, BarrierRefused))


def leases(evidence: Evidence) -> list[Lease]:
    """Every lease in the host's log. Concludes inconclusive if there is none."""
    if found := find_leases(evidence):
        return found
    if is_switched_off(host_game(evidence)):
        raise Concluded(inconclusive("the host ran without the barrier", Cause.SETUP))
    raise Concluded(inconclusive("the host's log has no hold: no `deferred group=0` line"))


def continues_from_axel(host: RecordedGame) -> list[Continued]:
    return [taken for taken in read(host.log, Continued) if taken.source == AXEL_ROOM]


def holds(check: Check, evidence: Evidence) -> list[Lease]:
    """The leases that a check judges: for `admission-retry` those after Continue, or else all."""
    held = leases(evidence)
    if not isinstance(check, AdmissionRetry):
        return held
    first = continues_from_axel(held[0].host)[:1]
    return [lease for lease in held for taken in first if lease.start.number > taken.line.number]


def the_host(check: Check, evidence: Evidence) -> list[RecordedGame]:
    return [host_game(evidence)]
