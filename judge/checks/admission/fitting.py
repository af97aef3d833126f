"""With no scenario to say how a hold should end, each gets the check that fits its ending."""

from collections.abc import Sequence

from judge.checks.admission.arrivals import (
    ack_came_late,
    axel_waits_for_both_arrivals,
    every_way_in_is_held,
    friends_that_logged,
)
from judge.checks.admission.lease import ALL_ARRIVED, DEADLINE, Lease, leases
from judge.checks.admission.promises import PROMISES
from judge.checks.rules import objections
from judge.evidence.lines.admission import AckQueued, AckWithheld
from judge.evidence.model import Evidence
from judge.finding import Concluded, Finding
from scenarios.format.checks import Admission, AdmissionExit, AdmissionRetry, AdmissionTimeout
from scenarios.format.step import Check


class Fitted(Check):
    """Judges only the holds that it fits. A check that a user names judges them all."""

    excused: tuple[int, ...] = ()  # the holds, counted from 0, that are left to another check

    @classmethod
    def _enlist(cls) -> None:
        """Its name stays that of the plain check."""


class FittedAdmission(Fitted, Admission, called=Admission.called):
    pass


class FittedTimeout(Fitted, AdmissionTimeout, called=AdmissionTimeout.called):
    pass


class FittedExit(Fitted, AdmissionExit, called=AdmissionExit.called):
    pass


class FittedRetry(Fitted, AdmissionRetry, called=AdmissionRetry.called):
    pass


def _waited_in_vain(lease: Lease) -> bool:
    """A deadline that passed over an ack which came in time is no timeout."""
    return not friends_that_logged(lease, AckQueued) or ack_came_late(lease)


def _fitting(lease: Lease) -> type[Fitted]:
    outcome = lease.decision.outcome if lease.decision else None
    if outcome not in (None, ALL_ARRIVED, DEADLINE):
        return FittedExit
    try:
        withheld = bool(friends_that_logged(lease, AckWithheld))
        timed_out = withheld or (outcome == DEADLINE and _waited_in_vain(lease))
    except Concluded:  # a line is damaged, so the outcome alone must do
        timed_out = outcome == DEADLINE
    return FittedTimeout if timed_out else FittedAdmission


def fitting_checks(evidence: Evidence, *, retried: bool) -> list[Check]:
    try:
        kinds = [_fitting(lease) for lease in leases(evidence)]
    except Concluded:  # the checks will say why the holds cannot be read
        kinds = [FittedAdmission]

    def all_but(kind: type[Fitted]) -> tuple[int, ...]:
        return tuple(place for place, fitting in enumerate(kinds) if fitting is not kind)

    checks: list[Check] = [kind(excused=all_but(kind)) for kind in dict.fromkeys(kinds)]
    return [*checks, FittedRetry(excused=all_but(FittedAdmission))] if retried else checks


def is_excused(check: Check, lease: Lease) -> bool:
    return isinstance(check, Fitted) and len(lease.earlier) in check.excused


def holds_for(check: Check, evidence: Evidence) -> list[Lease]:
    """Never none, so that a check cannot pass on nothing."""
    held = leases(evidence)
    return [lease for lease in held if not is_excused(check, lease)] or held


def promises_in_place_of_admission(check: Check, held: Sequence[Lease]) -> list[Finding]:
    """An ending excuses a hold from admitting the party, and from nothing else."""
    if not isinstance(check, Fitted):
        return []
    rules = (*PROMISES, axel_waits_for_both_arrivals)
    found = [finding for lease in held for finding in objections(rules, lease)]
    return [*found, *objections([every_way_in_is_held], held[0].host)]
