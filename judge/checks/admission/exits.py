"""`admission-exit`: a lease ends in the way that belongs to its outcome."""

from typing import NamedTuple, get_args

from judge.checks.admission import promises
from judge.checks.admission.fitting import FittedExit, holds_for, promises_in_place_of_admission
from judge.checks.admission.lease import Lease
from judge.checks.binding import decide
from judge.checks.rules import Objections, Rulebook, conclude
from judge.evidence.lines.admission import Abandoned
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, failed, inconclusive, passed
from scenarios.format.checks import AdmissionExit, Outcome

# A mod that works cannot prevent these, whatever the run was meant to show.
ENDED_FROM_OUTSIDE = ("seat-left", "seat-replaced", "session-retired")


class Expectation(NamedTuple):
    lease: Lease
    outcome: str | None


def _outcome(lease: Lease) -> str | None:
    if lease.decision:
        return lease.decision.outcome
    return "shutdown" if lease.first(Abandoned) else None


def ends_in_a_known_outcome(lease: Lease) -> Objections:
    """The log shows the lease's end, for one of the documented reasons."""
    if not lease.end and not lease.first(Abandoned):
        yield lease.unfinished()
    elif (outcome := _outcome(lease)) not in get_args(Outcome):
        message = f"{lease.name} ended as `{outcome}`, which is not an outcome that twoseat knows"
        yield inconclusive(message, at=lease.events[-1].line)


def outcome_is_the_stated_one(expected: Expectation) -> Objections:
    """The last lease ends as the scenario said it would."""
    lease, outcome = expected.lease, _outcome(expected.lease)
    if expected.outcome and outcome and outcome != expected.outcome:
        message = f"{lease.name} ended as `{outcome}`, not as `{expected.outcome}`"
        yield failed(message, at=lease.decision.line if lease.decision else lease.start)


def _may_not_be_meant(lease: Lease) -> Objections:
    if (outcome := _outcome(lease)) not in ENDED_FROM_OUTSIDE:
        message = f"{lease.name} ended as `{outcome}`, and no scenario says whether it should"
        advice = "name `admission` or `admission-exit` with --check"
        yield inconclusive(f"{message}; {advice}", Cause.SETUP, lease.events[-1].line)


LEASE_RULES = Rulebook(
    AdmissionExit,
    ends_in_a_known_outcome,
    promises.released_only_after_every_ack,
    *promises.ENDING_PROMISES,
)
OUTCOME_RULES = Rulebook(AdmissionExit, outcome_is_the_stated_one)


@decide.register
def _(check: AdmissionExit, evidence: Evidence) -> Finding:
    held = holds_for(check, evidence)
    findings = OUTCOME_RULES.apply(Expectation(held[-1], check.outcome)) + LEASE_RULES.apply(*held)
    findings += promises_in_place_of_admission(check, held)
    if isinstance(check, FittedExit):
        findings += [doubt for lease in held for doubt in _may_not_be_meant(lease)]
    told = ", ".join(f"{lease.name} ended as `{_outcome(lease)}`" for lease in held)
    return conclude(findings, passed(told, at=[lease.end and lease.end.line for lease in held]))
