"""The finding of each recovery step, with what it stores and reports."""

from contextlib import suppress
from typing import Any, NamedTuple

from judge.checks.applying import apply_check
from judge.checks.recovery.census import snapshots_of
from judge.checks.recovery.hash_controls import baseline_of, compared, last_control
from judge.checks.recovery.played import last_played
from judge.checks.recovery.resync import OrderedResync
from judge.evidence.model import Evidence
from judge.finding import Concluded, Finding
from scenarios.format import checks
from scenarios.format.steps import recovery as steps

JudgedStep = (
    steps.AvatarStall
    | steps.ForcedResync
    | steps.ForcedResyncEvidence
    | steps.NativeEnemyCensus
    | steps.ProgressHashControl
    | steps.EnemyHashControl
)


class Conclusion(NamedTuple):
    finding: Finding
    stored: dict[str, Any]
    result: dict[str, Any]


def conclude(step: JudgedStep, evidence: Evidence) -> Conclusion:
    """`evidence` ends where the step does."""
    match step:
        case steps.AvatarStall():
            return Conclusion(apply_check(checks.Stall(), evidence), {}, {})
        case steps.ForcedResync():
            return _resync(step.as_, evidence, apply_check(checks.Resync(), evidence), False)
        case steps.ForcedResyncEvidence():
            resync = last_played(evidence, steps.ForcedResync, name=step.from_)
            if (finding := apply_check(checks.Resync(), resync.evidence)).holds:
                finding = apply_check(checks.ResyncEvidence(), evidence)
            return _resync(step.from_, evidence, finding, finding.holds)
        case steps.NativeEnemyCensus():
            return _census(step, evidence)
        case _:
            return _hash_control(step, evidence)


def _resync(name: str, evidence: Evidence, finding: Finding, is_counted: bool) -> Conclusion:
    resync = OrderedResync(last_played(evidence, steps.ForcedResync, name=name))
    others = (detail.removeprefix("also: ") for detail in finding.details)
    audit = {
        "complete": finding.holds,
        "nativeConvergence": finding.holds,
        "populationChecked": is_counted,
        "problems": [] if finding.holds else [finding.message, *others],
    }
    with suppress(Concluded):  # the finding tells of the damaged line
        audit |= resync.describe()
    return Conclusion(finding, {name: {"queue": resync.reply, "audit": audit}}, audit)


def _census(step: steps.NativeEnemyCensus, evidence: Evidence) -> Conclusion:
    finding = apply_check(checks.CensusComplete(), evidence)
    snapshots = [
        {"ordinal": ordinal, "peers": {str(each.seat): each.describe() for each in readings}}
        for ordinal, readings in enumerate(snapshots_of(last_played(evidence, type(step))))
    ]
    result = {"complete": finding.holds}
    return Conclusion(finding, {step.as_: result | {"snapshots": snapshots}}, result)


def _hash_control(
    step: steps.ProgressHashControl | steps.EnemyHashControl, evidence: Evidence
) -> Conclusion:
    control, stored, result = last_control(evidence), {}, {}
    if isinstance(step, steps.EnemyHashControl):
        stored[step.baseline_name] = baseline_of(step, control)[1]
    if "control" in control.observed:
        stored[step.as_] = compared(control)[1] | {"control": control.observed["control"]}
        result = {key: stored[step.as_][key] for key in ("ready", "problems", "epoch", "control")}
    return Conclusion(apply_check(checks.DesyncNoticed(), evidence), stored, result)
