"""Evaluate a step's expressions from its record, and keep the `saved` values."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from judge.evidence.budgets import spent_budget_for
from judge.evidence.model import Evidence
from judge.finding import Cause, Concluded, Finding, inconclusive
from judge.functions import Sources
from scenarios.expressions.errors import ExpressionError, Interruption, MissingReads
from scenarios.expressions.slips import is_list_of_tests
from scenarios.expressions.spelling import show


class Doubt(NamedTuple):
    """Another way to read the run, and the `saved` values that differ under it."""

    finding: Finding
    saved: Mapping[str, Any]


class ExpressionJudge:
    """Two things put a value in doubt: a count of lines that the game has stopped logging, and a
    slip over a value's type.

    From then on each expression is also evaluated the other way: as if more had happened, or
    overlooking types. If that changes whether it holds, it is undecided.
    """

    def __init__(self) -> None:
        # Replaced and never changed, because an expression's value or a fork may hold them.
        self.saved: Mapping[str, Any] = {}
        self._doubts: Mapping[str, Doubt] = {}  # by way: "lines" or "types"

    def fork(self) -> ExpressionJudge:
        return copy(self)

    def store(self, values: Mapping[str, Any]) -> None:
        if values:
            self.saved = {**self.saved, **values}
            self._doubts = {
                way: Doubt(finding, {name: v for name, v in saved.items() if name not in values})
                for way, (finding, saved) in self._doubts.items()
            }

    def sources(self, evidence: Evidence, index: int, field: str) -> Sources:
        record = evidence.steps[index]
        return Sources(evidence, self.saved, record.reads.get(field, {}), record.start)

    def save(self, name: str, source: str, evidence: Evidence, index: int) -> Any:
        value, others = self._values(source, evidence, index, "expr")
        self.store({name: value})
        self._doubts = {
            way: Doubt(finding, {**saved, name: others[way]})
            for way, (finding, saved) in self._doubts.items()
        }
        return value

    def test(self, source: str, evidence: Evidence, index: int, field: str = "expr") -> Any:
        """The value, for a caller that goes by whether it is true."""
        value, others = self._values(source, evidence, index, field)
        for way, other in others.items():
            if bool(value) != bool(other):
                raise Concluded(self._doubts[way].finding)
        if is_list_of_tests(value):
            reason = f"{field} gives {show(value)}; put all() or any() around the tests"
            raise Concluded(inconclusive(reason, Cause.HARNESS))
        return value

    def _doubt(self, way: str, finding: Finding) -> None:
        saved = self._doubts[way].saved if way in self._doubts else {}
        self._doubts = {**self._doubts, way: Doubt(finding, saved)}

    def _values(
        self, source: str, evidence: Evidence, index: int, field: str
    ) -> tuple[Any, dict[str, Any]]:
        """Its value, and its value under each doubt."""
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
                self._doubt("lines", inconclusive(f"{spent}, so the log cannot decide this"))
        if sources.slip:
            self._doubt("types", inconclusive(f"{sources.slip}; that decides this", Cause.HARNESS))
        others = {}
        for way, doubt in self._doubts.items():
            other = replace(
                sources,
                saved={**self.saved, **doubt.saved},
                imagined_lines=index + 1 if way == "lines" else 0,
                overlook_types=way == "types",
            )
            try:
                others[way] = other.evaluate(source)
            except MissingReads:  # it takes a path that the run never read
                others[way] = not value
            except ExpressionError, Interruption:
                others[way] = value
        return value, others
