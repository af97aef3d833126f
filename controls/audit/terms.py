"""A part of an expression, and what is known of its value without reading the run."""

import ast
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

from controls.audit.history import History
from controls.audit.tracing import called
from scenarios.expressions.errors import ExpressionError, Interruption
from scenarios.expressions.functions import Dist, LogCount, Peek, PeekAt
from scenarios.expressions.library import BUILTINS
from scenarios.expressions.syntax import parse
from scenarios.format.steps.control import Save

UNBOUNDED = (-inf, inf)
NEVER_NEGATIVE = ("len", "abs", LogCount.called, Dist.called)
UNSIGNED = {"u8": 2**8 - 1, "u16": 2**16 - 1, "u32": 2**32 - 1}


class Term(NamedTuple):
    """A part of one step's expression."""

    node: ast.AST
    step: int
    history: History
    empty_all_is_proof: bool  # an `all` that had no items in this run counts as always true

    def at(self, node: ast.AST) -> Term:
        """A saved value stands for the expression that saved it."""
        match node:
            case ast.Subscript(ast.Name("saved"), ast.Constant(name)):
                index = self.history.producer(name, self.step)
                if index is not None and isinstance(step := self.history.steps[index], Save):
                    return self._replace(step=index).at(parse(step.expr))
            case ast.Subscript(whole, ast.Constant(key)):
                owner = self.at(whole)
                if entry := _written_entry(owner.node, key):
                    return owner.at(entry)
        return self._replace(node=node)

    def is_same_as(self, other: Term) -> bool:
        return self.step == other.step and ast.dump(self.node) == ast.dump(other.node)


def _written_entry(node: ast.AST, key: Any) -> ast.AST | None:
    if isinstance(node, ast.Dict) and all(isinstance(k, ast.Constant) for k in node.keys):
        keys = (getattr(written, "value", None) for written in node.keys)
        return dict(zip(keys, node.values, strict=True)).get(key)
    if isinstance(node, ast.List | ast.Tuple) and not has_star(node):
        return dict(enumerate(node.elts)).get(key)
    return None


def has_star(node: ast.List | ast.Tuple | ast.Set) -> bool:
    return any(isinstance(item, ast.Starred) for item in node.elts)


def _reads_nothing(term: Term, node: ast.AST, bound: set[str]) -> bool:
    match node:
        case ast.Subscript(ast.Name("saved"), ast.Constant()):
            origin = term.at(node)
            return origin.node is not node and bool(constant(origin))
        case ast.Name(name):
            return name in bound
    return all(_reads_nothing(term, part, bound) for part in ast.iter_child_nodes(node))


def _bound_in(node: ast.AST) -> set[str]:
    parts = list(ast.walk(node))
    stored = {n.id for n in parts if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {n.arg for n in parts if isinstance(n, ast.arg)}


def constant(term: Term) -> list[Any]:
    """Its value, in a list, if it depends on nothing that the run recorded."""
    history = term.history
    shadowed = _bound_in(parse(getattr(history.steps[term.step], "expr", "")))
    known = ({*BUILTINS, Dist.called} - shadowed) | _bound_in(term.node)
    if _reads_nothing(term, term.node, known):
        sources = history.before[term.step].expressions.sources(history.evidence, term.step, "expr")
        with suppress(ExpressionError, Interruption):
            return [sources.evaluate(f"({ast.unparse(term.node)})")]
    return []


def is_boolean(term: Term) -> bool:
    match term.node:
        case ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Constant(bool()):
            return True
        case ast.BoolOp(_, values):
            return all(is_boolean(term.at(value)) for value in values)
    return called(term.node) in ("all", "any", "bool")


def bounds(term: Term) -> tuple[float, float]:
    for value in constant(term):
        return (value, value) if isinstance(value, int | float) else UNBOUNDED
    if is_boolean(term):
        return 0, 1
    match term.node:
        case ast.BinOp(left, ast.Sub(), right) if term.at(left).is_same_as(term.at(right)):
            return 0, 0
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            (low, high), (least, most) = bounds(term.at(left)), bounds(term.at(right))
            if isinstance(op, ast.Sub):
                least, most = -most, -least
            return low + least, high + most
        case ast.Call(ast.Name("sum"), [ast.GeneratorExp(item) | ast.ListComp(item)], []):
            return (0, inf) if bounds(term.at(item))[0] >= 0 else UNBOUNDED
        case ast.Call(ast.Name(Peek.called | PeekAt.called), [_, ast.Constant(str(kind)), *_]):
            return (0, UNSIGNED[kind]) if kind in UNSIGNED else UNBOUNDED
        case ast.Call(ast.Attribute(attr="count")):
            return 0, inf
    return (0, inf) if called(term.node) in NEVER_NEGATIVE else UNBOUNDED
