"""Evaluate a step's expressions from its record, and keep the `saved` values."""

from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any

from judge.evidence.budgets import spent_budget_for
from judge.evidence.model import Evidence
from judge.finding import Cause, Concluded, Finding, inconclusive
from judge.functions import Sources
from scenarios.expressions.errors import ExpressionError, Interruption, MissingReads
from scenarios.expressions.slips import is_list_of_tests
from scenarios.expressions.spelling import show


class ExpressionJudge:
    """Two things put a value in doubt: a count of lines that the game has stopped logging, and a
    comparison of values that differ only in type.

    From then on each expression is also evaluated the other way: as if more had happened, and
    overlooking types. If that changes whether it holds, it is undecided.
    """

    def __init__(self) -> None:
        # Replaced and never changed, because an expression's value may hold it.
        self.saved: Mapping[str, Any] = {}
        self._saved_otherwise: dict[str, Any] = {}
        self._doubt: Finding | None = None

    def fork(self) -> "ExpressionJudge":
        fork = copy(self)
        fork._saved_otherwise = dict(self._saved_otherwise)
        return fork

    def store(self, values: Mapping[str, Any]) -> None:
        if values:
            self.saved = {**self.saved, **values}
        for name in values:
            self._saved_otherwise.pop(name, None)

    def sources(self, evidence: Evidence, index: int, field: str) -> Sources:
        record = evidence.steps[index]
        return Sources(evidence, self.saved, record.reads.get(field, {}), record.start)

    def save(self, name: str, source: str, evidence: Evidence, index: int) -> Any:
        value, other = self._both_values(source, evidence, index, "expr")
        self.store({name: value})
        if other is not value:
            self._saved_otherwise[name] = other
        return value

    def test(self, source: str, evidence: Evidence, index: int, field: str = "expr") -> Any:
        """The value, for a caller that goes by whether it is true."""
        value, other = self._both_values(source, evidence, index, field)
        if self._doubt and bool(value) != bool(other):
            raise Concluded(self._doubt)
        if is_list_of_tests(value):
            reason = f"{field} gives {show(value)}; put all() or any() around the tests"
            raise Concluded(inconclusive(reason, Cause.HARNESS))
        return value

    def _both_values(
        self, source: str, evidence: Evidence, index: int, field: str
    ) -> tuple[Any, Any]:
        sources = self.sources(evidence, index, field)
        try:
            value = sources.evaluate(source)
            bool(value)
        except MissingReads as missing:
            raise Concluded(inconclusive(f"the run did not record {missing} here")) from None
        except ExpressionError as error:
            raise Concluded(inconclusive(f"error in {field}: {error}", Cause.HARNESS)) from None
        for log, pattern in set(sources.searches):
            if budget := spent_budget_for(log, pattern):
                head = budget.heads[0].strip()
                spent = f"{log.name} had used up its {budget.limit} `{head}` lines"
                self._doubt = inconclusive(f"{spent}, so the log cannot decide this")
        if sources.slip:
            reason = f"{sources.slip}, and that decides this; convert one of them"
            self._doubt = inconclusive(reason, Cause.HARNESS)
        if self._doubt:
            saved = {**self.saved, **self._saved_otherwise}
            other = replace(sources, saved=saved, imagined_lines=index + 1, overlook_types=True)
            with suppress(ExpressionError, Interruption):
                return value, other.evaluate(source)
        return value, value
