"""Give each `first` line of a `follows` check its `then` lines."""

from collections import Counter, defaultdict, deque
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from judge.checks.overdue import DELIVERY_SECONDS
from judge.checks.patterns.clock import TICK_STEP_MS, Clock
from judge.checks.patterns.matches import Match, Matches, spelling
from judge.evidence.model import Evidence
from scenarios.format.pattern_checks import Follows

type Key = tuple[str, ...]  # the values of the `join` fields


class Pair(NamedTuple):
    key: Key
    first: Match
    thens: list[Match]


class Stray(NamedTuple):
    """A `then` that no `first` was waiting for."""

    then: Match
    previous: Pair | None  # the last with its key to be given a `then`


class Pairing:
    """The whole logs are paired, since a pair may straddle an edge of the window."""

    def __init__(self, check: Follows, evidence: Evidence) -> None:
        self.check, self.clock = check, Clock(evidence)
        needed = [*check.join, *check.same]
        self.firsts = Matches(check.first, evidence, check.window, needed)
        self.thens = Matches(check.then, evidence, check.window, needed)
        self.is_one_log = check.first.seat == check.then.seat
        self.wait_ms = DELIVERY_SECONDS * 1000 if check.within_ms is None else check.within_ms
        self.pairs = [Pair(self._key(first), first, []) for first in self.firsts.all]
        self.by_key: defaultdict[Key, list[Pair]] = defaultdict(list)
        for pair in self.pairs:
            self.by_key[pair.key].append(pair)
        self._then_keys = list(map(self._key, self.thens.all))
        # If so, a `then` belongs to the `first` with its key, wherever it stands.
        self.keys_are_unique = bool(check.join) and not self._keys_come_round_again()
        self.strays: list[Stray] = []
        self._pair_up()
        self.judged = [pair for pair in self.pairs if self.firsts.is_judged(pair.first)]
        self.answered = [pair for pair in self.pairs if pair.thens]

    def _key(self, match: Match) -> Key:
        return tuple(spelling(match.words[key]) for key in self.check.join)

    def _keys_come_round_again(self) -> bool:
        """A `first` log that lacks some keys may also lack the repeats that the other shows."""
        counts = Counter(self._then_keys)
        lacks_keys = not counts.keys() <= self.by_key.keys()
        repeats = any(count > self.check.times for count in counts.values())
        return len(self.by_key) < len(self.pairs) or (lacks_keys and repeats)

    def _pair_up(self) -> None:
        waiting = {key: deque(pairs) for key, pairs in self.by_key.items()}
        previous: dict[Key, Pair] = {}
        for key, then in zip(self._then_keys, self.thens.all, strict=True):
            queue = waiting.get(key)
            while queue and not self.keys_are_unique and self._is_stale(queue[0].first, then):
                queue.popleft()
            if queue and (self.keys_are_unique or not self.is_early(then, queue[0].first)):
                previous[key] = queue[0]
                queue[0].thens.append(then)
                if len(queue[0].thens) == self.check.times:
                    queue.popleft()
            else:
                self.strays.append(Stray(then, previous.get(key)))

    def _is_stale(self, first: Match, then: Match) -> bool:
        """One that went unanswered before the window must not take a later one's answer."""
        is_before_window = first.line.number <= self.firsts.judged.start
        return is_before_window and self.clock.elapsed(first, then).least > self.wait_ms

    def is_early(self, then: Match, first: Match) -> bool:
        if self.is_one_log:
            return then.place <= first.place
        # A game may log a message just after it has sent it.
        return self.clock.elapsed(then, first).least > TICK_STEP_MS

    @cached_property
    def keeps_order(self) -> bool:
        return all(a.thens[0].place < b.thens[0].place for a, b in pairwise(self.answered))

    @cached_property
    def may_be_shifted(self) -> bool:
        """Whether repeated keys may pair up one off, because a log or the window starts midway."""
        if self.keys_are_unique or not self.answered:
            return False
        is_short = any(len(pair.thens) < self.check.times for pair in self.judged)
        if is_short and any(map(self._straddles_the_opening, self.answered)):
            return True
        saw_the_start = self._saw_the_answers_to(self.pairs[0]) and self.clock.began_by(
            self.firsts, self.thens.all[0].line, self.wait_ms
        )
        return (is_short or bool(self.strays)) and not saw_the_start

    def _straddles_the_opening(self, pair: Pair) -> bool:
        began_outside = pair.first.line.number <= self.firsts.judged.start
        return began_outside and pair.thens[-1].line.number > self.thens.judged.start

    def _saw_the_answers_to(self, pair: Pair) -> bool:
        """Whether the `then` log starts soon enough to have them."""
        earlier = self.answered and self.answered[0].first.place < pair.first.place
        return bool(self.is_one_log or earlier or self.clock.began_by(self.thens, pair.first.line))

    def may_lack_its_first(self, then: Match) -> bool:
        """Whether the `first` log may start too late to have it."""
        earlier = self.answered and self.answered[0].thens[0].place < then.place
        return not (earlier or self.clock.began_by(self.firsts, then.line, self.wait_ms))

    def is_overtaken(self, pair: Pair) -> bool:
        return bool(self.answered) and self.answered[-1].first.place > pair.first.place

    def is_overdue(self, pair: Pair) -> bool:
        """Whether the `then` log covers the whole time in which its answers were due."""
        if not self._saw_the_answers_to(pair):
            return False
        waited = self.clock.goes_on(self.thens, pair.first.line, self.wait_ms)
        if waited is False and self.check.within_ms is not None:
            return False
        return waited or (self.is_overtaken(pair) and self.keeps_order)

    def is_followed_by_a_pair(self, then: Match) -> bool:
        return bool(self.answered) and self.answered[-1].thens[-1].place > then.place
