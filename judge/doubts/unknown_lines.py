"""Whether an expression's verdict depends on a line that the build cannot log.

The expression is evaluated again as if such lines had been logged. A part of it that then compares
other values is open, and `and`, `or`, `not`, `all` and `any` say whether the whole is.
"""

import ast
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from judge.evaluation import Evaluation, sources_of
from judge.evidence.lines.loggable import Search, undecided_without, unknown_line_of
from judge.evidence.model import Evidence
from judge.finding import Finding
from judge.functions import Sources
from scenarios.expressions.callables import Scope, bind
from scenarios.expressions.functions import Function, LogCount, LogMatches
from scenarios.expressions.interpreter import Answer, Interpreter
from scenarios.expressions.syntax import compile_pattern, parse
from scenarios.log_lines.build import UnknownLine

# A part holds or does not, or it waits on a line, or the run did not record what it reads.
type Truth = bool | UnknownLine | None


def decided_by_an_unknown_line(evaluation: Evaluation, evidence: Evidence) -> Iterator[Finding]:
    # What the simulator leaves out only excuses a failure: a pass there proves no build.
    def counts(line: UnknownLine) -> bool:
        return not (line.only_unmodelled and evaluation.value)

    if any(counts(line) for link in evaluation.chain for line in link.unknown_lines):
        supposing = _Supposing(evaluation, evidence, counts)
        if line := supposing.line_that_decides(parse(evaluation.source)):
            yield undecided_without(line)


class _Outcome(NamedTuple):
    value: Any  # None after an error
    compared: list[tuple[ast.expr, Any]]
    failed: bool = False


class _Tracer(Interpreter):
    """Keeps each value that is compared or looped over."""

    def __init__(self, saved: Mapping[str, Any], answer: Answer, root: ast.expr) -> None:
        super().__init__(saved, answer)
        self.compared: list[tuple[ast.expr, Any]] = []
        self._watched: set[ast.expr] = set()
        for node in ast.walk(root):
            if isinstance(node, ast.Compare):
                self._watched |= {node.left, *node.comparators}
            elif isinstance(node, ast.comprehension):
                self._watched.add(node.iter)

    def value(self, node: ast.expr, scope: Scope) -> Any:
        value = super().value(node, scope)
        if node in self._watched and not isinstance(value, Iterator) and value is not self._saved:
            self.compared.append((node, value))
        return value


class _Supposing:
    """Evaluates parts of one expression as recorded, and as if each unknown line were logged."""

    def __init__(
        self, evaluation: Evaluation, evidence: Evidence, counts: Callable[[UnknownLine], bool]
    ) -> None:
        self._evaluation, self._evidence, self._counts = evaluation, evidence, counts
        self._lines: dict[UnknownLine, None] = {}
        self._searched: dict[Search, UnknownLine | None] = {}
        self._saved: dict[UnknownLine | None, Mapping[str, Any]] = {None: evaluation.saved}

    def line_that_decides(self, tree: ast.expr) -> UnknownLine | None:
        if not self._lines:
            chain = self._evaluation.chain
            self._lines = dict.fromkeys(line for link in chain for line in link.unknown_lines)
        truth = self.compared(tree, ChainMap())
        assigns = any(isinstance(node, ast.NamedExpr) for node in ast.walk(tree))
        if isinstance(truth, UnknownLine) and not assigns:
            truth = self.truth(tree, ChainMap())
        return truth if isinstance(truth, UnknownLine) else None

    def truth(self, node: ast.expr, scope: Scope) -> Truth:
        match node:
            case ast.BoolOp(operator, parts):
                truths = (self.truth(part, scope) for part in parts)
                return _combined(truths, isinstance(operator, ast.Or))
            case ast.UnaryOp(ast.Not(), part):
                truth = self.truth(part, scope)
                return not truth if isinstance(truth, bool) else truth
            case ast.Call(
                ast.Name("all" | "any" as name),
                [ast.GeneratorExp(part, [loop]) | ast.ListComp(part, [loop])],
            ) if not loop.ifs and isinstance(self.compared(loop.iter, scope), bool):
                items = self._outcome(loop.iter, scope, None).value
                scopes = (scope.new_child(bind(loop.target, item, iter)) for item in items)
                return _combined((self.truth(part, names) for names in scopes), name == "any")
        return self.compared(node, scope)

    def compared(self, node: ast.expr, scope: Scope) -> Truth:
        real = self._outcome(node, scope, None)
        for line in list(filter(self._counts, self._lines)):
            other = self._outcome(node, scope, line)
            if other != real and not _only_surer(node, real, other):
                return line
        return None if real.failed else bool(real.value)

    def _outcome(self, node: ast.expr, scope: Scope, imagined: UnknownLine | None) -> _Outcome:
        link = self._evaluation
        sources = sources_of(self._evidence, link.step, link.field, self._saved_if(imagined))
        tracer = _Tracer(sources.saved, partial(self._answer, imagined, link, sources), node)
        try:
            value = tracer.value(node, scope)
            return _Outcome(list(value) if isinstance(value, Iterator) else value, tracer.compared)
        except Exception:
            return _Outcome(None, tracer.compared, failed=True)

    def _saved_if(self, imagined: UnknownLine | None) -> Mapping[str, Any]:
        def supposition(link: Evaluation, sources: Sources) -> Any:
            if link is self._evaluation or imagined is None:
                return sources.saved
            save = _Supposing(link, self._evidence, lambda line: line == imagined)
            save._lines[imagined], save._saved[imagined] = None, sources.saved
            return save._value_if(parse(link.source), imagined)

        if imagined not in self._saved:
            self._saved[imagined] = self._evaluation.value_if(supposition, self._evidence)
        return self._saved[imagined]

    def _value_if(self, node: ast.expr, imagined: UnknownLine) -> Any:
        """An entry that is open must differ, even if the imagined lines happen not to change it."""
        real, other = (self._outcome(node, ChainMap(), line) for line in (None, imagined))
        if real == other:
            return real.value
        match node:
            case ast.Dict(keys, parts) if len(keys) == len(real.value or ()) and all(keys):
                entries = zip(real.value, parts, strict=True)
                return {key: self._value_if(part, imagined) for key, part in entries}
            case ast.List(parts) | ast.Tuple(parts) if len(parts) == len(real.value or ()):
                return type(real.value)(self._value_if(part, imagined) for part in parts)
        if other.value != real.value or not self.line_that_decides(node):
            return other.value
        return None if real.value else ...

    def _answer(
        self, imagined: UnknownLine | None, link: Evaluation, sources: Sources, call: Function
    ) -> Any:
        found = sources.answer(call)
        if found or not isinstance(call, LogCount | LogMatches):
            return found
        if (search := Search.of(call)) not in self._searched:
            self._searched[search] = unknown_line_of(search, self._evidence)
        if line := self._searched[search]:
            self._lines[line] = None  # it may be in a part that the run never reached
        if line is None or line != imagined:
            return found
        # So many that a later count differs from an earlier one, and one seat's from another's.
        count = (link.step + 1) * (call.index + 1)
        if isinstance(call, LogCount):
            return count
        return [dict.fromkeys(compile_pattern(call.pattern).groupindex, "1")] * count


def _combined(truths: Iterable[Truth], decisive: bool) -> Truth:
    """One `decisive` part settles it, whatever the open ones would be."""
    open_parts = []
    for truth in truths:
        if truth is decisive:
            return decisive
        if not isinstance(truth, bool):
            open_parts.append(truth)
    return next(filter(None, open_parts), None) if open_parts else not decisive


def _only_surer(node: ast.expr, real: _Outcome, other: _Outcome) -> bool:
    """Whether it compares two numbers, and more lines only take them further from a change."""
    if not isinstance(node, ast.Compare) or len(node.ops) > 1 or real.failed or other.failed:
        return False
    sides = [
        dict(each.compared).get(side)
        for each in (real, other)
        for side in (node.left, *node.comparators)
    ]
    numbers = [side for side in sides if isinstance(side, int | float)]
    if len(numbers) < len(sides):
        return False
    gap, other_gap = numbers[0] - numbers[1], numbers[2] - numbers[3]
    return gap * (other_gap - gap) >= 0 and bool(real.value == other.value)
