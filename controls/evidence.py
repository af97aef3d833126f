"""Try the catalogue on the checks of a run."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from controls.catalogue import CONTROLS
from controls.results import Kind, Results, Trial, Untried
from judge.checks import apply_check
from judge.evidence.model import Evidence
from judge.status import Status
from judge.verdict import Verdict
from scenarios.format.step import Check

NOTHING_TO_SPOIL = "the run has nothing for it to spoil"


class Target(NamedTuple):
    """A check, with the evidence that it is judged on."""

    check: Check
    evidence: Evidence
    step: int | None = None


def targets(verdict: Verdict, added: Sequence[Check]) -> Iterator[Target]:
    evidence = verdict.evidence
    for index, step, record, _, _ in verdict.steps:
        if isinstance(step, Check):
            yield Target(step, evidence.as_of(record.ended, index), index)
    yield from (Target(check, evidence) for check in added)


def try_on_check(target: Target, results: Results) -> None:
    check, evidence, step = target
    was_skipped = step is not None and evidence.steps[step].skipped
    was_skipped |= apply_check(check, evidence).status is Status.SKIPPED
    for control in (control for control in CONTROLS if control.is_for(check)):
        if was_skipped or not (spoiled := control.spoiled(evidence, check)):
            why = "the check was skipped in this run" if was_skipped else NOTHING_TO_SPOIL
            results.not_applicable.append(Untried(Kind.EVIDENCE, control.name, check.called, why))
            continue
        found = apply_check(check, spoiled)
        outcome = control.is_caught_by(found), control.expected, found.status, found.message
        trial = Trial(Kind.EVIDENCE, control.name, check.called, *outcome, step, control.rule)
        results.controls.append(trial)
