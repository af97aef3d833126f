"""Show the values that made an expression false."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from scenarios.expressions.callables import Scope
from scenarios.expressions.interpreter import Answer, Interpreter
from scenarios.expressions.spelling import show, source_of

MAX_LINES = 12


class _Seen(NamedTuple):
    value: Any
    scope: Scope
    order: int


class _Witness(Interpreter):
    """Keeps the last value of each part, which for all() and `and` is the deciding one."""

    def __init__(self, saved: Mapping[str, Any], answer: Answer) -> None:
        super().__init__(saved, answer)
        self.seen: dict[ast.expr, _Seen] = {}
        self.root: ast.expr | None = None
        self._order = 0

    def value(self, node: ast.expr, scope: Scope) -> Any:
        self.root = self.root or node
        self._order = order = self._order + 1
        value = super().value(node, scope)
        self.seen[node] = _Seen(value, scope, order)
        return value

    def reasons(self, node: ast.expr, after: int = 0) -> Iterator[str]:
        seen = self.seen.get(node)
        if seen is None or seen.order < after:
            return
        match node:
            case ast.BoolOp(operator, operands):
                reached = [
                    o for o in operands if o in self.seen and self.seen[o].order > seen.order
                ]
                decided_by_one = bool(seen.value) == isinstance(operator, ast.Or)
                for operand in reached[-1:] if decided_by_one else reached:
                    yield from self.reasons(operand)
            case ast.UnaryOp(ast.Not(), operand):
                yield from self.reasons(operand)
            case ast.Call(ast.Name("all" | "any"), [ast.GeneratorExp(part, loops) as items]):
                if part in self.seen and self.seen[part].order > seen.order:
                    names = [n.id for loop in loops for n in _names(loop.target)]
                    scope = self.seen[part].scope
                    yield "with " + ", ".join(f"{name} = {show(scope[name])}" for name in names)
                    yield from self.reasons(part)
                else:
                    yield f"{source_of(items)} is empty"
            case ast.Compare(left, operators, rights):
                operands = [o for o in (left, *rights) if o in self.seen]
                first, *rest = (ast.Name(show(self.seen[operand].value)) for operand in operands)
                yield f"{ast.unparse(ast.Compare(first, operators, [*rest]))} is {seen.value}"
                for operand in operands:
                    yield from self._where(operand, "  where ")
            case _:
                yield from self._where(node, "")

    def _where(self, node: ast.expr, lead: str) -> Iterator[str]:
        if node not in self.seen or not _names(node):
            return
        yield f"{lead}{source_of(node)} = {show(self.seen[node].value)}"
        match node:
            case ast.BinOp(left, _, right):
                yield from self._where(left, "    and ")
                yield from self._where(right, "    and ")
            case ast.Call(ast.Name("len" | "abs" | "sum" | "min" | "max" | "all" | "any"), [only]):
                if not isinstance(only, ast.GeneratorExp):
                    yield from self._where(only, "    and ")


def explain(source: str, saved: Mapping[str, Any], answer: Answer) -> list[str]:
    witness = _Witness(saved, answer)
    witness.run(source)
    assert witness.root is not None
    return list(witness.reasons(witness.root))[:MAX_LINES]


def _names(node: ast.expr) -> list[ast.Name]:
    return [part for part in ast.walk(node) if isinstance(part, ast.Name)]
