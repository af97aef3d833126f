"""How far an evaluated expression is from its opposite: 0 is there already, 1 is no nearer.

Some asserts need several changes to turn false. This tells the search that one of them helped.
"""

import ast
from collections.abc import Sized
from typing import Any

from controls.audit.tracing import Part


def margin(part: Part, wanted: bool = False) -> float:
    if bool(part.value) == wanted:
        return 0.0
    match part.node:
        case ast.UnaryOp(ast.Not()):
            return margin(part.parts[0], not wanted)
        case ast.BoolOp(op):
            return _of_many(part.parts, wanted, one_is_enough=isinstance(op, ast.Or) == wanted)
        case ast.IfExp():
            return margin(part.parts[-1], wanted)
        case ast.Compare(_, ops):
            pairs = zip(ops, part.parts, part.parts[1:], strict=False)
            return min(_squashed(_gap(op, a.value, b.value)) for op, a, b in pairs)
    if part.is_call_of("all", "any") and (items := part.items):
        return _of_many(items, wanted, one_is_enough=part.is_call_of("any") == wanted)
    return _squashed(_size(part.value))


def _of_many(parts: list[Part], wanted: bool, *, one_is_enough: bool) -> float:
    margins = [margin(part, wanted) for part in parts]
    if one_is_enough:
        return min(margins)
    # Evaluation stops at the first that is not as wanted, so only those before it are known.
    done = next(index for index, left in enumerate(margins) if left)
    return 1 / (done + 2) + margins[done] * (1 / (done + 1) - 1 / (done + 2))


def _squashed(gap: float) -> float:
    return (gap + 1) / (gap + 2) if 0 <= gap < 1e12 else 1.0


def _size(value: Any) -> float:
    if isinstance(value, int | float):
        return abs(value)
    return len(value) if isinstance(value, Sized) else 1


def _gap(op: ast.cmpop, left: Any, right: Any) -> float:
    if isinstance(left, int | float) and isinstance(right, int | float):
        return abs(left - right)
    if isinstance(op, ast.In) and isinstance(right, list | tuple):
        return right.count(left)
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return abs(len(left) - len(right)) + sum(a != b for a, b in zip(left, right, strict=False))
    return 1
