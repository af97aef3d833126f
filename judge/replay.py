"""Go through a scenario's steps in order, judging each from its record."""

from collections.abc import Mapping
from copy import copy
from typing import Any, NamedTuple, Self

from judge.blame import apportion, recorded_derailment, seats_on_team_zero
from judge.derivation import Case, Derived, derive
from judge.evidence.model import Evidence, seat_name
from judge.evidence.records import StepRecord
from judge.expression_judge import ExpressionJudge
from judge.finding import Cause, Concluded, Finding, Status, harness_error, inconclusive, skipped
from scenarios.format.scenario import Scenario
from scenarios.format.step import Check, Step
from scenarios.format.steps.control import Assert, Checkpoint


class StepVerdict(NamedTuple):
    number: int
    step: Step
    record: StepRecord
    finding: Finding
    result: Mapping[str, Any]


class Replay:
    def __init__(self, scenario: Scenario) -> None:
        self.steps = scenario.all_steps
        self.expressions = ExpressionJudge()
        self.verdicts: list[StepVerdict] = []
        self._first_cleanup = len(scenario.steps)
        self._in_segment = self._halted = False
        self._derailment: str | None = None
        self._unmet: list[Check] = []

    def fork(self) -> Self:
        """A copy that can go on from here with other evidence."""
        fork = copy(self)
        fork.expressions = self.expressions.fork()
        fork.verdicts, fork._unmet = list(self.verdicts), list(self._unmet)
        return fork

    def is_due(self, index: int) -> bool:
        """Whether the step should run, given how the earlier ones went."""
        resumes = self._in_segment and isinstance(self.steps[index], Checkpoint)
        return not self._halted or resumes or index >= self._first_cleanup

    def judge(self, evidence: Evidence, index: int) -> StepVerdict:
        step, record = self.steps[index], evidence.steps[index]
        if isinstance(step, Checkpoint):
            self._in_segment, self._halted = True, False
        finding, result = self._derive(step, Case(evidence, index, self.expressions))
        warnings = self.expressions.take_warnings()
        finding = finding.with_warnings(*(w for w in warnings if w not in finding.message))
        if finding.status is Status.FAIL:
            now = record.end or record.start
            derailment = self._derailment or recorded_derailment(evidence, index, now)
            finding = apportion(finding, step, derailment)
            for seat in () if isinstance(step, Check) else seats_on_team_zero(evidence, now):
                aid = f"the {seat_name(seat)} was still on team 0 here, so nothing could hit it"
                finding = finding.with_details(aid).with_warnings(aid)
        if isinstance(step, Check):
            finding = self._given_preconditions(step, finding)
        elif not finding.holds:
            self._halted = True
            # An assert that could not be decided leaves the later steps as sound as they were.
            undecided = isinstance(step, Assert) and finding.cause is not Cause.SETUP
            if finding.status is not Status.FAIL and not undecided:
                self._derailment = self._derailment or f"step {index} was {finding.status}"
        self.verdicts.append(StepVerdict(index, step, record, finding, result))
        return self.verdicts[-1]

    def _given_preconditions(self, check: Check, finding: Finding) -> Finding:
        """A precondition that names a window governs only the checks on that window."""
        for unmet in self._unmet:
            if getattr(unmet, "window", None) in (None, getattr(check, "window", None)):
                why = f"its precondition {unmet.called} did not hold"
                return (
                    finding
                    if finding.status is Status.SKIPPED
                    else finding.excused(Cause.SETUP, why)
                )
        if check.setup and not finding.holds:
            self._unmet.append(check)
        return finding

    def _derive(self, step: Step, case: Case) -> Derived:
        record = case.record
        if record.end is None:
            return Derived(inconclusive("the record ends during this step"), {})
        self.expressions.store(record.stored)
        if record.problem:
            return Derived(record.problem, record.result)
        try:
            skips = step.skip_if is not None and self.expressions.test(
                step.skip_if, case.evidence, case.number, "skipIf"
            )
            if not step.derives and bool(skips) != record.skipped:
                raise Concluded(inconclusive("skipIf no longer gives what it gave in the run"))
            if skips:
                return Derived(skipped(), {})
            return derive(step, case)
        except Concluded as conclusion:
            return Derived(conclusion.finding, record.result)
        except Exception as error:
            message = f"its record cannot be judged: {type(error).__name__}: {error}"
            return Derived(harness_error(message, error), {})
