"""Prove that an assert is true whatever the run recorded. What cannot be proved is unknown."""

import ast
import operator
from typing import NamedTuple

from controls.audit.history import History
from controls.audit.terms import UNBOUNDED, Term, bounds, constant, has_star, is_boolean
from controls.audit.tracing import COMPREHENSIONS, called
from scenarios.expressions.functions import LogCount
from scenarios.expressions.syntax import parse

OPPOSITES = {
    ast.Eq: ast.NotEq,
    ast.Lt: ast.GtE,
    ast.Gt: ast.LtE,
    ast.In: ast.NotIn,
    ast.Is: ast.IsNot,
}
EQUALITIES = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
}
LONGEST_QUOTE = 80
FOR_ABSENCE = "to require that there are none, write `not any(...)`"


class Proof(NamedTuple):
    truth: bool
    why: str


def quoted(node: ast.AST) -> str:
    text = ast.unparse(node)
    return f"`{text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + '...'}`"


def _only_grew(later: Term, earlier: Term) -> bool:
    """The same count of a log's lines, made twice."""
    if not isinstance(later.node, ast.Call) or called(later.node) != LogCount.called:
        return False
    written = [*later.node.args, *(keyword.value for keyword in later.node.keywords)]
    is_fixed = all(isinstance(argument, ast.Constant) for argument in written)
    return is_fixed and later.step > earlier.step and ast.dump(later.node) == ast.dump(earlier.node)


def _compared(op: ast.cmpop, left: Term, right: Term) -> bool | None:
    if isinstance(op, ast.In | ast.NotIn):
        return isinstance(op, ast.In) if constant(left) == [""] and _is_text(right) else None
    if isinstance(op, ast.Lt | ast.LtE):
        op, left, right = (ast.Gt() if isinstance(op, ast.Lt) else ast.GtE()), right, left
    if left.is_same_as(right):
        return isinstance(op, ast.Eq | ast.GtE | ast.Is)
    (low, high), (least, most) = bounds(left), bounds(right)
    if isinstance(op, ast.Gt):
        return True if low > most else False if high <= least else None
    if isinstance(op, ast.GtE):
        return True if low >= most or _only_grew(left, right) else False if high < least else None
    is_none = constant(right) == [None] and ((low, high) != UNBOUNDED or _is_list(left))
    if is_none or low > most or high < least:
        return isinstance(op, ast.NotEq | ast.IsNot)
    if low == high == least == most and isinstance(op, ast.Eq | ast.NotEq):
        return isinstance(op, ast.Eq)
    return None


def _prove_comparison(op: ast.cmpop, left: Term, right: Term, why: str) -> Proof | None:
    if (truth := _compared(op, left, right)) is not None:
        return Proof(truth, why)
    # `test == True` and the like are as certain as the test is.
    if compare := EQUALITIES.get(type(op)):
        for test, other in (left, right), (right, left):
            if is_boolean(test) and (values := constant(other)) and (proof := prove(test)):
                return Proof(compare(proof.truth, *values), proof.why)
    return None


def _is_text(term: Term) -> bool:
    return called(term.node) in ("str", "runtime_log")


def _is_list(term: Term) -> bool:
    return isinstance(term.node, ast.ListComp) or called(term.node) in ("log_matches", "actors")


def _are_opposites(first: ast.expr, second: ast.expr) -> bool:
    match first, second:
        case _, ast.UnaryOp(ast.Not(), negated):
            return ast.dump(first) == ast.dump(negated)
        case ast.Compare(a, [op], [b]), ast.Compare(c, [other], [d]):
            same = (ast.dump(a), ast.dump(b)) == (ast.dump(c), ast.dump(d))
            return same and OPPOSITES.get(type(op)) is type(other)
    return False


def _joined(proofs: list[Proof | None], deciding: bool) -> Proof | None:
    """`or` is decided by one true part, and `and` by one false part."""
    known = [proof for proof in proofs if proof]
    if decisive := next((proof for proof in known if proof.truth is deciding), None):
        return decisive
    whys = dict.fromkeys(proof.why for proof in known)
    return Proof(not deciding, "; ".join(whys)) if len(known) == len(proofs) else None


def _is_never_empty(term: Term) -> bool:
    match term.node:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return any(not isinstance(item, ast.Starred) for item in items)
        case ast.ListComp(_, [ast.comprehension(iter=over, ifs=[])]):
            return any(constant(term.at(over)))
    return False


def _denies(call: ast.AST) -> bool:
    """`all(x != y for x in xs)` says that there is no y, which an empty list does show."""
    match call:
        case ast.Call(_, [ast.GeneratorExp(test, loops) | ast.ListComp(test, loops)]):
            match test:
                case ast.Constant(False):
                    return True
                case ast.UnaryOp(ast.Not()) | ast.Compare(ops=[ast.NotEq() | ast.NotIn(), *_]):
                    return not any(loop.ifs for loop in loops)
    return False


def _looked_at_nothing(term: Term) -> bool:
    trace = term.history.traces.get(term.step)
    return bool(trace and term.node in trace.empty_calls("all") and not _denies(term.node))


def prove(term: Term) -> Proof | None:
    node = term.node
    for value in constant(term):
        reason = "is a constant" if isinstance(node, ast.Constant) else "reads nothing from the run"
        return Proof(bool(value), f"{quoted(node)} {reason}")
    if _is_never_empty(term):
        return Proof(True, f"{quoted(node)} is never empty, so it is true whatever it holds")
    if term.empty_all_is_proof and _looked_at_nothing(term):
        return Proof(True, f"{quoted(node)} went over nothing in this run; {FOR_ABSENCE}")
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            proof = prove(term.at(operand))
            return proof and Proof(not proof.truth, proof.why)
        case ast.BoolOp(op, values):
            is_or = isinstance(op, ast.Or)
            if any(_are_opposites(first, second) for first in values for second in values):
                return Proof(is_or, f"{quoted(node)} has both a test and its opposite")
            return _joined([prove(term.at(value)) for value in values], is_or)
        case ast.IfExp(test, body, otherwise):
            branches = [prove(term.at(body)), prove(term.at(otherwise))]
            if chosen := prove(term.at(test)):
                return branches[not chosen.truth]
            return branches[0] if len({b and b.truth for b in branches}) == 1 else None
        case ast.Compare(left, ops, rights):
            sides = [term.at(side) for side in (left, *rights)]
            why = f"{quoted(node)} is the same whatever is read"
            links = zip(ops, sides, sides[1:], strict=False)
            return _joined([_prove_comparison(*link, why) for link in links], False)
        case ast.Call(ast.Name("bool"), [operand], []):
            return prove(term.at(operand))
        case ast.Call(ast.Name("all" | "any" as name), [given], []):
            over = term.at(given)
            if isinstance(over.node, ast.List | ast.Tuple) and not has_star(over.node):
                return _joined([prove(over.at(item)) for item in over.node.elts], name == "any")
            if isinstance(over.node, COMPREHENSIONS):
                proof = prove(over.at(over.node.elt))
                return proof if proof and proof.truth is (name == "all") else None
    return None


def why_always_true(history: History, index: int, *, empty_all_is_proof: bool) -> str | None:
    root = parse(history.asserts[index].expr)
    proof = prove(Term(root, index, history, empty_all_is_proof).at(root))
    return proof.why if proof and proof.truth else None
