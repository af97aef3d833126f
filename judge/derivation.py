"""What follows from each step's record. The runner and the judge both come through here."""

from collections.abc import Mapping
from dataclasses import replace
from functools import singledispatch
from hashlib import sha256
from types import MappingProxyType
from typing import Any, NamedTuple

from judge.checks import apply_check
from judge.checks.coop import coop_summary
from judge.checks.ledgers.steps import judge_hp_ledger, judge_target_ledger
from judge.checks.recovery.conclusions import JudgedStep, conclude
from judge.evidence.lines.loggable import CANNOT_APPEAR
from judge.evidence.model import Evidence
from judge.evidence.records import StepRecord
from judge.expression_judge import ExpressionJudge
from judge.finding import Cause, Concluded, Finding, failed, inconclusive, passed, skipped
from judge.readiness.state_hashes import assess_state_hashes
from judge.readiness.transition import assess_transition
from judge.status import Status
from scenarios.format.checks import Coop
from scenarios.format.step import Check, Step
from scenarios.format.steps.control import Assert, Measure, Save, WaitUntil
from scenarios.format.steps.evidence import Clip, ClipWait, CoopVerdict, ProgressSnapshot
from scenarios.format.steps.ledgers import HpLedgerStep, TargetLedgerStep
from scenarios.format.steps.movement import WalkTo
from scenarios.format.steps.sync import StatehashCheck, TransitionCheck

MAX_RESULT_LENGTH = 100_000
LARGEST_MEASURE = 1e100


class RecordedStep(NamedTuple):
    """One step of one run."""

    evidence: Evidence
    number: int
    expressions: ExpressionJudge

    @property
    def record(self) -> StepRecord:
        return self.evidence.steps[self.number]

    @property
    def evidence_then(self) -> Evidence:
        then = self.evidence.as_of(self.record.ended, self.number)
        return replace(then, saved=MappingProxyType(self.expressions.saved))


class Derived(NamedTuple):
    finding: Finding
    result: Mapping[str, Any]


@singledispatch
def derive(step: Step, recorded: RecordedStep) -> Derived:
    """A step that acts has journalled what it observed, and that is trusted."""
    return Derived(passed(), recorded.record.result)


def _holds(step: Assert | WaitUntil, recorded: RecordedStep, otherwise: str) -> tuple[Finding, Any]:
    if value := recorded.expressions.assertion(step, recorded.evidence, recorded.number):
        return passed(), value
    parts = recorded.expressions.sources(recorded.evidence, recorded.number, "expr").explain(
        step.expr
    )
    return failed(step.message or otherwise, at=recorded.record.ended.t).with_details(*parts), value


@derive.register
def _assert(step: Assert, recorded: RecordedStep) -> Derived:
    finding, value = _holds(step, recorded, f"assertion failed: {step.expr}")
    return Derived(finding, {"value": repr(value)[:MAX_RESULT_LENGTH]})


@derive.register
def _wait_until(step: WaitUntil, recorded: RecordedStep) -> Derived:
    return Derived(
        _holds(step, recorded, f"timed out after {step.timeout_ms:.0f} ms: {step.expr}")[0], {}
    )


@derive.register
def _save(step: Save, recorded: RecordedStep) -> Derived:
    value = recorded.expressions.save(step.as_, step.expr, recorded.evidence, recorded.number)
    return Derived(passed(), {step.as_: repr(value)[:MAX_RESULT_LENGTH]})


@derive.register
def _measure(step: Measure, recorded: RecordedStep) -> Derived:
    evaluation = recorded.expressions.evaluate(
        step.expr, recorded.evidence, recorded.number, "expr"
    )
    value = evaluation.value
    if type(value) not in (int, float) or not abs(value) <= LARGEST_MEASURE:
        message = f"a measure must be a number of at most {LARGEST_MEASURE:g}, not {value!r:.100}"
        raise Concluded(inconclusive(message, Cause.HARNESS))
    if spent := next(filter(None, (link.spent_budget for link in evaluation.chain)), None):
        return Derived(skipped().with_warnings(f"not measured, because {spent}"), {})
    return Derived(passed(), {"value": value})


@derive.register
def _filming(step: Clip | ClipWait, recorded: RecordedStep) -> Derived:
    filmed = recorded.evidence.header.video
    return Derived(passed() if filmed else skipped("nothing is filmed"), recorded.record.result)


@derive.register
def _walk_to(step: WalkTo, recorded: RecordedStep) -> Derived:
    """JSON has turned the seat numbers into text."""
    if walk := recorded.record.stored.get(step.as_):
        samples = [
            sample | {"enemies": {int(seat): seen for seat, seen in sample["enemies"].items()}}
            for sample in walk["samples"]
        ]
        recorded.expressions.store({step.as_: walk | {"samples": samples}})
    return Derived(passed(), recorded.record.result)


@derive.register
def _check(step: Check, recorded: RecordedStep) -> Derived:
    return Derived(apply_check(step, recorded.evidence_then), {"name": step.called})


@derive.register
def _coop_verdict(step: CoopVerdict, recorded: RecordedStep) -> Derived:
    evidence = recorded.evidence_then
    friends = step.friends_among(len(evidence.seats))
    summary = coop_summary(evidence, step.host, friends) | dict(recorded.record.observed or {})
    recorded.expressions.store({step.as_: summary})
    problems = summary["problems"]
    if problems and all(problem.startswith(CANNOT_APPEAR) for problem in problems):
        raise Concluded(inconclusive(problems[0]))
    finding = passed()
    if problems and step.require:
        checked = apply_check(Coop(step.host, friends), evidence)
        finding = replace(checked, message="; ".join(problems[:5]), details=(), warnings=())
        if not evidence.applied:  # bare logs may simply stop too soon
            finding = replace(finding, status=Status.FAIL, cause=None)
    result = {key: summary[key] for key in ("pass", "problems", "warnings")}
    return Derived(
        finding.with_warnings(*summary["warnings"]), {**recorded.record.result, **result}
    )


@derive.register
def _transition_check(step: TransitionCheck, recorded: RecordedStep) -> Derived:
    seen, saved = recorded.record.observed, recorded.expressions.saved
    return _readiness(
        step.as_, *assess_transition(step, recorded.evidence_then, seen, saved), recorded
    )


@derive.register
def _statehash_check(step: StatehashCheck, recorded: RecordedStep) -> Derived:
    start, seen = recorded.record.start, recorded.record.observed
    return _readiness(
        step.as_, *assess_state_hashes(step, recorded.evidence_then, start, seen), recorded
    )


def _readiness(
    name: str, finding: Finding, summary: Mapping[str, Any], recorded: RecordedStep
) -> Derived:
    recorded.expressions.store({name: summary})
    result = {key: summary[key] for key in ("ready", "problems", "epoch")}
    return Derived(
        finding if finding.holds else replace(finding, at=(recorded.record.ended.t,)), result
    )


@derive.register
def _ledger(step: HpLedgerStep | TargetLedgerStep, case: RecordedStep) -> Derived:
    evidence, saved = case.evidence_then, case.expressions.saved
    if isinstance(step, HpLedgerStep):
        finding, ledger = judge_hp_ledger(step, evidence, saved)
    else:
        finding, ledger = judge_target_ledger(step, evidence, saved)
    case.expressions.store_ledger(step.as_, ledger, finding)
    if not (finding.holds or step.require):
        finding = passed().with_warnings(f"not required, and {finding.status}: {finding.message}")
    told = {key: value for key, value in ledger.items() if key != "chain"}
    return Derived(finding, {**case.record.result, **told})


@derive.register
def _recovery(step: JudgedStep, case: RecordedStep) -> Derived:
    finding, stored, result = conclude(step, case.evidence_then)
    case.expressions.store(stored)
    return Derived(finding, {**case.record.result, **result})


@derive.register
def _snapshot(step: ProgressSnapshot, recorded: RecordedStep) -> Derived:
    instances: dict[str, dict[str, Any]] = {}
    for seat, ranges in recorded.record.observed.items():
        instances[seat] = {"ranges": {label: _described(read) for label, read in ranges.items()}}
        if step.compare is not None:
            instances[seat]["diffs"] = {
                label: _differences(_earlier(step.compare, seat, label, recorded), read)
                for label, read in ranges.items()
            }
    recorded.expressions.store({step.as_: {"instances": instances}})
    changed = {
        seat: {label: len(rows) for label, rows in snapshot["diffs"].items()}
        for seat, snapshot in instances.items()
        if "diffs" in snapshot
    }
    result = {**recorded.record.result, "instances": list(instances), "changedBytes": changed}
    return Derived(passed(), result)


def _described(read: Mapping[str, Any]) -> dict[str, Any]:
    data = bytes.fromhex(read["hex"])
    return {**read, "length": len(data), "sha256": sha256(data).hexdigest()}


def _earlier(name: str, seat: str, label: str, recorded: RecordedStep) -> Any:
    try:
        return recorded.expressions.saved[name]["instances"][seat]["ranges"][label]
    except LookupError, TypeError:
        message = f"snapshot {name!r} does not hold range {label!r} of seat {seat}"
        raise Concluded(inconclusive(message, Cause.HARNESS)) from None


def _differences(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> list[dict[str, int]]:
    if (earlier["saveOffset"], len(earlier["hex"])) != (later["saveOffset"], len(later["hex"])):
        message = "the two snapshots give one label to different ranges"
        raise Concluded(inconclusive(message, Cause.HARNESS))
    if earlier["hex"] == later["hex"]:
        return []
    pairs = zip(bytes.fromhex(earlier["hex"]), bytes.fromhex(later["hex"]), strict=True)
    return [
        {"saveOffset": offset, "before": before, "after": after}
        for offset, (before, after) in enumerate(pairs, later["saveOffset"])
        if before != after
    ]
