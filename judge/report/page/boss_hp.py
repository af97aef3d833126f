"""Each boss's HP in the host's game, with each loss marked by who dealt it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from judge.checks.ledgers.fight import BossFight, boss_fights
from judge.checks.ledgers.stretch import SIDE_NAMES
from judge.evidence.log import Line
from judge.evidence.model import Evidence
from judge.finding import Concluded
from scenarios.format.checks import HpLedger

UNEXPLAINED = "unexplained"


class HpDrop(NamedTuple):
    by: str  # host, friend or unexplained
    before: int
    after: int
    label: str
    line: Line
    t: float | None


class BossChart(NamedTuple):
    object_id: int
    epoch: int
    drops: list[HpDrop]

    @property
    def values(self) -> list[int]:
        return [hp for drop in self.drops for hp in (drop.before, drop.after)]


def _drops(fight: BossFight) -> Iterator[HpDrop]:
    time_of, hp = fight.host.evidence.time_of, fight.start.hp

    def gap(to: int, line: Line) -> HpDrop:
        return HpDrop(UNEXPLAINED, hp, to, f"no hit explains {hp} -> {to}", line, time_of(line))

    for loss in fight.chain:
        if loss.before != hp:
            yield gap(loss.before, loss.line)
        by, hp = SIDE_NAMES[loss.side], loss.after
        yield HpDrop(by, loss.before, loss.after, str(loss), loss.line, time_of(loss.line))
    if fight.settled.hp != hp:
        yield gap(fight.settled.hp, fight.settled.line)


def boss_charts(evidence: Evidence) -> list[BossChart]:
    """None of a fight without hit traces, or with too few lines to follow its HP."""
    charts = []
    with suppress(Concluded):
        for fight in boss_fights(HpLedger(), evidence):
            with suppress(Concluded):
                if isinstance(fight, BossFight) and (drops := list(_drops(fight))):
                    charts.append(BossChart(fight.object_id, fight.start.epoch, drops))
    return charts
