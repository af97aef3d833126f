"""Go through a scenario's steps in order, judging each from its record."""

from ast import literal_eval
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from judge.blame import Blame
from judge.derivation import Derived, RecordedStep, derive
from judge.evidence.journal import MALFORMED
from judge.evidence.model import Evidence
from judge.evidence.records import StepRecord
from judge.expression_judge import ExpressionJudge
from judge.finding import Cause, Concluded, Finding, harness_error, inconclusive, skipped
from judge.partial_runs import allowing_for_earlier_lines
from judge.status import Status
from scenarios.format.scenario import Scenario
from scenarios.format.step import Check, Step


class StepVerdict(NamedTuple):
    number: int
    step: Step
    record: StepRecord
    finding: Finding
    result: Mapping[str, Any]
    saved: Mapping[str, Any]  # as a check found it; empty for other steps


class Replay:
    def __init__(self, scenario: Scenario) -> None:
        self.steps = scenario.all_steps
        self.expressions = ExpressionJudge()
        self.verdicts: list[StepVerdict] = []
        self._first_cleanup = len(scenario.steps)
        self._in_segment = self._halted = False
        self._blame = Blame()
        self._unmet: list[Check] = []

    def recall(self, evidence: Evidence) -> None:
        """Take up what was saved before a partial run. Its earlier steps are not judged again."""
        if not (part := evidence.header.partial):
            return
        for index, step in enumerate(self.steps[: part.first]):
            self._in_segment |= step.opens_segment is not None
            if index in evidence.steps and (not step.judges or any(step.stored_names())):
                self._derive(step, RecordedStep(evidence, index, self.expressions))
        self.expressions.take_warnings()
        for name, literal in part.saved.items():
            with suppress(SyntaxError, *MALFORMED):  # the step that needs it says so
                self.expressions.store({name: literal_eval(literal)})

    def is_due(self, index: int) -> bool:
        """Whether the step should run, given how the earlier ones went."""
        resumes = self._in_segment and self.steps[index].opens_segment is not None
        return not self._halted or resumes or index >= self._first_cleanup

    def judge(self, evidence: Evidence, index: int) -> StepVerdict:
        step, record = self.steps[index], evidence.steps[index]
        if step.opens_segment:
            self._in_segment, self._halted = True, False
        recorded = RecordedStep(evidence, index, self.expressions)
        finding, result = self._derive(step, recorded)
        warnings = self.expressions.take_warnings()
        finding = finding.with_warnings(*(w for w in warnings if w not in finding.message))
        finding = allowing_for_earlier_lines(finding, evidence)
        finding = self._blame.apportion(finding, step, recorded)
        if isinstance(step, Check):
            finding = self._given_preconditions(step, finding)
        elif not finding.holds:
            self._halted = True
        saved = dict(self.expressions.saved) if isinstance(step, Check) else {}
        self.verdicts.append(StepVerdict(index, step, record, finding, result, saved))
        return self.verdicts[-1]

    def _given_preconditions(self, check: Check, finding: Finding) -> Finding:
        """A precondition that names a window governs only the checks on that window."""
        for unmet in self._unmet:
            if unmet.named_window in (None, check.named_window):
                why = f"its precondition {unmet.called} did not hold"
                return (
                    finding
                    if finding.status is Status.SKIPPED
                    else finding.excused(Cause.SETUP, why)
                )
        if check.setup and not finding.holds:
            self._unmet.append(check)
        return finding

    def _derive(self, step: Step, recorded: RecordedStep) -> Derived:
        record = recorded.record
        if record.end is None:
            return Derived(inconclusive("the record ends during this step"), {})
        self.expressions.store(record.stored)
        if record.problem:
            return Derived(record.problem, record.result)
        try:
            skips = step.skip_if is not None and self.expressions.test(
                step.skip_if, recorded.evidence, recorded.number, "skipIf"
            )
            if not step.derives and bool(skips) != record.skipped:
                raise Concluded(inconclusive("skipIf no longer gives what it gave in the run"))
            if skips:
                return Derived(skipped(), {})
            return derive(step, recorded)
        except Concluded as conclusion:
            return Derived(conclusion.finding, record.result)
        except Exception as error:
            message = f"its record cannot be judged: {type(error).__name__}: {error}"
            return Derived(harness_error(message, error), {})
