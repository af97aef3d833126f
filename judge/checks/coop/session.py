"""What each seat's log says of the rooms and the progress that it shared."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, takewhile
from typing import NamedTuple

from judge.checks.games import RecordedGame, Visit, friend_games, host_game
from judge.evidence.lines.consulted import cached_reading
from judge.evidence.lines.grammar import between, read, stream
from judge.evidence.lines.sync import (
    FollowQueued,
    FriendArrived,
    FullProgress,
    HostArrived,
    ProgressApplied,
    ProgressDelta,
    StateHash,
)
from judge.evidence.log import Line
from judge.evidence.model import Evidence
from judge.evidence.pcs import TickGap, tick_gap
from scenarios.game.log_marks import CRASH, EXCEPTION

Arrival = HostArrived | FriendArrived


class Member(RecordedGame):
    """A game as host or friend of the session: its arrivals, progress and state hashes."""

    def __init__(self, evidence: Evidence, seat: int, *, hosts: bool) -> None:
        super().__init__(evidence, seat)
        self.is_host = hosts

    @cached_reading
    def every_arrival(self) -> Sequence[Arrival]:
        return read(self.log, HostArrived) if self.is_host else read(self.log, FriendArrived)

    @cached_reading
    def arrivals(self) -> dict[int, Arrival]:
        """Its last arrival in each epoch."""
        return {arrival.epoch: arrival for arrival in self.every_arrival}

    @property
    def last_arrival(self) -> Arrival | None:
        return max(self.arrivals.values(), key=lambda arrival: arrival.line.number, default=None)

    @cached_reading
    def published(self) -> list[FullProgress | ProgressDelta]:
        versions: list[FullProgress | ProgressDelta]
        versions = [*read(self.log, FullProgress), *read(self.log, ProgressDelta)]
        return sorted(versions, key=lambda version: version.line.number)

    @cached_reading
    def applied(self) -> list[ProgressApplied]:
        return read(self.log, ProgressApplied)

    @cached_property
    def exceptions(self) -> list[Line]:
        return self._lines_with(EXCEPTION)

    @cached_property
    def crashes(self) -> list[Line]:
        return self._lines_with(CRASH)

    def _lines_with(self, text: str) -> list[Line]:
        last = self.log.unfinished_line()
        return [*self.log.find(text), *([last] if last and text in last.text else [])]

    def samples(self, epoch: int) -> Iterator[StateHash]:
        """The state hashes that follow its arrival in that epoch."""
        if arrival := self.arrivals.get(epoch):
            later = stream(self.log.after(arrival.line.number), StateHash)
            samples = takewhile(lambda sample: sample.epoch <= epoch, later)
            yield from (sample for sample in samples if sample.epoch == epoch)

    def first_tick(self, epoch: int) -> int | None:
        return next((s.tick_ms for s in self.samples(epoch) if s.tick_ms is not None), None)

    def had_joined(self, epoch: int) -> bool:
        """Whether this friend was in the session by that epoch, judged by its first follow."""
        return all(first.epoch <= epoch for first in read(self.log, FollowQueued)[:1])

    def has_left(self, epoch: int) -> bool:
        return any(later > epoch for later in self.arrivals)


class Pair(NamedTuple):
    host: Member
    friend: Member

    def lag_ms(self, epoch: int) -> int | None:
        led, followed = self.host.first_tick(epoch), self.friend.first_tick(epoch)
        return None if led is None or followed is None else followed - led - self.tick_gap.ms

    @property
    def tick_gap(self) -> TickGap:
        """How far the friend's clock is ahead. Clocks that were not measured are taken as one."""
        return tick_gap(self.host.evidence, self.friend.seat, self.host.seat) or TickGap(0, 0)

    def result(self, epoch: int) -> str:
        led, followed = self.host.arrivals[epoch], self.friend.arrivals.get(epoch)
        if followed:
            return "followed" if followed.location == led.location else "mismatch"
        return "missing" if led is self.host.last_arrival else "superseded"


class Session:
    def __init__(self, evidence: Evidence, host: int, friends: Sequence[int]) -> None:
        self.evidence = evidence
        self.host = Member(evidence, host, hosts=True)
        self.friends = [Member(evidence, seat, hosts=False) for seat in friends]
        self.members = [self.host, *self.friends]
        self.pairs = [Pair(self.host, friend) for friend in self.friends]


def came_together(game: RecordedGame, visit: Visit) -> bool:
    """Whether the host and a friend shared both this stay's room and the room before it."""
    evidence = game.evidence
    session = Session(evidence, host_game(evidence).seat, [f.seat for f in friend_games(evidence)])
    own = next(member for member in session.members if member.seat == game.seat)
    partners = session.friends if own is session.host else [session.host]
    edges = visit.previous, visit.load.line, visit.following
    stays = (between(game.log, *stay) for stay in pairwise(edges))
    epochs = [
        {one.epoch for one in own.every_arrival if stay.start < one.line.number <= stay.end.lines}
        for stay in stays
    ]
    return any(all(partner.arrivals.keys() & there for there in epochs) for partner in partners)
