"""Who took an actor's HP, as far as the log says."""

from collections.abc import Iterator
from typing import NamedTuple

from judge.checks.games import Game
from judge.evidence.budgets import BOSS_HITS, HP_LOSSES, OTHER_HITS, is_spent
from judge.evidence.lines.grammar import between, read
from judge.evidence.lines.hits import HP_STAT, DealtHit, Hit
from judge.evidence.log import Line, Log
from scenarios.game.objects import BOSS_PREFIX, MOB_PREFIX

UNLOGGED = "an attacker past the budget of [hit] lines"


class Blow(NamedTuple):
    line: Line
    attacker: str
    damage: int

    @property
    def may_be_an_enemys(self) -> bool:
        return self.attacker.startswith((BOSS_PREFIX, MOB_PREFIX, UNLOGGED))


def blows_on(victim: int | None, log: Log) -> Iterator[Blow]:
    """A [hit] line may be of a zeroed hit, so alone it counts only once [hp] lines have run out."""
    hits = [hit for hit in read(log, Hit) if hit.victim == victim and hit.stat == HP_STAT]
    attackers = {hit.frame: hit.attacker for hit in hits}
    dealt = {hit.frame for hit in read(log, DealtHit)}
    for loss in (loss for loss in Game.losses(log) if loss.actor == victim):
        so_far = between(log, None, loss.line)
        unlogged = any(is_spent(so_far, budget) for budget in (BOSS_HITS, OTHER_HITS))
        if loss.frame in attackers:
            yield Blow(loss.line, attackers[loss.frame], -loss.delta)
        elif unlogged and loss.frame not in dealt:
            yield Blow(loss.line, UNLOGGED, -loss.delta)
    for hit in hits:
        if is_spent(between(log, None, hit.line), HP_LOSSES):
            yield Blow(hit.line, hit.attacker, hit.damage)
