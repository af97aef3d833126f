"""`admission-exit`: a lease ends in the way that belongs to its outcome."""

from typing import NamedTuple

from judge.checks.admission.lease import Lease, holds
from judge.checks.rules import Objections, asked, summary
from judge.evidence.model import Evidence
from judge.finding import Finding, failed, passed
from scenarios.format.checks import AdmissionExit


class StatedOutcome(NamedTuple):
    lease: Lease
    outcome: str | None


def _last_hold(check: AdmissionExit, evidence: Evidence) -> list[StatedOutcome]:
    return [StatedOutcome(holds(check, evidence)[-1], check.outcome)]


@asked(_last_hold, AdmissionExit)
def outcome_is_the_stated_one(stated: StatedOutcome) -> Objections:
    """The last lease ends as the scenario said it would."""
    lease = stated.lease
    if stated.outcome and lease.outcome and lease.outcome != stated.outcome:
        message = f"{lease.name} ended as `{lease.outcome}`, not as `{stated.outcome}`"
        yield failed(message, at=lease.decision.line if lease.decision else lease.start)


@summary(AdmissionExit)
def _(check: AdmissionExit, evidence: Evidence) -> Finding:
    """It covers every way for a lease to end. It is inconclusive while the hold is on."""
    held = holds(check, evidence)
    told = ", ".join(f"{lease.name} ended as `{lease.outcome}`" for lease in held)
    return passed(told, at=[lease.end and lease.end.line for lease in held])
