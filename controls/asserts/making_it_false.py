"""Change the recorded values that an assert depends on, until it is false.

`a or b` needs two changes. So a change is kept, and built on, when it takes the evaluation to a
part or a value that it had not reached before.
"""

import ast
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice, zip_longest
from typing import Any, NamedTuple

from controls.asserts.other_values import EVERY, Path, places_in, with_value_at
from controls.asserts.with_other_values import AssertAttempt, AssertInput, Values
from judge.evaluation import Evaluation
from judge.evidence.model import Evidence
from judge.finding import Concluded
from judge.status import Status
from scenarios.expressions import functions
from scenarios.expressions.errors import ExpressionError
from scenarios.expressions.syntax import parse

MOST_TRIES = 1000
MOST_TRIES_FOR_ONE_CHANGE = 400


class Change(NamedTuple):
    inputs: list[AssertInput]
    path: Path
    new: Any

    def __str__(self) -> str:
        keys = "".join("[*]" if key == EVERY else f"[{key!r}]" for key in self.path)
        names = " and ".join(f"{source.name:.70}{keys}" for source in self.inputs)
        step = f"step {self.inputs[0].step}: " * bool(self.inputs[0].step)
        return f"{step}{names} becomes {self.new!r:.40}"

    def applied_to(self, values: Values) -> Values:
        changed = {one: with_value_at(values[one], self.path, self.new) for one in self.inputs}
        return {**values, **changed}


def _changes_at(
    attempt: AssertAttempt, inputs: list[AssertInput], path: Path, old: Any
) -> Iterator[Change]:
    if not path and (match := attempt.new_matches.get(inputs[0])) is not None:
        yield Change(inputs, path, [*old, match])
    for new in attempt.hints.other_values(old):
        # A whole read always has its own kind of value, and a count is never negative.
        is_count = inputs[0].kind == functions.LogCount.called
        if path or (isinstance(new, type(old)) and not (is_count and new < 0)):
            yield Change(inputs, path, new)


def _changes(attempt: AssertAttempt) -> Iterator[Change]:
    """The changes to try, in order: first the places that the assert names."""
    used = sorted((one for one in attempt.reached if isinstance(one, AssertInput)), reverse=True)
    earliest = {one.name: attempt.values[one] for one in used}
    for one in used:
        if attempt.values[one] != earliest[one.name]:  # as if nothing had happened in between
            yield Change([one], (), earliest[one.name])
    alike = [list(group) for _, group in groupby(used, lambda one: (one.step, one.kind))]
    ranks: dict[int, list[Iterator[Change]]] = {}
    for inputs in (*([one] for one in used), *(group for group in alike if len(group) > 1)):
        for path, old in places_in(attempt.values[inputs[0]]):
            unnamed = sum(isinstance(key, str) and key not in attempt.hints.keys for key in path)
            one_of_many = isinstance(old, dict) or any(isinstance(key, int) for key in path[:-1])
            changes = _changes_at(attempt, inputs, path, old)
            ranks.setdefault(2 * unnamed + one_of_many, []).append(changes)
    for rank in sorted(ranks):
        for turn in zip_longest(*ranks[rank]):
            yield from filter(None, turn)


def changes_that_make_it_false(evaluation: Evaluation, evidence: Evidence) -> list[str]:
    """A description of each change that it took. Empty if none were found."""
    recorded = AssertAttempt({})
    evaluation.value_if(recorded.evaluate, evidence)
    reached, tries = set(recorded.reached), iter(range(MOST_TRIES))

    def building_on(start: AssertAttempt) -> list[str]:
        changes = islice(_changes(start), MOST_TRIES_FOR_ONE_CHANGE)
        for change, _ in zip(changes, tries, strict=False):
            attempt = AssertAttempt(change.applied_to(start.values))
            with suppress(ExpressionError, Concluded):
                if _is_false(evaluation, attempt, evidence):
                    return [str(change)]
                if not attempt.reached <= reached:
                    reached.update(attempt.reached)
                    if more := building_on(attempt):
                        return [str(change), *more]
        return []

    return building_on(recorded)


def _is_false(evaluation: Evaluation, attempt: AssertAttempt, evidence: Evidence) -> bool:
    try:
        return not evaluation.value_if(attempt.evaluate, evidence)
    except Concluded as ended:
        # `actor('X')` is never false: it fails its step if there is no such actor.
        comparisons = (n for n in ast.walk(parse(evaluation.source)) if isinstance(n, ast.cmpop))
        only_asks = all(isinstance(comparison, ast.IsNot) for comparison in comparisons)
        if only_asks and ended.finding.status is Status.FAIL:
            return True
        raise
