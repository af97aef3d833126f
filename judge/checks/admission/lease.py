"""A lease: one hold of the host's, from its first deferral to its release or retirement."""

from collections.abc import Iterable
from typing import Any

from judge.checks.games import HOST, Game
from judge.evidence.lines.admission import (
    Abandoned,
    Ack,
    Configured,
    Decided,
    Deferred,
    LeaseState,
    LossInHold,
    Published,
    Refused,
    Released,
    ReleasedThroughEvent,
    Retired,
    WaitingForEvent,
)
from judge.evidence.lines.grammar import between, read
from judge.evidence.log import Line, Log
from judge.evidence.model import Evidence, seat_name
from judge.finding import Cause, Concluded, Finding, inconclusive

DEADLINE_MS = 15_000
GRACE_MS = 250
ALL_ARRIVED = "all-arrived"
DEADLINE = "deadline"

_PROVE_A_LEASE = (Deferred, Decided, WaitingForEvent, Released, Retired)
_BELONG_TO_ONE = (Published, Ack, ReleasedThroughEvent, LossInHold, Abandoned)


class Lease:
    def __init__(self, host: Game, incarnation: int, earlier: list[Lease]) -> None:
        self.host, self.evidence, self.earlier = host, host.evidence, earlier
        self.incarnation, self.name = incarnation, f"lease {incarnation}"
        self.events: list[Any] = []  # its typed lines, in the order logged
        self.successor: Lease | None = None

    def all[T](self, kind: type[T]) -> list[T]:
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
        """Any other ack changes nothing, so it is not among the events."""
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
        """When the runner saw the hold start and end. All of the run, where it did not."""
        ended = self.end and self.evidence.time_of(self.end.line)
        return self.evidence.time_of(self.start) or 0.0, ended or self.evidence.now.t

    def unfinished(self) -> Finding:
        return inconclusive(f"the host's log does not show how {self.name} ends", at=self.start)


def seats(slots: Iterable[int]) -> str:
    return " and ".join(f"the {seat_name(slot)}" for slot in sorted(slots))


def _starts_anew(event: Any, lease: Lease) -> bool:
    """A faulty host may use an incarnation twice."""
    repeated = isinstance(event, Deferred) and event.group == 0
    return repeated and (bool(lease.end) or any(d.group == 0 for d in lease.all(Deferred)))


def find_leases(evidence: Evidence) -> list[Lease]:
    host = Game(evidence, HOST)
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


def switched_off(host: Game) -> Line | None:
    """The line that says this game has no barrier."""
    off = [configured.line for configured in read(host.log, Configured) if not configured.enabled]
    return next(iter(off + [refusal.line for refusal in read(host.log, Refused)]), None)


def leases(evidence: Evidence) -> list[Lease]:
    """Every lease in the host's log; never none."""
    if found := find_leases(evidence):
        return found
    if line := switched_off(Game(evidence, HOST)):
        raise Concluded(inconclusive("the host ran without the barrier", Cause.SETUP, line))
    raise Concluded(inconclusive("the host's log has no hold: no `deferred group=0` line"))
