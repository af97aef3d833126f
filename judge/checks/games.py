"""One seat's game as its log tells it: the rooms that it loaded, and which body is whose."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.evidence.budgets import BUDGETS, is_spent
from judge.evidence.lines.bodies import Born, CloneBound
from judge.evidence.lines.consulted import cached_reading
from judge.evidence.lines.grammar import between, head_of, read
from judge.evidence.lines.hits import HP_STAT, DealtHit, Hit, HpLoss
from judge.evidence.lines.sync import LoadComplete
from judge.evidence.lines.targeting import MirrorHit
from judge.evidence.log import Line, Log, Position
from judge.evidence.model import Evidence, seat_name
from judge.evidence.records import Call, Instant, Sample
from judge.evidence.scene import Moment, Scene
from judge.finding import Concluded, Finding, inconclusive
from scenarios.game.objects import AXEL, ObjectType
from scenarios.game.places import Location
from scenarios.game.session import HOST_SLOT

BANNER = "kh2coop"  # in the first line of a game's log


class Visit(NamedTuple):
    """A stay in a room. Its bodies are built after the `previous` load and before its own."""

    previous: Line | None
    load: LoadComplete
    following: Line | None


def _slots(evidence: Evidence) -> Mapping[int, int]:
    return evidence.scenario.slots if evidence.scenario else {}


def seat_in_slot(evidence: Evidence, slot: int) -> int:
    """The seat whose runtime took that slot. With no scenario, the logs are in slot order."""
    return next((seat for seat, taken in _slots(evidence).items() if taken == slot), slot)


class RecordedGame:
    """One seat's game, as the evidence shows it."""

    def __init__(self, evidence: Evidence, seat: int) -> None:
        self.evidence, self.seat = evidence, seat
        self.slot = _slots(evidence).get(seat, seat)
        self.name = seat_name(self.slot)
        self.is_host = self.slot == HOST_SLOT

    @cached_property
    def log(self) -> Log:
        return self.evidence.game_log(self.seat)

    @property
    def is_logged_from_its_start(self) -> bool:
        """False for an excerpt, which may lack the lines that a counter counts."""
        return bool(self.evidence.steps or self.log.until(Position(1)).count(BANNER))

    def log_during(self, start: Instant, end: Instant) -> Log:
        first, last = (edge.logs.get(self.log.name, Position()) for edge in (start, end))
        return self.log.after(first.lines).until(last)

    def read[T](self, kind: type[T], window: str | None = None) -> list[T]:
        """Its lines of a kind, in order: all of them, or those inside a window."""
        if window is None:
            return read(self.log, kind)
        _, opened, closed = self.evidence.window(window)
        return read(self.log_during(opened.start, closed.end), kind)

    def has_spent_budget_of(self, kind: type) -> bool:
        """Whether the game has stopped logging such lines."""
        head = head_of(kind)
        drawn_on = (b for b in BUDGETS if any(head.startswith(one) for one in b.heads))
        return any(is_spent(self.log, budget) for budget in drawn_on)

    def lacks(self, kind: type, message: str, since: Line, *, overdue: bool = False) -> Finding:
        """A line that `since` calls for is missing. That fails only if it would have been seen.

        In a run, that is once the runner has watched for 5 s. Bare logs have no clock, so there
        the caller must say that it is `overdue`.
        """
        if self.has_spent_budget_of(kind):
            return inconclusive(f"{message}, but the budget of such lines is spent", at=since)
        overdue = overdue or was_watched(self.evidence, since, DELIVERY_SECONDS)
        return missing(message, overdue=overdue, at=since)

    def samples_of(self, what: str) -> list[Sample]:
        """The changes of one sampled value, less the spells in which it could not be read."""
        own = (sample for sample in self.evidence.samples if sample.seat == self.seat)
        return [sample for sample in own if sample.what == what and sample.value is not None]

    def switch(self, name: str) -> str | None:
        """The value of a KH2COOP_ variable that this game was started with, if it is on record."""
        records = self.evidence.seats[self.seat : self.seat + 1]
        return next((record.env.get(name) for record in records), None)

    def calls(self, command: str) -> list[Call]:
        """Each time that the run gave this game that `kh2ctl` command."""
        return [c for c in self.evidence.calls if c.seat == self.seat and c.args[:1] == (command,)]

    def was_warped(self, start: Line, end: Line) -> bool:
        """Whether the run sent this game to another room between those two lines."""
        first, last = (self.evidence.time_of(line) or 0 for line in (start, end))
        return any(first <= call.t <= last for call in self.calls("warp"))

    def scene(self, moment: Moment) -> Scene:
        if self.seat >= len(moment.scenes):
            raise Concluded(inconclusive(f'the {self.name} was not observed at "{moment.name}"'))
        return moment.scenes[self.seat]

    @cached_reading
    def loads(self) -> list[LoadComplete]:
        return read(self.log, LoadComplete)

    def visits(self, location: Location) -> list[Visit]:
        edges = [None, *(load.line for load in self.loads), None]
        return [
            Visit(edges[index], load, edges[index + 2])
            for index, load in enumerate(self.loads)
            if load.location == location
        ]

    def room_around(self, line: Line) -> Log:
        """The lines between the loads on either side of this one."""
        before = [load.line for load in self.loads if load.line.number < line.number]
        after = (load.line for load in self.loads if load.line.number > line.number)
        return between(self.log, before[-1] if before else None, next(after, None))

    def _pairs(self, line: Line) -> list[tuple[int, int]]:
        """Own and clone addresses in the room of that line. Addresses repeat across rooms."""
        if births := read(between(self.log, None, line), Born):
            born = births[-1]
            if sum(born.line.number < load.line.number < line.number for load in self.loads) <= 1:
                return [(born.local, born.clone)]
        return [(bound.local, bound.actor) for bound in read(self.room_around(line), CloneBound)]

    def clones_at(self, line: Line) -> set[int]:
        return {clone for _, clone in self._pairs(line)}

    def own_body_at(self, line: Line) -> int | None:
        if pairs := self._pairs(line):
            return pairs[-1][0]
        # Enemies cannot hurt a clone, so a player that lost HP to one is the seat's own.
        losses = self.losses(self.room_around(line))
        hurt = (loss for loss in losses if loss.type == ObjectType.PLAYER and self.is_native(loss))
        return next((loss.actor for loss in hurt), None)

    def is_native(self, loss: HpLoss) -> bool:
        """Whether the game itself, and not `kh2ctl hit`, caused the loss.

        A dealt hit's [apply] line follows its loss. Where the log ends at the loss, only an attack
        on the same frame shows that it was the game's.
        """
        if loss.line.number < self.log.end.lines:
            dealt = read(self.log.after(loss.line.number - 1), DealtHit)
            return all(hit.frame != loss.frame for hit in dealt)
        attacks = [(hit.frame, hit.victim) for hit in read(self.log, Hit)]
        attacks += [(hit.frame, hit.victim) for hit in read(self.log, MirrorHit)]
        return (loss.frame, loss.actor) in attacks

    @staticmethod
    def losses(log: Log) -> list[HpLoss]:
        return [loss for loss in read(log, HpLoss) if loss.idx == HP_STAT and loss.delta < 0]


def axel_hits(log: Log) -> list[Hit]:
    return [hit for hit in read(log, Hit) if hit.attacker == AXEL.name]


def games(evidence: Evidence, seats: Sequence[int] | None = None) -> list[RecordedGame]:
    """Those seats' games, or all. A run with none has nothing to judge."""
    chosen = range(len(evidence.seats)) if seats is None else seats
    if not chosen:
        raise Concluded(inconclusive("there is no seat to judge"))
    return [RecordedGame(evidence, seat) for seat in chosen]


def host_game(evidence: Evidence) -> RecordedGame:
    return RecordedGame(evidence, seat_in_slot(evidence, HOST_SLOT))


def friend_games(evidence: Evidence) -> list[RecordedGame]:
    host = seat_in_slot(evidence, HOST_SLOT)
    return [RecordedGame(evidence, seat) for seat in range(len(evidence.seats)) if seat != host]


def chosen_games(check: Any, evidence: Evidence) -> list[RecordedGame]:
    """The subjects of a check that has a `seats` field."""
    return games(evidence, check.seats)


def games_that_log(evidence: Evidence, *marks: str) -> list[RecordedGame]:
    """Those whose log has one of these texts. A log that cannot be read has none."""
    found = []
    for seat in range(len(evidence.seats)):
        with suppress(Concluded):
            if any(map(evidence.game_log(seat).count, marks)):
                found.append(RecordedGame(evidence, seat))
    return found
