"""Try the catalogue on the checks of a run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from controls.catalogue import CONTROLS
from controls.catalogue.control import Control
from controls.results import Kind, Results, Trial, Untried
from judge.checks import apply_check
from judge.checks.rules import RuleKind, rules_of
from judge.evidence.model import Evidence
from judge.finding import harness_error
from judge.own_code import explained
from judge.status import Status
from judge.verdict import Verdict
from scenarios.format.step import Check

NOTHING_TO_SPOIL = "the run has nothing for it to spoil"


class CheckToTry(NamedTuple):
    """A check, with the evidence that it is judged on."""

    check: Check
    evidence: Evidence
    step: int | None = None


def checks_to_try(verdict: Verdict, added: Sequence[Check]) -> Iterator[CheckToTry]:
    evidence = verdict.evidence
    for step in verdict.steps:
        if isinstance(step.step, Check):
            then = evidence.as_of(step.record.ended, step.number)
            yield CheckToTry(step.step, replace(then, saved=step.saved), step.number)
    yield from (CheckToTry(check, evidence) for check in added)


def try_on_check(to_try: CheckToTry, results: Results) -> None:
    check, evidence, step = to_try
    was_skipped = step is not None and evidence.steps[step].skipped
    was_skipped |= apply_check(check, evidence).status is Status.SKIPPED
    controls = [control for control in CONTROLS if control.is_for(check)]
    for control in controls:
        if was_skipped or not (trial := _try(control, to_try)):
            why = "the check was skipped in this run" if was_skipped else NOTHING_TO_SPOIL
            results.not_applicable.append(Untried(Kind.EVIDENCE, control.name, check.called, why))
        else:
            results.controls.append(trial)
    if check.is_own():
        tried = {trial.rule for trial in results.controls}
        for rule in rules_of(type(check)):
            warning = f"no control shows that the rule {rule.name} of {check.called} can object"
            if rule.kind is not RuleKind.CAUTION and rule.name not in tried:
                results.warnings.append(warning)


def _try(control: Control, to_try: CheckToTry) -> Trial | None:
    check, evidence, step = to_try
    try:
        if not (spoiled := control.spoiled(evidence, check)):
            return None
        found = apply_check(check, spoiled)
    except (Exception, SystemExit) as error:  # it may be a user's
        found = harness_error(f"the control broke: {explained(error, control.spoil)}", error)
    outcome = control.is_caught_by(found), control.expected, found.status, found.message
    return Trial(Kind.EVIDENCE, control.name, check.called, *outcome, step, control.rule)
