"""Evaluate an expression, and keep the value of every part of it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from judge.evidence.log import Log
from judge.functions.sources import Sources, answer
from scenarios.expressions.callables import Scope
from scenarios.expressions.functions import Function, LogCount, LogMatches
from scenarios.expressions.interpreter import Interpreter

COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp)


@dataclass
class Part:
    node: ast.AST
    value: Any = None
    parts: list[Part] = field(default_factory=list)

    def walk(self) -> Iterator[Part]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def is_call_of(self, *names: str) -> bool:
        return called(self.node) in names and len(self.parts) > 1

    @property
    def items(self) -> list[Part]:
        """What a call of `all`, `any`, `min` or `max` went over."""
        given = self.parts[1]
        if isinstance(given.node, COMPREHENSIONS):
            # A generator's items are worked out inside the call that consumes it.
            return [part for part in (*self.parts, *given.parts) if part.node is given.node.elt]
        if isinstance(given.node, ast.List | ast.Tuple):
            return given.parts
        # A generator from elsewhere has been used up, so it stands for its unknown items.
        spent = isinstance(given.value, Iterator)
        return [given] if spent else [Part(ast.Constant(None), item) for item in given.value]


class LogSearch(NamedTuple):
    """One call of `log_count` or `log_matches`."""

    call: LogCount | LogMatches
    log: Log


def called(node: ast.AST) -> str | None:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


class Trace(Interpreter):
    def __init__(self, source: str, sources: Sources) -> None:
        super().__init__(sources.saved, self._call_made)
        self._sources = sources
        self.calls: list[Function] = []
        self.searches: list[LogSearch] = []
        self._open = [Part(ast.Constant(None))]
        self.run(source)
        self.root = self._open[0].parts[0]

    def _call_made(self, call: Function) -> Any:
        value = answer(call, self._sources)
        self.calls.append(call)
        if isinstance(call, LogCount | LogMatches):
            self.searches.append(LogSearch(call, self._sources.searches[-1][0]))
        return value

    def value(self, node: ast.expr, scope: Scope) -> Any:
        part = Part(node)
        self._open[-1].parts.append(part)
        self._open.append(part)
        try:
            part.value = super().value(node, scope)
        finally:
            self._open.pop()
        return part.value

    @property
    def words(self) -> set[str]:
        """The texts that it wrote or computed, among them every key that it looked up."""
        written = (getattr(node, "value", None) for node in ast.walk(self.root.node))
        values = (*written, *(part.value for part in self.root.walk()))
        return {value for value in values if isinstance(value, str)}

    def empty_calls(self, *names: str) -> list[ast.AST]:
        """The calls of those functions that never had an item to go over."""
        calls = [part for part in self.root.walk() if part.is_call_of(*names)]
        fed = {part.node for part in calls if part.items}
        return list(dict.fromkeys(part.node for part in calls if part.node not in fed))
