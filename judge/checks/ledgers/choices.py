"""Whom a boss chose, and when: the subject of `target-ledger`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judge.checks.games import games_that_log, host_game
from judge.checks.ledgers.stretch import (
    FRIEND,
    HOST,
    SIDE_NAMES,
    Pair,
    Stretch,
    host_and_friend,
    window_stretch,
)
from judge.checks.rules import Objections, asked, precondition, shown, standing, summary
from judge.evidence.budgets import BOSS_CHOICES
from judge.evidence.lines.grammar import read
from judge.evidence.lines.targeting import BOSS_TARGET, BossTarget
from judge.evidence.log import Line
from judge.evidence.model import Evidence
from judge.evidence.pcs import tick_gap
from judge.finding import Finding, failed, inconclusive, passed
from scenarios.format.checks import TargetLedger


class TimedLine(NamedTuple):
    """An event in either log."""

    line: Line
    tick_ms: int | None  # on the host's clock
    uncertainty_ms: float = 0

    def follows(self, choice: BossTarget) -> bool | None:
        """None if their order is unknown. Across logs only the clock tells."""
        if self.line.log == choice.line.log:
            return choice.line.number < self.line.number
        if self.tick_ms is None or choice.tick_ms is None:
            return None
        if abs(self.tick_ms - choice.tick_ms) <= self.uncertainty_ms:
            return None
        return choice.tick_ms < self.tick_ms


class BossChoices(NamedTuple):
    games: Pair
    object_id: int
    rounds: Sequence[tuple[Stretch, int]]  # each with its seat
    downs: Stretch | None
    delivery_ms: float
    actors: tuple[int, int] | None = None  # the boss in each game, if an HP ledger has shown it

    @property
    def choices(self) -> list[BossTarget]:
        logged = read(self.games[HOST].log, BossTarget)
        return [choice for choice in logged if choice.object_id == self.object_id]

    def timed(self, side: int, line: Line, tick_ms: int | None) -> TimedLine:
        host, seat = self.games[HOST], self.games[side].seat
        gap = tick_gap(host.evidence, seat, host.seat) if side != HOST else None
        if gap is None or tick_ms is None:
            return TimedLine(line, tick_ms)
        return TimedLine(line, tick_ms - gap.ms, gap.uncertainty_ms)

    def naming(self, side: int) -> list[BossTarget]:
        slot = self.games[FRIEND].slot
        if side == HOST:
            return [choice for choice in self.choices if choice.target == choice.owner == 0]
        return [choice for choice in self.choices if choice.target > 0 and choice.owner == slot]

    def candidate(self, side: int) -> int | None:
        """A seat's bit in `valid`. The friend's is known only once the boss has chosen it."""
        return next((choice.target for choice in self.naming(side)), None) if side else 0

    def is_known_until(self, event: TimedLine) -> bool:
        """Whether the host was still logging its choices then."""
        logged = read(self.games[HOST].log, BossTarget)
        return len(logged) < BOSS_CHOICES.limit or event.follows(logged[-1]) is False


def boss_choices(check: TargetLedger, evidence: Evidence) -> Iterator[BossChoices | Finding]:
    games = host_and_friend(evidence)
    rounds = [(window_stretch(games, it.window), it.seat) for it in check.rounds]
    downs = window_stretch(games, check.downs) if check.downs else None
    objects = dict.fromkeys(choice.object_id for choice in read(games[HOST].log, BossTarget))
    if check.object_id is None and not objects:
        yield inconclusive("the host's log has no `boss-target` line")
    for object_id in objects if check.object_id is None else [check.object_id]:
        yield BossChoices(games, object_id, rounds, downs, check.delivery_ms)


@standing(boss_choices, TargetLedger)
def chosen_candidate_is_valid(boss: BossChoices) -> Objections:
    """The boss chooses only a candidate whose bit is set in `valid`."""
    for choice in boss.choices:
        if choice.target >= 0 and not choice.valid >> choice.target & 1:
            chosen = f"candidate {choice.target} (seat {choice.owner})"
            yield failed(f"the boss chose {chosen}, which valid={choice.valid} omits", choice.line)


@precondition(boss_choices, TargetLedger)
def boss_makes_a_choice(boss: BossChoices) -> Objections:
    """The host logs at least one choice of this boss's."""
    if not boss.choices:
        yield inconclusive(f"the host's log has no `boss-target` line of object {boss.object_id}")


@asked(boss_choices, TargetLedger)
def friend_is_one_candidate(boss: BossChoices) -> Objections:
    """The friend has the same candidate number in every choice that names it."""
    numbers = {choice.target: choice.line for choice in boss.naming(FRIEND)}
    if len(numbers) > 1:
        yield failed(f"the friend was chosen as candidates {sorted(numbers)}", numbers.values())


def as_chosen(boss: BossChoices) -> Finding:
    counts = (
        f"the {name} {len(boss.naming(side))} time(s)" for side, name in enumerate(SIDE_NAMES)
    )
    told = f"object {boss.object_id} chose {' and '.join(counts)}"
    rounds = [f"; each of {len(boss.rounds)} round(s) has a native hit"] * bool(boss.rounds)
    downs = ["; it left each downed seat alone"] * bool(boss.downs)
    return passed("".join([told, *rounds, *downs]), boss.choices[0].line)


@summary(TargetLedger)
def _(check: TargetLedger, evidence: Evidence) -> Finding:
    """Rounds need KH2COOP_TRACE_HITS=1 on both seats. With no `downs` window, each down that ends
    in a revive is judged, and none is demanded. Events in different logs are ordered by `tickMs`,
    so both games must run on one PC, or in one run with `--seats`.
    """
    told = [as_chosen(it) for it in boss_choices(check, evidence) if isinstance(it, BossChoices)]
    return passed("; ".join(it.message for it in told), [spot for it in told for spot in it.at])


@shown(TargetLedger)
def _(evidence: Evidence) -> Iterator[TargetLedger]:
    """the host logs a boss's choice"""
    if any(game.seat == host_game(evidence).seat for game in games_that_log(evidence, BOSS_TARGET)):
        yield TargetLedger()
