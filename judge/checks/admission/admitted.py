"""`admission`: every hold ends with the party admitted."""

from collections.abc import Sequence

from judge.checks.admission.arrivals import axel_waits_for_both_arrivals, every_way_in_is_held
from judge.checks.admission.damage import NO_DAMAGE
from judge.checks.admission.fitting import holds_for
from judge.checks.admission.lease import ALL_ARRIVED, Lease
from judge.checks.admission.promises import PROMISES
from judge.checks.binding import decide
from judge.checks.games import HOST, Game
from judge.checks.rules import Objections, Rulebook, conclude, warning
from judge.evidence.lines.admission import ReleasedThroughEvent, Retired, WaitingForEvent
from judge.evidence.model import Evidence
from judge.finding import Finding, failed, passed
from scenarios.format.checks import Admission


def ends_in_admission(lease: Lease) -> Objections:
    """The hold ends with `released admitted`."""
    decision = lease.decision
    if decision and decision.outcome != ALL_ARRIVED:
        message = f"{lease.name} ended as `{decision.outcome}` after {decision.elapsed_ms} ms"
        yield failed(f"{message}, not as `{ALL_ARRIVED}`", at=(lease.end or decision).line)
    elif not lease.end:
        yield lease.unfinished()
    elif isinstance(lease.end, Retired):
        yield failed(f"{lease.name} was retired, and never released", at=lease.end.line)


def no_event_is_in_the_way(lease: Lease) -> Objections:
    """A release that met an event is worth a look, and is no failure."""
    took = f"; it ended after {lease.end.elapsed_ms} ms" if lease.end else ""
    for wait in lease.all(WaitingForEvent):
        yield warning(f"{lease.name} waited for event {wait.event:X} at {wait.elapsed_ms} ms{took}")
    for through in lease.all(ReleasedThroughEvent):
        yield warning(f"{lease.name} was released through event {through.event:X}{took}")


ADMITTED = (*PROMISES, ends_in_admission, *NO_DAMAGE, axel_waits_for_both_arrivals)
RULES = Rulebook(Admission, *ADMITTED, cautions=[no_event_is_in_the_way])
HOST_RULES = Rulebook(Admission, every_way_in_is_held)


def all_admitted(held: Sequence[Lease]) -> Finding:
    ends = [lease.end for lease in held if lease.end]
    lengths = " and ".join(f"{end.elapsed_ms} ms" for end in ends)
    return passed(f"held {lengths}, until every friend arrived", at=[end.line for end in ends])


@decide.register
def _(check: Admission, evidence: Evidence) -> Finding:
    held = holds_for(check, evidence)
    findings = RULES.apply(*held) + HOST_RULES.apply(Game(evidence, HOST))
    return conclude(findings, all_admitted(held))
