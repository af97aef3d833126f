"""Candidate changes to the log lines that a step searched for."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, islice
from typing import Any

from controls.audit.edits import Edit, Site
from controls.audit.examples import example_of
from controls.audit.hints import Hints
from controls.audit.tracing import LogSearch, Trace
from controls.spoiling.logs import appended, line_at, spliced, without
from judge.evidence.log import Log
from judge.evidence.model import Evidence
from judge.functions.logs import PATTERN_SECONDS
from scenarios.expressions.functions import LogCount, RuntimeLog
from scenarios.expressions.syntax import compile_pattern
from scenarios.format.steps.evidence import OpenWindow

MOST_MATCHES = 10_000


def _adding(evidence: Evidence, step: int, log: Log, text: str, count: int = 1) -> Edit:
    what = f"{log.name} gains {'a line' if count == 1 else f'{count} lines'} {text[:60]!r}"
    lines = text.split("\n") * count
    return Edit(what, step, partial(appended, evidence, log, *lines, since_step=step))


def _first_to_see(evidence: Evidence, step: int, search: LogSearch) -> int:
    """A line added to a window must be there for the step that closes it."""
    openings = (
        index + 1
        for index, opening, _ in evidence.finished_steps()
        if isinstance(opening, OpenWindow) and opening.name == search.call.window
    )
    return next(openings, step)


def _removals(evidence: Evidence, log: Log, numbers: Sequence[int], pattern: str) -> Iterator[Edit]:
    for which, lost in (("every", numbers), ("the last", numbers[-1:]), ("the first", numbers[:1])):
        if lost:
            lines = [line_at(log, number) for number in lost]
            what = f"{log.name} loses {which} line with {pattern[:60]!r}"
            yield Edit(what, 0, partial(without, evidence, lines))


def _of_count(evidence: Evidence, step: int, search: LogSearch, hints: Hints) -> Iterator[Edit]:
    log, text = search.log, search.call.pattern
    yield _adding(evidence, step, log, text)
    numbers = [line.number for line in log.find(text)] if text else []
    yield from _removals(evidence, log, numbers, text)
    yield _adding(evidence, step, log, text, hints.most + 1)


class _Matches:
    """A pattern's matches in a log, and the lines that they lie on."""

    def __init__(self, search: LogSearch) -> None:
        self.log, text = search.log, search.log.text()
        found = compile_pattern(search.call.pattern).finditer(text, timeout=PATTERN_SECONDS)
        self.found: list[Any] = list(islice(found, MOST_MATCHES))
        self._lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def number_at(self, offset: int) -> int:
        return min(self.log.start + bisect_right(self._starts, offset), self.log.end.lines)

    def with_group(self, evidence: Evidence, matches: list[Any], group: str, new: str) -> Evidence:
        edits = {}
        for start, end in (match.span(group) for match in matches if match[group] is not None):
            index = bisect_right(self._starts, start) - 1
            line, base = self._lines[index], self._starts[index]
            edits[self.number_at(start)] = [line[: start - base] + new + line[end - base :]]
        return spliced(evidence, self.log.name, edits)


def _of_matches(evidence: Evidence, step: int, search: LogSearch, hints: Hints) -> Iterator[Edit]:
    log, pattern = search.log, search.call.pattern
    if text := example_of(pattern):
        yield _adding(evidence, step, log, text)
    matches = _Matches(search)
    numbers = [matches.number_at(max(match.end() - 1, 0)) for match in matches.found]
    yield from _removals(evidence, log, numbers, pattern)
    for again in filter(None, [*(line_at(log, number).text for number in numbers[-1:]), text]):
        yield _adding(evidence, step, log, again)
        yield _adding(evidence, step, log, again, hints.most + 1)


def _of_group(
    evidence: Evidence, step: int, search: LogSearch, group: str, hints: Hints
) -> Iterator[Edit]:
    log, pattern, matches = search.log, search.call.pattern, _Matches(search)
    old = next((match[group] for match in reversed(matches.found) if match[group]), "1")
    for new in (*hints.other_texts(old), *hints.other_texts("1"), "x"):
        for which, chosen in (("last", matches.found[-1:]), ("every", matches.found)):
            if chosen:
                what = f"{log.name}: group {group!r} of the {which} match becomes {new!r}"
                yield Edit(what, 0, partial(matches.with_group, evidence, chosen, group, new))
        if not matches.found and (text := example_of(pattern, {group: new})):
            yield _adding(evidence, step, log, text)


def _of_console(evidence: Evidence, step: int, seat: int, hints: Hints) -> Iterator[Edit]:
    name = f"runtime_{seat}.log"
    log = evidence.log(name, (evidence.steps[step].end or evidence.now).logs.get(name))
    for text in hints.texts:
        yield _adding(evidence, step, log, text)
        yield from _removals(evidence, log, [line.number for line in log.find(text)], text)
    yield from _removals(evidence, log, range(1, log.end.lines + 1), "")


def line_sites(evidence: Evidence, step: int, trace: Trace, hints: Hints) -> Iterator[Site]:
    for search in {repr(search.call): search for search in trace.searches}.values():
        since = _first_to_see(evidence, step, search)
        if isinstance(search.call, LogCount):
            yield Site(0, _of_count(evidence, since, search, hints))
            continue
        yield Site(0, _of_matches(evidence, since, search, hints))
        for group in compile_pattern(search.call.pattern).groupindex:
            yield Site(0, _of_group(evidence, since, search, group, hints))
    for seat in {call.index for call in trace.calls if isinstance(call, RuntimeLog)}:
        yield Site(0, _of_console(evidence, step, seat, hints))
