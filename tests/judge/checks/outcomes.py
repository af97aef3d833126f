"""How the tests state what a check should find."""

from judge.checks import apply_check, apply_standing_rules
from judge.selection import choose_checks
from tests.judge.synthetic import Run


def judged(check, run):
    return apply_check(check, run.evidence() if isinstance(run, Run) else run)


def outcome(check, run):
    """The status, or the cause of an inconclusive one, then the deciding rule."""
    finding = judged(check, run)
    return f"{finding.cause or finding.status} {finding.rule}".strip()


def standing_failures(evidence):
    """The standing checks that fail, by name."""
    shown = choose_checks(evidence).standing
    findings = {check.called: apply_standing_rules(check, evidence, shown) for check in shown}
    return {name: finding for name, finding in findings.items() if finding.status == "fail"}
