"""`admission-timeout`: a hold that no ack ends is released at its deadline."""

from judge.checks.admission.arrivals import ack_came_late, slots_that_logged
from judge.checks.admission.lease import DEADLINE, Lease, holds, seats
from judge.checks.games import friend_games
from judge.checks.rules import Objections, asked, summary
from judge.evidence.lines.admission import (
    AckQueued,
    AckWithheld,
    Released,
    WaitingForEvent,
)
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, failed, inconclusive, passed
from scenarios.format.checks import AdmissionTimeout
from scenarios.game.switches import COMBAT_ADMISSION_ACK


@asked(holds, AdmissionTimeout)
def a_friend_withheld_its_ack(lease: Lease) -> Objections:
    """A friend arrived in the published epoch, and kept its ack back as it was told to."""
    queued, friends = slots_that_logged(lease, AckQueued), friend_games(lease.evidence)
    silenced = {friend.slot for friend in friends if friend.switch(COMBAT_ADMISSION_ACK) == "0"}
    if told := silenced.intersection(queued):
        yield failed(f"{seats(told)} sent an ack despite {COMBAT_ADMISSION_ACK}=0", lease.start)
    elif slots_that_logged(lease, AckWithheld):
        return
    elif queued and ack_came_late(lease):
        message = f"a friend was too slow: its ack came after {lease.name} had ended"
        yield inconclusive(message, Cause.SETUP, lease.start)
    elif queued:
        message = f"{seats(queued)} sent its ack; boot it with {COMBAT_ADMISSION_ACK}=0"
        yield inconclusive(message, Cause.SETUP, lease.start)
    else:
        yield inconclusive(
            f"no friend logged `client ack withheld` for {lease.name}", at=lease.start
        )


@asked(holds, AdmissionTimeout)
def ends_at_the_deadline(lease: Lease) -> Objections:
    """The outcome is `deadline`, with just the silent friends missing, and the groups are freed."""
    decision, silent = lease.end or lease.decision, slots_that_logged(lease, AckWithheld)
    if not lease.end:
        yield lease.unfinished()
    if not decision or not silent:
        return
    acked = {ack.slot for ack in lease.accepted}
    missing = {slot for slot in range(8) if decision.missing_seats >> slot & 1}
    if lease.outcome != DEADLINE:
        message = f"{lease.name} ended as `{decision.outcome}`, not as `{DEADLINE}`"
        yield failed(message, at=decision.line)
    elif not missing.issuperset(silent) or missing & acked:
        message = f"missingSeats={decision.missing_seats:X}, though {seats(silent)} sent no ack"
        yield failed(message, at=decision.line)
    elif lease.end and not isinstance(lease.end, Released) and not lease.met_a_freezing_event:
        yield failed(f"{lease.name} was retired, and never released", at=decision.line)


@asked(holds, AdmissionTimeout)
def no_event_delayed_the_release(lease: Lease) -> Objections:
    """No freezing event was in the way. One may lawfully hold the host past the deadline."""
    if wait := lease.first(WaitingForEvent):
        message = f"event {wait.event:X} delayed the release of {lease.name}"
        yield inconclusive(message, Cause.SETUP, wait.line)


@summary(AdmissionTimeout)
def _(check: AdmissionTimeout, evidence: Evidence) -> Finding:
    """Live check 4. Boot the friend with `KH2COOP_COMBAT_ADMISSION_ACK=0`.

    It is inconclusive (setup) if the friend was not told to withhold its ack, or if a freezing
    event delayed the release.
    """
    ends = [lease.end for lease in holds(check, evidence) if lease.end]
    after = " and ".join(f"{end.elapsed_ms} ms (menu={end.menu})" for end in ends)
    return passed(f"with no ack, released after {after}", at=[end.line for end in ends])
