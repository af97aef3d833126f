"""Try the catalogue on the checks of a run, and on its own asserts."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from controls.audit.history import History
from controls.catalogue import CONTROLS
from controls.catalogue.control import Control
from controls.results import Kind, Results, Trial, Untried
from judge.checks import apply_check
from judge.evidence.model import Evidence
from judge.finding import Status
from judge.verdict import Verdict
from scenarios.format.step import Check
from scenarios.format.steps.control import Assert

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
            yield Target(step, evidence.as_of(record.end or record.start, index), index)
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


def try_on_asserts(history: History, results: Results) -> None:
    chains = [history.chain(index) for index in history.asserts if index in history.traces]
    for control in (control for control in CONTROLS if control.asserts):
        about = [chain for chain in chains if re.search(control.asserts, history.text_of(chain))]
        if about and (trial := _try_on_chains(control, history, about)):
            results.controls.append(trial)


def _try_on_chains(control: Control, history: History, chains: list[list[int]]) -> Trial | None:
    evidence = history.evidence
    if not (spoiled := control.spoiled(evidence, control.checks[0]())):
        return None
    if spoiled.logs is evidence.logs:
        chains = [c for c in chains if any(spoiled.steps[i] is not evidence.steps[i] for i in c)]
    if not chains:
        return None
    broken = next((chain for chain in chains if history.is_false(spoiled, chain)), None)
    step, got = (broken or chains[0])[-1], "false" if broken else "true"
    return Trial(Kind.EVIDENCE, control.name, Assert.called, bool(broken), "false", got, step=step)
