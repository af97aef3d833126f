"""Keep a long wait from going through the whole log again at each look.

These looks only choose when the wait ends. Its result comes from an ordinary evaluation.
"""

import ast
import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Any, NamedTuple

from judge.evidence.log import Log
from judge.functions import Sources
from judge.functions.logs import PATTERN_SECONDS, searched_log
from scenarios.expressions.callables import Scope
from scenarios.expressions.functions import Function, LogMatches
from scenarios.expressions.interpreter import Answer, Interpreter
from scenarios.expressions.syntax import compile_pattern

# So much of a log's end is searched again, in case a match there was not yet complete.
SEARCHED_AGAIN = 4096
# `[\s\S]`, `(?s)` or a newline: such a pattern may match far more than that, so it starts afresh.
SPANS_LINES = re.compile(r"\[\\[sdwSDW]\\[sdwSDW]\]|\(\?[a-z]*s|(?<!\^)(\\n|\n)")


class _Search(NamedTuple):
    """How far the search of one log for one pattern has got."""

    settled: tuple[dict[str, Any], ...] = ()
    lines: int = 0
    text: str = ""  # the end of those lines
    position: int = 0  # in `text`, where the search goes on

    def continued(self, log: Log, pattern: str) -> tuple[_Search, list[dict[str, Any]]]:
        """The search so far, and every match."""
        text = self.text + log.after(self.lines).text()
        search = compile_pattern(pattern).finditer
        found = list(search(text, self.position, concurrent=True, timeout=PATTERN_SECONDS))
        matches = [*self.settled, *(match.groupdict() for match in found)]
        finished = text.rfind("\n") + 1
        cutoff = max(finished - SEARCHED_AGAIN, self.position)
        done = len(list(takewhile(lambda match: match.end() < cutoff, found)))
        position = min([cutoff, *(match.start() for match in found[done:])])
        kept = max(position - SEARCHED_AGAIN, 0)  # for a pattern that looks behind
        settled = tuple(matches[: len(self.settled) + done])
        return _Search(settled, log.end.lines, text[kept:finished], position - kept), matches


class EarlierLooks:
    """What a wait's earlier looks found in the logs.

    Entries are replaced whole, because the thread of a cancelled look may still be running.
    """

    def __init__(self) -> None:
        self._searches: dict[tuple[str, int, str], _Search] = {}
        self._tested: dict[tuple[ast.expr, str], list[Any]] = {}

    def evaluate(self, source: str, sources: Sources) -> Any:
        def answer(call: Function) -> Any:
            if not isinstance(call, LogMatches) or SPANS_LINES.search(str(call.pattern)):
                return sources.answer(call)
            call.refuse_wrong_types()
            log = searched_log(call, sources)
            key = log.name, log.start, call.pattern
            try:
                search = self._searches.get(key, _Search())
                self._searches[key], matches = search.continued(log, call.pattern)
            except TimeoutError:
                return sources.answer(call)  # which names the cause
            return matches

        return sources.evaluate(source, _SkippingInterpreter(sources.saved, answer, self._tested))


class _SkippingInterpreter(Interpreter):
    """Its `any()` and `all()` skip the items that an earlier look found not to decide them."""

    def __init__(
        self,
        saved: Mapping[str, Any],
        answer: Answer,
        tested: dict[tuple[ast.expr, str], list[Any]],
    ) -> None:
        super().__init__(saved, answer)
        self._tested, self._calls = tested, 0
        self._untested: dict[ast.expr, Any] = {}

    def _function(self, call: Function) -> Any:
        self._calls += 1
        return super()._function(call)

    def value(self, node: ast.expr, scope: Scope) -> Any:
        match node:
            case _ if node in self._untested:
                return self._untested.pop(node)
            case ast.Call(
                ast.Name("any" | "all" as name),
                [ast.GeneratorExp(_, [loop, *_]) | ast.ListComp(_, [loop, *_])],
                [],
            ) if name not in scope and not _assigns(node):
                return self._any_or_all(node, name == "any", loop.iter, scope)
        return super().value(node, scope)

    def _any_or_all(self, node: ast.Call, is_any: bool, over: ast.expr, scope: Scope) -> Any:
        items, key = self.value(over, scope), (node, repr(dict(scope)))
        tested, calls = self._tested.get(key, []), self._calls
        is_list = isinstance(items, list)
        has_grown = is_list and items[: len(tested)] == tested
        self._untested[over] = items[len(tested) :] if has_grown else items
        result = super().value(node, scope)
        # A test that calls a function may come out otherwise next time.
        if is_list and result != is_any and self._calls == calls:
            self._tested[key] = items
        return result


def _assigns(node: ast.expr) -> bool:
    return any(isinstance(part, ast.NamedExpr) for part in ast.walk(node))
