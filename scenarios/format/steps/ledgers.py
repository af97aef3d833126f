"""The ledgers of a boss fight."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY
from typing import Annotated

from scenarios.declaration import Count, Declaration, Limits, Millis, Name, SavedName, Seat, Seats
from scenarios.format.step import Step

DELIVERY_MS = 1000
DeliveryMillis = Annotated[Millis, "How long the news of a down may take to reach the boss."]
RoundSeat = Annotated[int, Limits(0, 1), "Whom the boss must go for: 0 the host, 1 the friend."]


class PhaseDemands(Declaration):
    """What the play must have shown in a phase. An unmet demand is inconclusive."""

    _: KW_ONLY
    host: Annotated[bool | None, "Whether the host lowered the boss's HP."] = None
    friend: Annotated[bool | None, "Whether the friend did. If both, each was also hit."] = None
    hit_on_host: Annotated[bool, "The boss hit the host."] = False
    hit_on_friend: Annotated[bool, "The boss hit the friend."] = False
    clone_zero: Annotated[bool, "The boss hit the friend's clone, for no damage."] = False

    def wants_hit(self, side: int) -> bool:
        """Whether the boss must hit the host (0) or the friend (1)."""
        return (self.hit_on_host, self.hit_on_friend)[side] or bool(self.host and self.friend)


class MarkedSpan(Declaration):
    """The lines between two marks. A mark is a saved `[log_count('', 0), log_count('', 1)]`."""

    from_: Annotated[SavedName, "The mark at its start."]
    to: Annotated[SavedName, "The mark at its end."]


class MarkedPhase(MarkedSpan, PhaseDemands):
    """A part of a fight, and what the play must have shown in it."""

    name: Annotated[Name, "What to call it."]


class MarkedRound(MarkedSpan):
    """A part of a fight in which the boss chooses one seat, and hits it."""

    name: Annotated[Name, "What to call it."]
    seat: RoundSeat


class StatsMark(Step, called="stats_mark"):
    """Have games log their `[enemy-mirror] actor` lines now. They need KH2COOP_TRACE_HITS=1."""

    uses_instance = False

    instances: Annotated[Seats, Limits(1), "The games."] = (0, 1)
    timeout_ms: Annotated[Millis, "How long to wait for their answers."] = 2000


class LedgerStep(Step):
    derives = judges = True
    depends_on_play = uses_instance = False

    object_id: Annotated[Count, "The boss's `objectId`."]
    _: KW_ONLY
    host: Annotated[Seat, "The hosting seat."] = 0
    friend: Annotated[Seat, "The other seat."] = 1
    require: Annotated[bool, "Stop on a problem. If false, assert the stored `pass`."] = True

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if self.host == self.friend:
            yield "friend", "`host` and `friend` must differ"


class HpLedgerStep(LedgerStep, called="hp_ledger"):
    """Apply the rules of `hp-ledger` between saved marks, and store the boss's chain of losses."""

    marks: Annotated[Sequence[SavedName], Limits(2), "Saved line counts of host and friend."]
    window: Annotated[
        tuple[SavedName, SavedName] | None, "What to judge; the first to the last mark if left out."
    ] = None
    phases: Annotated[Sequence[MarkedPhase], "If none, both seats must hit and be hit."] = ()
    program: Annotated[Count, "Accepted, and not used."] = 87
    as_: Annotated[Name, "Stores `pass`, `problems`, the HP and the hits."] = "hp_ledger"


class TargetLedgerStep(LedgerStep, called="target_ledger"):
    """Apply the rules of `target-ledger` between saved marks, and store the boss's choices."""

    ledger: Annotated[SavedName, "The `as` of an `hp_ledger` on this boss."]
    rounds: Annotated[Sequence[MarkedRound], "Where the boss must go for one seat."]
    downs: Annotated[MarkedSpan | None, "Where each seat goes down."] = None
    delivery_ms: DeliveryMillis = DELIVERY_MS
    as_: Annotated[Name, "Stores `pass`, `problems`, the rounds and the downs."] = "target_ledger"
