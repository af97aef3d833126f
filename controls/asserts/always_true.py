"""Prove from its text that an assert is true whatever the run recorded."""

import ast
from contextlib import suppress
from math import inf
from typing import NamedTuple

from judge.evaluation import Evaluation
from scenarios.expressions.functions import Dist, LogCount, Peek, PeekAt
from scenarios.expressions.spelling import source_of
from scenarios.expressions.syntax import parse

NEVER_NEGATIVE = ("len", "abs", LogCount.called, Dist.called)
UNSIGNED = {"u8": 2**8 - 1, "u16": 2**16 - 1, "u32": 2**32 - 1}
OPPOSITES = {ast.Eq: ast.NotEq, ast.Lt: ast.GtE, ast.Gt: ast.LtE, ast.In: ast.NotIn}


class Proof(NamedTuple):
    truth: bool
    why: str


class Term(NamedTuple):
    """A part of an assert, or of a `save` that it draws on."""

    node: ast.expr
    link: Evaluation

    def part(self, node: ast.expr) -> Term:
        """A saved value stands for the expression that saved it."""
        match node:
            case ast.Subscript(ast.Name("saved"), ast.Constant(name)) if name in self.link.saves:
                save = self.link.saves[str(name)]
                return Term(node, save).part(parse(save.source))
            case ast.Subscript(whole, ast.Constant() as key):
                owner = self.part(whole)
                if isinstance(owner.node, ast.Dict):
                    for written, value in zip(owner.node.keys, owner.node.values, strict=True):
                        if written and ast.compare(written, key):
                            return owner.part(value)
        return Term(node, self.link)

    def is_same_as(self, other: Term) -> bool:
        return self.link is other.link and ast.compare(self.node, other.node)


def why_always_true(evaluation: Evaluation) -> str | None:
    root = parse(evaluation.source)
    proof = _prove(Term(root, evaluation).part(root))
    return proof.why if proof and proof.truth else None


def _prove(term: Term) -> Proof | None:
    """None if its truth may depend on the run."""
    quoted = f"`{source_of(term.node)}`"
    match term.node:
        case ast.Constant(value):
            return Proof(bool(value), f"{quoted} is a constant")
        case node if _is_never_empty(node):
            return Proof(True, f"{quoted} is never empty, so it is true whatever it holds")
        case ast.UnaryOp(ast.Not(), operand):
            proof = _prove(term.part(operand))
            return proof and Proof(not proof.truth, proof.why)
        case ast.BoolOp(operator, parts):
            is_or = isinstance(operator, ast.Or)
            if any(_are_opposites(first, second) for first in parts for second in parts):
                return Proof(is_or, f"{quoted} has both a test and its opposite")
            return _joined([_prove(term.part(part)) for part in parts], is_or)
        case ast.Compare(left, [ast.Eq() | ast.Is()], [ast.Constant(True)]) if proof := _prove(
            term.part(left)
        ):
            return proof
        case ast.Compare(left, operators, rights):
            sides = [term.part(side) for side in (left, *rights)]
            if all(map(_always_holds, operators, sides, sides[1:], strict=False)):
                return Proof(True, f"{quoted} is the same whatever is read")
        case ast.Call(ast.Name("all"), [ast.GeneratorExp(test) | ast.ListComp(test)]):
            proof = _prove(term.part(test))
            return proof if proof and proof.truth else None
    return None


def _joined(proofs: list[Proof | None], is_or: bool) -> Proof | None:
    """`or` is decided by one true part, and `and` by one false part."""
    known = [proof for proof in proofs if proof]
    if deciding := next((proof for proof in known if proof.truth is is_or), None):
        return deciding
    whys = dict.fromkeys(proof.why for proof in known)
    return Proof(not is_or, "; ".join(whys)) if len(known) == len(proofs) else None


def _is_never_empty(node: ast.expr) -> bool:
    match node:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return any(not isinstance(item, ast.Starred) for item in items)
        case ast.ListComp(_, [ast.comprehension(iter=items, ifs=[])]):
            return _is_never_empty(items)
    return False


def _are_opposites(first: ast.expr, second: ast.expr) -> bool:
    match first, second:
        case _, ast.UnaryOp(ast.Not(), negated):
            return ast.compare(first, negated)
        case ast.Compare(a, [one], [b]), ast.Compare(c, [other], [d]):
            same_sides = ast.compare(a, c) and ast.compare(b, d)
            return same_sides and OPPOSITES.get(type(one)) is type(other)
    return False


def _always_holds(operator: ast.cmpop, left: Term, right: Term) -> bool:
    (low, high), (least, most) = _bounds(left), _bounds(right)
    match operator:
        case ast.Lt() | ast.LtE():
            return _always_holds(
                ast.Gt() if isinstance(operator, ast.Lt) else ast.GtE(), right, left
            )
        case ast.Gt():
            return low > most
        case ast.GtE():
            return low >= most or left.is_same_as(right) or _is_a_later_count(left, right)
        case ast.Eq():
            return low == high == least == most or left.is_same_as(right)
        case ast.NotEq():
            return low > most or high < least
        case ast.IsNot():
            is_never_none = _called(left.node) in (*NEVER_NEGATIVE, "all", "any", "log_matches")
            return is_never_none and ast.compare(right.node, ast.Constant(None))
    return False


def _is_a_later_count(later: Term, earlier: Term) -> bool:
    """The same `log_count`, made again. A log only grows."""
    names = [node.id for node in ast.walk(later.node) if isinstance(node, ast.Name)]
    is_fixed = names == [LogCount.called] == [_called(later.node)]
    return (
        is_fixed and later.link.step > earlier.link.step and ast.compare(later.node, earlier.node)
    )


def _called(node: ast.expr) -> str | None:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


def _bounds(term: Term) -> tuple[float, float]:
    with suppress(ValueError, TypeError):
        if isinstance(value := ast.literal_eval(term.node), int | float):
            return value, value
    match term.node:
        case ast.BinOp(left, ast.Sub(), right):
            if term.part(left).is_same_as(term.part(right)):
                return 0, 0
            if _is_a_later_count(term.part(left), term.part(right)):
                return 0, inf
        case ast.BinOp(left, ast.Add(), right):
            (low, high), (least, most) = _bounds(term.part(left)), _bounds(term.part(right))
            return low + least, high + most
        case ast.Call(ast.Name(Peek.called | PeekAt.called), [_, ast.Constant(str(kind)), *_]):
            return (0, UNSIGNED[kind]) if kind in UNSIGNED else (-inf, inf)
    return 0 if _called(term.node) in NEVER_NEGATIVE else -inf, inf
