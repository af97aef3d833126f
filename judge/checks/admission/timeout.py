"""`admission-timeout`: a hold that no ack ends is released at its deadline."""

from judge.checks.admission import promises
from judge.checks.admission.arrivals import ack_came_late, friends_that_logged
from judge.checks.admission.damage import whole_hold_is_logged
from judge.checks.admission.fitting import holds_for, promises_in_place_of_admission
from judge.checks.admission.lease import DEADLINE, GRACE_MS, Lease, seats
from judge.checks.binding import decide
from judge.checks.rules import Objections, Rulebook, conclude
from judge.evidence.lines.admission import (
    AckQueued,
    AckWithheld,
    Released,
    TracedStep,
    WaitingForEvent,
)
from judge.evidence.lines.grammar import read
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, failed, inconclusive, passed
from scenarios.format.checks import AdmissionTimeout
from scenarios.game.switches import COMBAT_ADMISSION_ACK


def a_friend_withheld_its_ack(lease: Lease) -> Objections:
    """A friend arrived in the published epoch, and kept its ack back as it was told to."""
    queued, records = friends_that_logged(lease, AckQueued), lease.evidence.seats
    if told := [seat for seat in queued if records[seat].env.get(COMBAT_ADMISSION_ACK) == "0"]:
        yield failed(f"{seats(told)} sent an ack despite {COMBAT_ADMISSION_ACK}=0", lease.start)
    elif friends_that_logged(lease, AckWithheld):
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


def ends_at_the_deadline(lease: Lease) -> Objections:
    """The outcome is `deadline`, with just the silent friends missing, and the groups are freed."""
    decision, silent = lease.end or lease.decision, friends_that_logged(lease, AckWithheld)
    if not decision or not silent:
        return
    acked = {ack.slot for ack in lease.accepted}
    missing = {slot for slot in range(8) if decision.missing_seats >> slot & 1}
    if decision.outcome != DEADLINE:
        message = f"{lease.name} ended as `{decision.outcome}`, not as `{DEADLINE}`"
        yield failed(message, at=decision.line)
    elif not missing.issuperset(silent) or missing & acked:
        message = f"missingSeats={decision.missing_seats:X}, though {seats(silent)} sent no ack"
        yield failed(message, at=decision.line)
    elif lease.end and not isinstance(lease.end, Released) and not lease.met_a_freezing_event:
        yield failed(f"{lease.name} was retired, and never released", at=decision.line)


def no_event_delayed_the_release(lease: Lease) -> Objections:
    """A freezing event may hold past the deadline, so the run cannot show that it is kept."""
    if wait := lease.first(WaitingForEvent):
        message = f"event {wait.event:X} delayed the release of {lease.name}"
        yield inconclusive(message, Cause.SETUP, wait.line)


def release_follows_the_decision(lease: Lease) -> Objections:
    """In the trace, the release row comes within 250 ms of the decision's."""
    rows = {row.site: row for row in reversed(read(lease.since, TracedStep))}
    decided, released = rows.get("decided"), rows.get("release-failed")
    if decided and released and not lease.met_a_freezing_event:
        gap = released.ms - decided.ms
        if gap > GRACE_MS:
            message = f"the release came {gap} ms after the decision, not within {GRACE_MS}"
            yield failed(message, at=(decided.line, released.line))


RULES = Rulebook(
    AdmissionTimeout,
    promises.publishes_under_the_hold,
    a_friend_withheld_its_ack,
    ends_at_the_deadline,
    *promises.ENDING_PROMISES,
    release_follows_the_decision,
    no_event_delayed_the_release,
    whole_hold_is_logged,
)


@decide.register
def _(check: AdmissionTimeout, evidence: Evidence) -> Finding:
    held = holds_for(check, evidence)
    ends = [lease.end for lease in held if lease.end]
    after = " and ".join(f"{end.elapsed_ms} ms (menu={end.menu})" for end in ends)
    fine = passed(f"with no ack, released after {after}", at=[end.line for end in ends])
    return conclude(RULES.apply(*held) + promises_in_place_of_admission(check, held), fine)
