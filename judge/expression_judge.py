"""Evaluate a step's expressions from its record, and keep the `saved` values."""

from collections.abc import Iterable, Mapping
from typing import Any

from judge.doubts import doubts_about_a_condition, doubts_about_an_assert
from judge.doubts.earlier_lines import warnings_of_earlier_lines
from judge.doubts.ledgers import decided_by_a_ledger
from judge.evaluation import Evaluation, evaluate, sources_of, unknown_lines_in
from judge.evidence.model import Evidence
from judge.finding import Cause, Concluded, Finding, inconclusive
from judge.functions import Sources
from scenarios.expressions.errors import ExpressionError, MissingReads
from scenarios.format.steps.control import Assert, WaitUntil


class ExpressionJudge:
    """Each method concludes inconclusive if the expression has no value that can be trusted."""

    def __init__(self) -> None:
        # Replaced and never changed, because an expression's value may hold it.
        self.saved: Mapping[str, Any] = {}
        self._saves: dict[str, Evaluation] = {}
        self._unmet_ledgers: dict[str, Finding] = {}
        self._warnings: tuple[str, ...] = ()

    def store(self, values: Mapping[str, Any]) -> None:
        if values:
            self.saved = {**self.saved, **values}
        for name in values:
            self._saves.pop(name, None)
            self._unmet_ledgers.pop(name, None)

    def store_ledger(self, name: str, ledger: Mapping[str, Any], finding: Finding) -> None:
        self.store({name: ledger})
        if not finding.holds:
            self._unmet_ledgers[name] = finding

    def sources(self, evidence: Evidence, index: int, field: str) -> Sources:
        return sources_of(evidence, index, field, self.saved)

    def evaluate(self, source: str, evidence: Evidence, index: int, field: str) -> Evaluation:
        sources = self.sources(evidence, index, field)
        try:
            evaluation = evaluate(source, index, field, sources, self._saves)
            bool(evaluation.value)  # an uncalled function is neither true nor false
        except MissingReads as missing:
            raise Concluded(inconclusive(f"the run did not record {missing} here")) from None
        except ExpressionError as error:
            told = "; ".join([str(error), *(line.message for line in unknown_lines_in(sources))])
            raise Concluded(inconclusive(f"error in {field}: {told}", Cause.HARNESS)) from None
        self._warnings += tuple(line.message for line in evaluation.unknown_lines)
        return evaluation

    def take_warnings(self) -> tuple[str, ...]:
        """About what has been evaluated since they were last taken."""
        taken, self._warnings = self._warnings, ()
        return taken

    def save(self, name: str, source: str, evidence: Evidence, index: int) -> Any:
        evaluation = self.evaluate(source, evidence, index, "expr")
        self.store({name: evaluation.value})
        self._saves[name] = evaluation
        return evaluation.value

    def test(self, source: str, evidence: Evidence, index: int, field: str) -> Any:
        """The value of a condition that steers the run, such as `skipIf`."""
        evaluation = self.evaluate(source, evidence, index, field)
        _conclude_on(doubts_about_a_condition(evaluation, evidence))
        return evaluation.value

    def assertion(self, step: Assert | WaitUntil, evidence: Evidence, index: int) -> Any:
        """The value of a condition that judges the mod."""
        evaluation = self.evaluate(step.expr, evidence, index, "expr")
        self._warnings += tuple(warnings_of_earlier_lines(evaluation, evidence))
        _conclude_on(doubts_about_an_assert(step, evaluation, evidence))
        _conclude_on(decided_by_a_ledger(step.message, evaluation, evidence, self._unmet_ledgers))
        return evaluation.value


def _conclude_on(doubts: Iterable[Finding]) -> None:
    for doubt in doubts:
        raise Concluded(doubt)
