"""Evaluate a step's expressions from its record, and keep the `saved` values."""

from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any

from judge.evidence.budgets import spent_budget_for
from judge.evidence.model import Evidence
from judge.finding import Cause, Concluded, inconclusive
from judge.functions import Sources
from scenarios.expressions.errors import ExpressionError, Interruption, MissingReads


class ExpressionJudge:
    """Once a game has stopped logging a kind of line, a count of them is only a lower bound.

    So from then on each expression is also evaluated as if more had happened. If that changes
    whether it holds, the log cannot decide it.
    """

    def __init__(self) -> None:
        # Replaced and never changed, because an expression's value may hold it.
        self.saved: Mapping[str, Any] = {}
        self._saved_if_more_happened: dict[str, Any] = {}
        self._spent = ""

    def fork(self) -> "ExpressionJudge":
        fork = copy(self)
        fork._saved_if_more_happened = dict(self._saved_if_more_happened)
        return fork

    def store(self, values: Mapping[str, Any]) -> None:
        if values:
            self.saved = {**self.saved, **values}
        for name in values:
            self._saved_if_more_happened.pop(name, None)

    def sources(self, evidence: Evidence, index: int, field: str) -> Sources:
        record = evidence.steps[index]
        return Sources(evidence, self.saved, record.reads.get(field, {}), record.start)

    def save(self, name: str, source: str, evidence: Evidence, index: int) -> Any:
        value, other = self._both_values(source, evidence, index, "expr")
        self.store({name: value})
        if other is not value:
            self._saved_if_more_happened[name] = other
        return value

    def test(self, source: str, evidence: Evidence, index: int, field: str = "expr") -> Any:
        """The value, for a caller that goes by whether it is true."""
        value, other = self._both_values(source, evidence, index, field)
        if bool(value) != bool(other):
            raise Concluded(inconclusive(f"{self._spent}, so the log cannot decide this"))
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
                self._spent = f"{log.name} had used up its {budget.limit} `{head}` lines"
        if self._spent:
            saved = {**self.saved, **self._saved_if_more_happened}
            with suppress(ExpressionError, Interruption):
                other = replace(sources, saved=saved, imagined_lines=index + 1).evaluate(source)
                return value, other
        return value, value
