"""Breaks of a standing rule that do not count: those under `waive`, and those a step provoked."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from judge.checks.rules import RULES, RuleKind
from judge.evidence.log import Line
from judge.evidence.model import Evidence
from judge.finding import Finding
from judge.status import Status
from scenarios.format.waiver import Provocation
from scenarios.suggestion import suggest


def standing_rule_names() -> set[str]:
    return {rule.name for rule in RULES if rule.kind is RuleKind.STANDING}


def waiver_mistakes(rule_names: Iterable[str]) -> Iterator[str]:
    standing = standing_rule_names()
    for name in (name for name in rule_names if name not in standing):
        if any(rule.name == name for rule in RULES):
            yield f"{name!r} is not a standing rule: it applies only if a step asks for its check"
        else:
            yield f"{name!r} is not a standing rule; {suggest(name, sorted(standing))}"


def as_waived(finding: Finding, evidence: Evidence) -> Finding:
    """Mark a failure of a rule that the scenario or rig.yaml waives."""
    if finding.status is Status.FAIL:
        own = evidence.scenario.waive if evidence.scenario else ()
        reasons = {**evidence.header.waive, **{waiver.rule: waiver.why for waiver in own}}
        if finding.rule in reasons and finding.rule in standing_rule_names():
            return replace(finding, waiver=reasons[finding.rule])
    return finding


def provocations(evidence: Evidence, what: str) -> Iterator[tuple[int, Provocation]]:
    """The steps that were played in order to cause this, by number."""
    scenario = evidence.scenario
    for number, provocation in scenario.provocations.items() if scenario else ():
        record = evidence.steps.get(number)
        if record and not record.skipped and provocation.what == what:
            yield number, provocation


def unless_provoked(finding: Finding, steps: Iterable[int]) -> Finding:
    """Mark a failure that one of these steps caused on purpose."""
    step = next(iter(steps), None)
    if step is None or finding.status is not Status.FAIL:
        return finding
    return replace(finding, waiver=f"step {step} provoked it")


def unless_a_seat_left(
    finding: Finding, evidence: Evidence, seats: Container[int], grace_seconds: float = 0
) -> Finding:
    """Mark a failure if a step had cut one of these seats off by then, or did so soon after."""
    seen = [evidence.time_of(spot) or 0 for spot in finding.at if isinstance(spot, Line)]
    steps = (
        number
        for what in ("exit", "crash", "hang")
        for number, one in provocations(evidence, what)
        if one.seat in seats and evidence.steps[number].start.t <= max(seen) + grace_seconds
    )
    return unless_provoked(finding, steps)
