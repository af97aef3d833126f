"""How the tests state what a check should find."""

from judge.checks import apply_check
from tests.judge.synthetic import Run


def judged(check, run):
    return apply_check(check, run.evidence() if isinstance(run, Run) else run)


def outcome(check, run):
    """The status, or the cause of an inconclusive one, then the deciding rule."""
    finding = judged(check, run)
    return f"{finding.cause or finding.status} {finding.rule}".strip()
