"""The order of a forced down and a wave of enemies, on both seats."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from judge.evidence.budgets import spent_budget_for
from judge.evidence.log import Line, Log
from judge.evidence.model import seat_name
from judge.finding import Concluded, inconclusive
from judge.functions.logs import game_log
from judge.functions.sources import Sources, answer
from scenarios.expressions.errors import ExpressionError
from scenarios.expressions.functions import DownedWaveOrder
from scenarios.game import log_marks

SEATS = (0, 1)
EPISODE = r"\bepisode=([0-9A-F]+)\b"
END_OF_DOWN = r"\[downed\] (logical hold ended|revive|owed return|return(?! owed)) "


class _Order(NamedTuple):
    """Line numbers in one seat's log."""

    episode: int | None
    wave: int | None
    trigger: int | None  # the wave, or on the host the death that brings it

    @property
    def is_triggered_first(self) -> bool:
        return self.trigger is not None and (self.episode is None or self.trigger < self.episode)


def _first(lines: Iterator[Line]) -> int | None:
    return next((line.number for line in lines), None)


def _episodes_in(line: Line) -> list[str]:
    return re.findall(EPISODE, line.text)


def _naming(log: Log, episodes: Sequence[str]) -> Iterator[Line]:
    return (line for line in log.find("episode=") if {*_episodes_in(line)} & {*episodes})


def _require_unspent(log: Log, mark: str) -> None:
    if budget := spent_budget_for(log, mark):
        spent = budget.spent_message(log)
        raise Concluded(inconclusive(f"{spent}, so it cannot show the order"))


def _episodes(log: Log) -> list[str]:
    """The episode of the first down in the log, and those that it was re-minted as."""
    down = next(log.find(log_marks.DOWN), None)
    if down is None:
        _require_unspent(log, log_marks.DOWN)
        return []
    later = log.after(down.number)
    next_downs = [_first(later.find(mark)) for mark in (log_marks.DOWN, log_marks.SAT_OUT)]
    end = min(filter(None, next_downs), default=math.inf)
    remints = (line for line in later.find(log_marks.EPISODE_REMINTED) if line.number < end)
    return [episode for line in (down, *remints) for episode in _episodes_in(line)]


def _order(log: Log, episodes: Sequence[str], wave_object: int, *, hosts: bool) -> _Order:
    about = re.compile(rf"objectId[= ]{wave_object}\b")
    wave = _first(line for line in log.find("objectId") if about.search(line.text))
    third_death = _first(islice(log.find(log_marks.ENEMY_DIED), 2, None)) if hosts else None
    seen = _first(_naming(log, episodes))
    _require_unspent(log.until(log.end._replace(lines=seen or 0)), log_marks.ENEMY_DIED)
    return _Order(seen, wave, min(filter(None, [wave, third_death]), default=None))


@answer.register
def _downed_wave_order(call: DownedWaveOrder, sources: Sources) -> dict[str, Any]:
    if call.downed not in SEATS or not (isinstance(call.marker, str) and call.marker):
        raise ExpressionError("downed_wave_order needs seat 0 or 1, and the text of a marker line")
    whole = [game_log(sources, seat) for seat in SEATS]
    marks = [_first(log.find(call.marker)) for log in whole]
    logs = [log.after(mark or log.end.lines) for log, mark in zip(whole, marks, strict=True)]
    kills = list(logs[call.downed].find(log_marks.FORCED_DOWN))
    afterwards = logs[call.downed].after(kills[0].number if kills else whole[call.downed].end.lines)
    episodes = _episodes(afterwards) if kills else []
    ended = any(re.search(END_OF_DOWN, line.text) for line in _naming(afterwards, episodes))
    orders = [_order(logs[seat], episodes, call.wave_object, hosts=seat == 0) for seat in SEATS]

    def objections() -> Iterator[str]:
        yield from (f"the {seat_name(s)}'s log has no marker line" for s in SEATS if not marks[s])
        if len(kills) != 1:
            yield f"the {seat_name(call.downed)} has {len(kills)} forced downs, not one"
        if not episodes:
            yield "no gate intercept follows the kill"
        for seat, order in enumerate(orders):
            if order.episode is None:
                yield f"the {seat_name(seat)} never names the episode"
            if order.is_triggered_first:
                yield f"the wave was triggered on the {seat_name(seat)} before it named the episode"
            if order.wave is None:
                yield f"the wave never started on the {seat_name(seat)}"
        if not ended:
            yield "the episode never ended"

    why = next(objections(), None)
    return {
        "ok": why is None,
        "why": why,
        "episode": episodes[0] if episodes else None,
        "episodes": episodes,
        "downed": call.downed,
        "seats": [{"marker": marks[seat], **orders[seat]._asdict()} for seat in SEATS],
        "ended": ended,
        "episodeSeen": [order.episode is not None for order in orders],
        "waveStarted": [order.wave is not None for order in orders],
        "triggeredFirst": any(order.is_triggered_first for order in orders),
    }
