"""`target-ledger`: a seat that is down is no candidate."""

from collections.abc import Iterator
from typing import NamedTuple

from judge.checks.ledgers.choices import BossChoices, TimedLine, boss_choices
from judge.checks.ledgers.stretch import SIDE_NAMES, SIDES
from judge.checks.rules import Objections, asked
from judge.evidence.lines.downs import Down, ReviveReturned
from judge.evidence.lines.grammar import read
from judge.evidence.lines.targeting import BossTarget
from judge.evidence.log import Line
from judge.finding import failed, inconclusive
from scenarios.format.checks import TargetLedger


class DownSpell(NamedTuple):
    boss: BossChoices
    side: int
    start: TimedLine
    end: TimedLine  # the revive, or else the first line after the host's part of the span
    is_revived: bool

    def __str__(self) -> str:
        return f"the {SIDE_NAMES[self.side]}'s down at line {self.start.line.number}"

    @property
    def observed(self) -> list[BossTarget]:
        """The choices that surely fall inside it."""
        after_start = (it for it in self.boss.choices if self.start.follows(it) is False)
        return [choice for choice in after_start if self.end.follows(choice)]

    @property
    def excluded(self) -> list[BossTarget]:
        bit = self.boss.candidate(self.side)
        return [it for it in self.observed if bit is not None and not it.valid >> bit & 1]

    def is_delivered_by(self, choice: BossTarget) -> bool | None:
        """Whether the host had had time to learn of it. None if the clocks cannot tell."""
        if self.start.tick_ms is None or choice.tick_ms is None:
            return None
        late = choice.tick_ms - self.start.tick_ms - self.boss.delivery_ms
        return None if abs(late) < self.start.uncertainty_ms else late >= 0

    @property
    def chosen(self) -> list[BossTarget]:
        """The choices of its seat that are neither surely too early nor surely too late."""
        return [
            choice
            for choice in self.boss.naming(self.side)
            if not self.start.follows(choice)
            and False not in (self.is_delivered_by(choice), self.end.follows(choice))
        ]


def down_spells(boss: BossChoices) -> Iterator[DownSpell]:
    """Those of the span. With no span, each that a revive ends in the same room."""
    for side, game in enumerate(boss.games):
        log = boss.downs.of(side) if boss.downs else game.log
        for down in read(log, Down):
            start = boss.timed(side, down.line, down.tick_ms)
            later = game.room_around(down.line).after(down.line.number).until(log.end)
            if revives := read(later, ReviveReturned):
                yield DownSpell(
                    boss, side, start, boss.timed(side, revives[0].line, revives[0].tick_ms), True
                )
            elif boss.downs:
                end = Line(boss.downs.host.name, boss.downs.host.end.lines + 1, "")
                yield DownSpell(boss, side, start, TimedLine(end, None), False)


@asked(boss_choices, TargetLedger)
def no_downed_seat_is_chosen(boss: BossChoices) -> Objections:
    """No choice names a seat from `deliveryMs` after its down until its revive."""
    for down in down_spells(boss):
        for choice in down.chosen:
            at = choice.line, down.start.line
            if choice in down.observed and down.is_delivered_by(choice):
                yield failed(f"the boss chose the {SIDE_NAMES[down.side]} during {down}", at)
            elif boss.downs:
                yield inconclusive(f"the ticks do not show if a choice fell in {down}", at=at)


@asked(boss_choices, TargetLedger)
def downed_seat_is_no_candidate(boss: BossChoices) -> Objections:
    """In each down of the `downs` span, some choice has that seat's `valid` bit clear."""
    for down in down_spells(boss) if boss.downs else ():
        if down.excluded:
            continue
        if boss.candidate(down.side) is None:
            message = "the boss never chose the friend, so its bit in `valid` is unknown"
            yield inconclusive(message, at=down.start.line)
        elif late := [choice.line for choice in down.observed if down.is_delivered_by(choice)]:
            yield failed(f"the seat was still a candidate in {down}", (late[0], down.start.line))
        else:
            yield inconclusive(f"the boss logged no telling choice in {down}", at=down.start.line)


@asked(boss_choices, TargetLedger)
def each_seat_goes_down(boss: BossChoices) -> Objections:
    """Each seat goes down in the `downs` span, while choices are still logged. It never fails."""
    if not boss.downs:
        return
    downs = list(down_spells(boss))
    for side in sorted(set(SIDES) - {down.side for down in downs}):
        yield inconclusive(f'the {SIDE_NAMES[side]} never went down in "{boss.downs.name}"')
    for down in downs:
        if not boss.is_known_until(down.end):
            message = f"the host stopped logging choices before the end of {down}"
            yield inconclusive(message, at=down.start.line)
