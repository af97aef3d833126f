"""Functions that read logs."""

from functools import lru_cache
from itertools import islice
from typing import Any

from judge.evidence.budgets import spent_budget_for
from judge.evidence.lines.loggable import Search
from judge.evidence.log import Log, Position
from judge.evidence.model import Evidence
from judge.finding import Concluded, inconclusive
from judge.functions.sources import Sources, answer
from scenarios.expressions.errors import ExpressionError
from scenarios.expressions.functions import LogCount, LogMatches, RuntimeLog
from scenarios.expressions.patterns import refuse_mistaken_pattern
from scenarios.expressions.syntax import compile_pattern

MAX_MATCHES = 1_000_000
PATTERN_SECONDS = 20
# The text on which each pattern timed out. A step is evaluated several times, but waits once.
_TIMED_OUT: dict[str, str] = {}


def game_log(sources: Sources, index: int) -> Log:
    seat = sources.seat(index)
    name = sources.evidence.seats[seat].log
    return sources.log(name, sources.log_end(name, seat))


def searched_log(call: LogCount | LogMatches, sources: Sources) -> Log:
    refuse_mistaken_pattern(call.called, call.pattern)
    log = game_log(sources, call.index)
    if call.window is not None:
        log = _within(log, call.window, sources.evidence)
    sources.searches.append((log, Search.of(call)))
    return log


def _within(log: Log, window: str, evidence: Evidence) -> Log:
    opened = False
    for _, step, record in evidence.finished_steps(window):
        if step.opens_window:
            opened, log = True, log.after(record.start.logs.get(log.name, Position()).lines)
        elif step.closes_window and record.end:
            log = log.until(record.end.logs.get(log.name, Position()))
    if not opened:
        raise Concluded(inconclusive(f"the run never opened window {window!r}"))
    return log


def _imagined(log: Log, pattern: str, sources: Sources) -> int:
    lines = sources.imagined_lines
    return lines if lines and spent_budget_for(log, pattern) else 0


@answer.register
def _log_count(call: LogCount, sources: Sources) -> int:
    log = searched_log(call, sources)
    return log.count(call.pattern) + _imagined(log, call.pattern, sources) * MAX_MATCHES


@lru_cache(maxsize=64)
def _matches(log: Log, pattern: str) -> list[dict[str, Any]]:
    text = log.text()
    try:
        if _TIMED_OUT.get(pattern) == text:
            raise TimeoutError
        found = compile_pattern(pattern).finditer(text, concurrent=True, timeout=PATTERN_SECONDS)
        matches = [match.groupdict() for match in islice(found, MAX_MATCHES + 1)]
    except TimeoutError:
        _TIMED_OUT[pattern] = text
        reason = f"was stopped after {PATTERN_SECONDS} s; it backtracks too much"
        raise ExpressionError(f"the pattern {pattern[:60]!r} {reason}") from None
    if len(matches) > MAX_MATCHES:
        raise ExpressionError(f"the pattern {pattern[:60]!r} has over {MAX_MATCHES} matches")
    return matches


@answer.register
def _log_matches(call: LogMatches, sources: Sources) -> list[dict[str, Any]]:
    log = searched_log(call, sources)
    matches = _matches(log, call.pattern)
    if lines := _imagined(log, call.pattern, sources):
        unseen = matches[-1:] or [dict.fromkeys(compile_pattern(call.pattern).groupindex, "0")]
        return matches + unseen * lines
    return matches


@answer.register
def _runtime_log(call: RuntimeLog, sources: Sources) -> str:
    name = f"runtime_{sources.seat(call.index)}.log"
    end = sources.log_end(name, call.index)
    return sources.log(name, end).text() if end != Position() else ""
