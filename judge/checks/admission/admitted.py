"""`admission`: every hold ends with the party admitted."""

from collections.abc import Iterator

from judge.checks.admission.lease import ALL_ARRIVED, Lease, holds, is_switched_off
from judge.checks.games import games_that_log, host_game
from judge.checks.rules import Objections, asked, caution, shown, summary, warning
from judge.evidence.lines.admission import (
    CONFIGURED,
    ReleasedThroughEvent,
    Retired,
    WaitingForEvent,
)
from judge.evidence.model import Evidence
from judge.finding import Finding, failed, passed
from scenarios.format.checks import Admission, AdmissionRetry
from scenarios.format.step import Check
from scenarios.game import log_marks
from scenarios.game.places import AXEL_II
from scenarios.game.switches import COMBAT_ADMISSION


@asked(holds, Admission, AdmissionRetry)
def ends_in_admission(lease: Lease) -> Objections:
    """The hold ends with `released admitted`."""
    decision = lease.decision
    if decision and lease.outcome != ALL_ARRIVED:
        message = f"{lease.name} ended as `{decision.outcome}` after {decision.elapsed_ms} ms"
        yield failed(f"{message}, not as `{ALL_ARRIVED}`", at=(lease.end or decision).line)
    elif not lease.end:
        yield lease.unfinished()
    elif isinstance(lease.end, Retired):
        yield failed(f"{lease.name} was retired, and never released", at=lease.end.line)


@caution(holds, Admission, AdmissionRetry)
def no_event_is_in_the_way(lease: Lease) -> Objections:
    """Warns if a release waited for an event, or passed through one (live check 6)."""
    took = f"; it ended after {lease.end.elapsed_ms} ms" if lease.end else ""
    for wait in lease.all(WaitingForEvent):
        yield warning(f"{lease.name} waited for event {wait.event:X} at {wait.elapsed_ms} ms{took}")
    for through in lease.all(ReleasedThroughEvent):
        yield warning(f"{lease.name} was released through event {through.event:X}{took}")


@summary(Admission)
def how_the_holds_ended(check: Check, evidence: Evidence) -> Finding:
    """Live check 1, for every lease in the host's log.

    It is inconclusive with no lease, with the barrier switched off (setup), while a hold is on,
    or once the budget of boss `[hit]` lines is spent.
    """
    ends = [lease.end for lease in holds(check, evidence) if lease.end]
    told = (
        f"held {end.elapsed_ms} ms, until "
        + ("every friend arrived" if end.outcome == ALL_ARRIVED else f"`{end.outcome}`")
        for end in ends
    )
    return passed("; ".join(told) or "the game shut down in the hold", [end.line for end in ends])


def shows_a_hold(evidence: Evidence) -> bool:
    """Whether any log has any sign of a hold.

    One sign is enough, so that the rules still apply when the line that they would miss is lost.
    """
    is_off = host_game(evidence).switch(COMBAT_ADMISSION) == "0"
    return not is_off and bool(games_that_log(evidence, *log_marks.SIGNS_OF_A_HOLD))


@shown(Admission, says=how_the_holds_ended)
def _(evidence: Evidence) -> Iterator[Admission]:
    """a log shows a hold, or a host with the barrier on loads Axel II"""
    host = host_game(evidence)
    if shows_a_hold(evidence) or (
        host.log.count(CONFIGURED) and host.visits(AXEL_II.location) and not is_switched_off(host)
    ):
        yield Admission()
