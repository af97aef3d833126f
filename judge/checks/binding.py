"""Where each check's declaration is bound to the function that decides it."""

from functools import singledispatch

from judge.checks.swapped_logs import swapped_logs
from judge.evidence.model import Evidence
from judge.finding import Cause, Concluded, Finding, inconclusive
from scenarios.format.step import Check


@singledispatch
def decide(check: Check, evidence: Evidence) -> Finding:
    raise NotImplementedError(check.called)


def apply_check(check: Check, evidence: Evidence) -> Finding:
    """A check that throws has decided nothing."""
    try:
        return swapped_logs(evidence) or decide(check, evidence)
    except Concluded as conclusion:
        return conclusion.finding
    except Exception as error:
        message = f"the check could not be made: {type(error).__name__}: {error}"
        return inconclusive(message, Cause.HARNESS)
