"""Mistakes in an expression that Python accepts."""

import ast
from collections.abc import Iterator
from typing import Any

from judge.evaluation import Evaluation
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, inconclusive
from judge.functions import Sources
from scenarios.expressions.pitfalls import PitfallInterpreter, is_list_of_tests
from scenarios.expressions.spelling import show, source_of
from scenarios.expressions.syntax import call_without_a_seat, parse


def decided_by_a_slip(evaluation: Evaluation, evidence: Evidence) -> Iterator[Finding]:
    def corrected(link: Evaluation, sources: Sources) -> Any:
        interpreter = PitfallInterpreter(sources.saved, sources.answer, correct_slips=True)
        return interpreter.run(link.source)

    slips = [link.slip for link in evaluation.chain if link.slip]
    if slips and evaluation.is_reversed_if(corrected, evidence):
        yield inconclusive(f"{slips[-1]}; that decides this", Cause.HARNESS)
    if is_list_of_tests(evaluation.value):
        gives = f"{evaluation.field} gives {show(evaluation.value)}"
        yield inconclusive(f"{gives}; put all() or any() around the tests", Cause.HARNESS)


def reads_nothing(evaluation: Evaluation) -> Iterator[Finding]:
    """A constant that is false is left alone: it is how a scenario fails on purpose."""
    if evaluation.value and not evaluation.reads_the_run:
        reason = "expr reads nothing from the run, so it cannot fail"
        match parse(evaluation.source):
            case ast.Constant(str()):
                reason += "; it is a quoted string, so remove the outer quotes"
        yield inconclusive(reason, Cause.HARNESS)


def _cannot_be_false(node: ast.expr) -> bool:
    match node:
        case ast.Constant(value):
            return bool(value)
        case ast.JoinedStr():
            return True
        case ast.BoolOp(ast.Or(), choices):
            return any(map(_cannot_be_false, choices))
    return False


def is_true_whatever_it_reads(evaluation: Evaluation) -> Iterator[Finding]:
    """As `hp() == 3 or 4` is, or an f-string."""
    whole = parse(evaluation.source)
    is_and = isinstance(whole, ast.BoolOp) and isinstance(whole.op, ast.And)
    for part in whole.values if isinstance(whole, ast.BoolOp) and is_and else [whole]:
        if evaluation.value and not isinstance(part, ast.Constant) and _cannot_be_false(part):
            yield inconclusive(f"`{source_of(part)}` is true whatever it reads", Cause.HARNESS)


def reads_the_wrong_seat(evaluation: Evaluation, evidence: Evidence) -> Iterator[Finding]:
    assert evidence.scenario
    for link in evaluation.chain:
        seat = evidence.scenario.all_steps[link.step].instance
        if seat and (call := call_without_a_seat(link.source)):
            yield inconclusive(
                f"step {link.step} has `instance: {seat}`, but `{source_of(call)}` reads seat 0; "
                f"an expression ignores `instance`, so give the call index={seat}",
                Cause.HARNESS,
            )
