"""How far an evaluated expression is from its opposite: 0 is there already, 1 is no nearer.

Some asserts need several changes to turn false. This tells the search that one of them helped.
"""

import ast
from collections.abc import Mapping, Sized
from statistics import fmean
from typing import Any

from controls.audit.tracing import Part

FARTHEST = 1e12


def margin(part: Part, origins: Mapping[Any, Part], wanted: bool = False) -> float:
    """`origins` has the evaluation that gave each saved value."""
    if bool(part.value) == wanted:
        return 0.0
    match part.node:
        case ast.Subscript(ast.Name("saved"), ast.Constant(name)) if name in origins:
            others = {other: origin for other, origin in origins.items() if other != name}
            return margin(origins[name], others, wanted) or 1.0
        case ast.UnaryOp(ast.Not()):
            return margin(part.parts[0], origins, not wanted)
        case ast.BoolOp(op):
            margins = [margin(operand, origins, wanted) for operand in part.parts]
            return min(margins) if isinstance(op, ast.Or) == wanted else _of_all(margins)
        case ast.IfExp():
            return margin(part.parts[-1], origins, wanted)
        case ast.Compare(_, ops):
            pairs = zip(ops, part.parts, part.parts[1:], strict=False)
            return min(_squashed(_mean_gap(*pair)) for pair in pairs)
    if part.is_call_of("all", "any") and (items := part.items):
        margins = [margin(item, origins, wanted) for item in items]
        return (min(margins) if part.is_call_of("any") == wanted else _of_all(margins)) or 1.0
    return _squashed(_size(part.value))


def _of_all(margins: list[float]) -> float:
    """Evaluation stops at the first part that is not as wanted, so the rest are unknown."""
    done = next((index for index, left in enumerate(margins) if left), 0)
    return 1 / (done + 2) + margins[done] * (1 / (done + 1) - 1 / (done + 2))


def _contenders(part: Part) -> list[Any]:
    """Each value under a `max` or a `min` may have to change."""
    if not part.is_call_of("max", "min"):
        return [part.value]
    given = part.items if len(getattr(part.node, "args", ())) == 1 else part.parts[1:]
    return [item.value for item in given] or [part.value]


def _mean_gap(op: ast.cmpop, left: Part, right: Part) -> float:
    return fmean(_gap(op, a, b) for a in _contenders(left) for b in _contenders(right))


def _squashed(gap: float) -> float:
    return (gap + 1) / (gap + 2) if 0 <= gap < FARTHEST else 1.0


def _size(value: Any) -> float:
    if isinstance(value, int | float):
        return abs(value)
    return len(value) if isinstance(value, Sized) else 1


def _gap(op: ast.cmpop, left: Any, right: Any) -> float:
    if isinstance(left, int | float) and isinstance(right, int | float):
        return min(abs(left - right), FARTHEST)
    if isinstance(op, ast.In) and isinstance(right, list | tuple):
        return right.count(left)
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return abs(len(left) - len(right)) + sum(a != b for a, b in zip(left, right, strict=False))
    return 1
