"""Require that a check has no rule which always holds."""

from controls.evidence_controls import CheckToTry, try_on_check
from controls.results import Results
from judge.checks import apply_check
from judge.checks.rules import RuleKind, rules_of
from judge.status import Status
from judge.testing.given_checks import GivenCheck, as_check
from judge.testing.judging import GivenRun, evidence_of


def assert_each_rule_can_fail(check: GivenCheck, *runs: GivenRun) -> None:
    """Each rule must fail on one of the runs, or catch a control on one that passes.

    For a precondition, an inconclusive run will do.
    At least one run must pass, since a rule that always fails shows nothing either.
    """
    __tracebackhide__ = True
    check = as_check(check)
    rules = [rule for rule in rules_of(type(check)) if rule.kind is not RuleKind.CAUTION]
    preconditions = {rule.name for rule in rules if rule.kind is RuleKind.PRECONDITION}
    results, shown = Results("", ""), set[str]()
    found = [(evidence, apply_check(check, evidence)) for evidence in map(evidence_of, runs)]
    if not any(finding.status is Status.PASS for _, finding in found):
        said = "".join(f"\n{finding.status}: {finding.message}" for _, finding in found)
        raise AssertionError(f"{check.called} passes on none of the runs{said}")
    for evidence, finding in found:
        if finding.status is Status.PASS:
            try_on_check(CheckToTry(check, evidence), results)
        elif finding.status is Status.FAIL:
            shown |= finding.rules
        elif not finding.traceback:
            shown |= finding.rules & preconditions
    shown |= {trial.rule for trial in results.controls}
    complaints = [
        f"the control {trial.name!r} is missed: expected {trial.expected} from "
        f"{trial.rule or 'any rule'}, got {trial.got}: {trial.message}"
        for trial in results.missed
    ]
    complaints += [
        f"no control and no run makes the rule {rule.name} object"
        for rule in rules
        if rule.name not in shown
    ]
    if complaints:
        raise AssertionError("\n".join(complaints))
