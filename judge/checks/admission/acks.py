"""What the barrier promises about acks: which count, and that only they admit the party."""

from judge.checks.admission.lease import ALL_ARRIVED, BARRIER_CHECKS, DEADLINE, Lease, holds, seats
from judge.checks.overdue import missing
from judge.checks.rules import Objections, standing
from judge.evidence.lines.admission import Ack, Deferred, LeaseState
from judge.evidence.lines.grammar import between, read
from judge.finding import failed

# These say that the ack is not for the lease. The other refusals are about who sent it.
WRONG_LEASE = ("no-lease", "challenge", "not-held", "before-publication", "epoch", "room")


@standing(holds, *BARRIER_CHECKS)
def accepts_only_its_own_acks(lease: Lease) -> Objections:
    """An ack counts only after the publication, for that epoch, and once for each friend."""
    published, acked = lease.publication, set()
    for ack in lease.accepted:
        message = f"{lease.name} accepted an ack for epoch {ack.epoch}"
        if not published or ack.line.number < published.line.number:
            overdue = lease.is_logged_from_its_start
            yield missing(f"{message} before publishing", overdue=overdue, at=ack.line)
        elif ack.epoch != published.epoch:
            yield failed(f"{message}; it published {published.epoch}", (ack.line, published.line))
        elif ack.slot in acked:
            yield failed(f"{message} twice from {seats([ack.slot])}", at=ack.line)
        acked.add(ack.slot)


@standing(holds, *BARRIER_CHECKS)
def released_only_after_every_ack(lease: Lease) -> Objections:
    """The host never fabricates an arrival."""
    for state in lease.all(LeaseState) if lease.outcome else ():
        if state.outcome != ALL_ARRIVED and not state.admitted:
            continue
        acked = {ack.slot for ack in lease.accepted if ack.line.number < state.line.number}
        required = max(1, state.required, *(deferral.seats for deferral in lease.all(Deferred)))
        counted_short = bool(state.missing_seats) or state.acked < required
        if counted_short or len(acked) < required:
            message = (
                f"{lease.name} admitted the party with {min(len(acked), state.acked)} of "
                f"{required} acks accepted, and missingSeats={state.missing_seats:X}"
            )
            overdue = counted_short or lease.is_logged_from_its_start
            yield missing(message, overdue=overdue, at=state.line)
            return


@standing(holds, *BARRIER_CHECKS)
def accepts_an_ack_that_is_due(lease: Lease) -> Objections:
    """While the lease waits, an ack for its published epoch is not refused as another lease's."""
    if published := lease.publication:
        waiting = between(lease.since, published.line, lease.decision and lease.decision.line)
        for ack in read(waiting, Ack):
            if ack.epoch == published.epoch and ack.result in WRONG_LEASE:
                message = f"{lease.name} refused the ack of {seats([ack.slot])} as `{ack.result}`"
                yield failed(f"{message}, while it waited for it", at=ack.line)


@standing(holds, *BARRIER_CHECKS)
def counts_its_acks(lease: Lease) -> Objections:
    """`seats` and `missingSeats` agree with the accepted acks. A deadline has a friend missing."""
    for ack in lease.accepted:
        if ack.missing_seats >> ack.slot & 1:
            yield failed(f"{seats([ack.slot])} is still missing after its ack", at=ack.line)
    if not lease.outcome or not lease.is_logged_from_its_start:
        return
    acked = {ack.slot for ack in lease.accepted}
    for state in lease.all(LeaseState):
        awaited = state.missing_seats.bit_count()
        # Whether a seat that has left still counts as missing is not documented.
        miscounted = lease.outcome in (ALL_ARRIVED, DEADLINE) and (
            awaited != state.required - len(acked) or (lease.outcome == DEADLINE and not awaited)
        )
        if state.acked != len(acked) or miscounted:
            told = f"seats={state.required}/{state.acked} missingSeats={state.missing_seats:X}"
            message = f"{lease.name} accepted {len(acked)} ack(s), and is `{state.outcome}` with"
            yield failed(f"{message} {told}", at=state.line)
            return
