"""What the barrier promises of every lease, however it ends."""

from judge.checks.admission.arrivals import each_ack_follows_a_real_arrival
from judge.checks.admission.lease import ALL_ARRIVED, DEADLINE, DEADLINE_MS, GRACE_MS, Lease
from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import Objections, warning
from judge.evidence.lines.admission import (
    Abandoned,
    Decided,
    Deferred,
    LeaseState,
    LetThrough,
    Released,
    Retired,
)
from judge.evidence.lines.grammar import between, read
from judge.evidence.lines.sync import HostArrived
from judge.finding import failed, inconclusive
from scenarios.game.log_marks import STATE_HASH
from scenarios.game.memory import ADMISSION_HOLD_MASK
from scenarios.game.objects import ENEMY_TYPES

ENEMY_GROUPS = sum(1 << kind for kind in ENEMY_TYPES)


def defers_both_groups_first(lease: Lease) -> Objections:
    """A hold starts with the deferral of group 0, then of group 1, under one challenge."""
    deferrals = lease.all(Deferred)
    groups = [event.group if isinstance(event, Deferred) else None for event in lease.events]
    if groups == [0]:
        return
    if groups[:2] != [0, 1] or len(deferrals) != 2:
        message = f"{lease.name} does not start with `deferred group=0`, then `group=1`"
        yield missing(message, overdue=lease.is_logged_from_its_start, at=lease.start)
    elif len({d.challenge for d in deferrals} | {s.challenge for s in lease.all(LeaseState)}) > 1:
        yield failed(f"{lease.name} changed its challenge during the hold", at=lease.start)


def freezes_axel_too(lease: Lease) -> Objections:
    """The lease owns the boss and mob groups, but for a bit that the game had set itself."""
    deferrals = lease.all(Deferred)
    for deferral in deferrals:
        due = ENEMY_GROUPS & ~deferrals[0].mask
        if deferral.owned != due:
            yield failed(f"{lease.name} has owned={deferral.owned:X}, not {due:X}", deferral.line)
        elif deferral.group == 1 and deferral.mask & ADMISSION_HOLD_MASK != ADMISSION_HOLD_MASK:
            message = f"{lease.name} holds mask {deferral.mask:X}, not {ADMISSION_HOLD_MASK:X}"
            yield failed(message, at=deferral.line)
        elif due != ENEMY_GROUPS:
            yield warning(f"{lease.name} has owned={due:X}: the game had frozen the rest itself")


def has_a_fresh_identity(lease: Lease) -> Objections:
    """Each lease has a new incarnation, challenge and epoch."""
    if not (own := lease.first(Deferred)):
        return
    if not int(own.challenge, 16):
        yield failed(f"{lease.name} has no challenge", at=own.line)
    for old in (old for earlier in lease.earlier for old in earlier.all(Deferred)[:1]):
        if own.incarnation <= old.incarnation:
            message = f"a later hold has incarnation {own.incarnation}, which is not new"
            yield failed(message, at=(own.line, old.line))
        if own.challenge == old.challenge:
            yield failed(f"{lease.name} reuses challenge {own.challenge}", at=(own.line, old.line))
    new = lease.publication
    for used in (earlier.publication for earlier in lease.earlier):
        if new and used and new.epoch == used.epoch:
            yield failed(f"{lease.name} reuses epoch {new.epoch}", at=(new.line, used.line))


def publishes_under_the_hold(lease: Lease) -> Objections:
    """The room is announced while held. Otherwise no friend can ever arrive."""
    decision, published = lease.decision, lease.publication
    if published and lease.first(Deferred):
        for early in read(
            between(lease.host.room_around(lease.start), None, lease.start), HostArrived
        ):
            if early.epoch == published.epoch:
                message = f"the host announced epoch {early.epoch} before {lease.name} began"
                yield failed(message, at=(early.line, lease.start))
    if not decision or decision.outcome not in (ALL_ARRIVED, DEADLINE):
        return
    if not published and decision.epoch and not lease.is_logged_from_its_start:
        message = f"the host's log starts inside {lease.name}, after it published epoch"
        yield inconclusive(f"{message} {decision.epoch}", at=decision.line)
    elif not published or published.line.number > decision.line.number or not decision.epoch:
        message = f"{lease.name} reached `{decision.outcome}` with its room not published"
        overdue = lease.is_logged_from_its_start or not decision.epoch
        yield missing(message, overdue=overdue, at=decision.line)
    elif published.epoch != decision.epoch:
        message = f"{lease.name} published epoch {published.epoch}, and ended in {decision.epoch}"
        yield failed(message, at=(published.line, decision.line))


def accepts_only_its_own_acks(lease: Lease) -> Objections:
    """An ack counts only after the publication, and for that epoch."""
    published = lease.publication
    for ack in lease.accepted:
        message = f"{lease.name} accepted an ack for epoch {ack.epoch}"
        if not published or ack.line.number < published.line.number:
            overdue = lease.is_logged_from_its_start
            yield missing(f"{message} before publishing", overdue=overdue, at=ack.line)
        elif ack.epoch != published.epoch:
            yield failed(f"{message}; it published {published.epoch}", (ack.line, published.line))


def released_only_after_every_ack(lease: Lease) -> Objections:
    """The host never fabricates an arrival."""
    for state in lease.all(LeaseState):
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


def keeps_its_deadline(lease: Lease) -> Objections:
    """The deadline falls at 15,000 ms, and only a freezing event holds past 15,250."""
    decision, limit = lease.decision, DEADLINE_MS + GRACE_MS
    end = None if lease.met_a_freezing_event else lease.end
    if decision and decision.outcome == DEADLINE and decision.elapsed_ms < DEADLINE_MS:
        message = f"{lease.name} gave up after {decision.elapsed_ms} ms, before {DEADLINE_MS}"
        yield failed(message, at=decision.line)
    watched = was_watched(lease.evidence, lease.start, limit / 1000 + DELIVERY_SECONDS)
    if watched and not decision and not lease.first(Abandoned):
        yield failed(f"{lease.name} was still held long after {limit} ms", at=lease.start)
    # The game thread serves no deadline during a load.
    late = (s for s in (end, decision) if s and not isinstance(s, Retired) and s.elapsed_ms > limit)
    if state := next(late, None):
        yield failed(f"{lease.name} was held {state.elapsed_ms} ms, past {limit}", at=state.line)


def ends_once_as_decided(lease: Lease) -> Objections:
    """The first decision is final, and the lease ends once, before the host plays on."""
    states = lease.all(LeaseState)
    if len(lease.all(Decided)) > 1 or len(lease.endings) > 1:
        yield failed(f"{lease.name} was decided or ended twice", at=states[-1].line)
    elif len(outcomes := dict.fromkeys(state.outcome for state in states)) > 1:
        yield failed(f"{lease.name} changed its outcome: {', '.join(outcomes)}", states[-1].line)
    elif not lease.end and (lease.successor or lease.since.count(STATE_HASH) > 1):
        yield failed(f"the host played on, and {lease.name} never ended", at=lease.start)
    elif states and not lease.end and not lease.met_a_freezing_event and not lease.first(Abandoned):
        message = f"{lease.name} was decided, and never released"
        if was_watched(lease.evidence, states[0].line, DELIVERY_SECONDS):
            yield failed(message, at=states[0].line)


def ending_fits_the_outcome(lease: Lease) -> Objections:
    """Only `all-arrived` admits, and only a load or the game's own unfreezing retires."""
    if not (end := lease.end):
        return
    admits = end.outcome == ALL_ARRIVED
    if isinstance(end, Retired):
        freed = not end.mask & (end.deferred | end.owned)
        loaded = any(load.line.number > lease.start.number for load in lease.host.loads)
        fits = end.outcome == "load-changed" or freed or loaded or lease.met_a_freezing_event
    else:
        fits = bool(end.admitted) == admits and end.outcome != "load-changed"
    if not fits or end.failed == admits:
        how = "admitted" if end.admitted else "a failed barrier"
        how = "retired" if isinstance(end, Retired) else f"released as {how}"
        message = f"{lease.name} was {how}, with outcome={end.outcome} failed={end.failed:d}"
        yield failed(message, at=end.line)


def frees_exactly_its_own_groups(lease: Lease) -> Objections:
    """A release frees every held group that is still frozen; a retirement frees none."""
    if not (end := lease.end):
        return
    held = end.deferred | end.owned
    due = held & end.mask if isinstance(end, Released) else 0
    if end.released != due:
        yield failed(f"{lease.name} has released={end.released:X}, not {due:X}", at=end.line)
    elif end.admitted and due != held and not lease.met_a_freezing_event:
        message = f"groups {held & ~due:X} of {lease.name} were free before its release"
        yield failed(message, at=end.line)
    elif end.admitted and not lease.met_a_freezing_event:
        for early in read(lease.held, LetThrough)[:1]:
            message = f"{lease.name} let group {early.group} be freed during the hold"
            yield failed(f"{message} (why={early.why})", at=early.line)


def peer_down_counts_only_once_published(lease: Lease) -> Objections:
    """A friend's down from an earlier room cannot end a hold."""
    decision = lease.decision
    if decision and decision.outcome == "peer-downed" and not decision.epoch:
        yield failed(f"{lease.name} ended as `peer-downed` before publishing", at=decision.line)


ENDING_PROMISES = (
    keeps_its_deadline,
    ends_once_as_decided,
    ending_fits_the_outcome,
    frees_exactly_its_own_groups,
    peer_down_counts_only_once_published,
)
PROMISES = (
    defers_both_groups_first,
    freezes_axel_too,
    has_a_fresh_identity,
    publishes_under_the_hold,
    accepts_only_its_own_acks,
    released_only_after_every_ack,
    each_ack_follows_a_real_arrival,
    *ENDING_PROMISES,
)
