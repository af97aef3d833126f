"""`all()` of no items is true, though nothing was looked at."""

import ast
from collections.abc import Iterator
from typing import Any

from judge.evaluation import Evaluation
from judge.evidence.model import Evidence
from judge.finding import Finding, inconclusive
from judge.functions import Sources
from scenarios.expressions.functions import LogMatches, RuntimeLog
from scenarios.expressions.pitfalls import PitfallInterpreter
from scenarios.expressions.spelling import source_of
from scenarios.expressions.syntax import parse

# Where lists of events come from. That there was no event is a finding, unlike no actor.
EVENT_FUNCTIONS = (LogMatches.called, RuntimeLog.called)
EVENT_KEYS = ("diffs", "desync", "relayDesync", "problems", "warnings", "exceptions", "crashes")


def rests_on_an_empty_all(evaluation: Evaluation, evidence: Evidence) -> Iterator[Finding]:
    empty = {
        link: [call for call in link.empty_calls if _needs_items(call, link)]
        for link in evaluation.chain
    }

    def false_if_empty(link: Evaluation, sources: Sources) -> Any:
        calls = set(map(ast.unparse, empty[link]))
        interpreter = PitfallInterpreter(sources.saved, sources.answer, false_if_empty=calls)
        return interpreter.run(link.source)

    calls = [call for found in empty.values() for call in found]
    if calls and evaluation.is_reversed_if(false_if_empty, evidence):
        yield inconclusive(
            f"`{source_of(calls[-1])}` had no items, so it looked at nothing; to require that "
            "there are none write `not any(...)`, and to allow it set `mayBeEmpty: true`"
        )


def _needs_items(call: ast.Call, link: Evaluation) -> bool:
    if ast.unparse(call.func) == "any":
        return False
    match call.args[0]:
        case ast.GeneratorExp(test, loops) | ast.ListComp(test, loops):
            if _denies(test) and not any(loop.ifs for loop in loops):
                return False
            return not any(_lists_events(loop.iter, link) for loop in loops)
    return not _lists_events(call.args[0], link)


def _denies(test: ast.expr) -> bool:
    """`all(x != y for x in xs)` says that there is no y, which an empty list does show."""
    match test:
        case ast.BoolOp(operator, parts):
            return (all if isinstance(operator, ast.And) else any)(map(_denies, parts))
        case ast.Constant(False) | ast.UnaryOp(ast.Not()):
            return True
        case ast.Compare(ops=[ast.NotEq() | ast.NotIn()]):
            return True
    return False


def _lists_events(items: ast.expr, link: Evaluation) -> bool:
    """Whether they come from log lines or differences, through variables and `saved` too."""
    seen, waiting = set(), [(items, link)]
    while waiting:
        if (found := waiting.pop()) in seen:
            continue
        seen.add(found)
        for node in ast.walk(found[0]):
            match node:
                case ast.Name(name) if name in EVENT_FUNCTIONS:
                    return True
                case ast.Constant(key) if key in EVENT_KEYS:
                    return True
            waiting += _origins(node, found[1])
    return False


def _origins(node: ast.AST, link: Evaluation) -> Iterator[tuple[ast.expr, Evaluation]]:
    """The expressions that a saved entry or a variable may have its value from."""
    match node:
        case ast.Subscript(ast.Name("saved"), key) | ast.Call(
            ast.Attribute(ast.Name("saved")), [key, *_]
        ):
            for name, save in link.saves.items():
                if not isinstance(key, ast.Constant) or key.value == name:
                    yield parse(save.source), save
        case ast.Name(name):
            for part in ast.walk(parse(link.source)):
                yield from ((value, link) for value in _values_given(part, name))


def _values_given(node: ast.AST, name: str) -> list[ast.expr]:
    """What a loop, a `:=` or the call of a lambda gives to that variable."""
    match node:
        case ast.comprehension(target, value) | ast.NamedExpr(target, value):
            names = (part.id for part in ast.walk(target) if isinstance(part, ast.Name))
            return [value] if name in names else []
        case ast.Call(ast.Lambda(parameters), values):
            return [v for p, v in zip(parameters.args, values, strict=False) if p.arg == name]
    return []
