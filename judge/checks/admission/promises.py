"""What the barrier promises of every lease, however it ends."""

from judge.checks.admission.lease import (
    ALL_ARRIVED,
    BARRIER_CHECKS,
    DEADLINE,
    DEADLINE_MS,
    GRACE_MS,
    Lease,
    holds,
)
from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import Objections, standing, warning
from judge.evidence.lines.admission import (
    Abandoned,
    Decided,
    Deferred,
    LeaseState,
    LetThrough,
    Published,
    Released,
    Retired,
    TracedStep,
)
from judge.evidence.lines.grammar import between, latest, read, stream
from judge.evidence.lines.sync import HostArrived, LoadComplete
from judge.evidence.lines.targeting import TargetStats
from judge.finding import Cause, failed, inconclusive, unreadable
from scenarios.format.checks import FightStarts, HoldNoDamage
from scenarios.game.log_marks import STATE_HASH
from scenarios.game.memory import ADMISSION_HOLD_MASK
from scenarios.game.objects import ENEMY_TYPES

TWO_DEADLINES_IN_FRAMES = 2 * DEADLINE_MS * 60 // 1000
ENEMY_GROUPS = sum(1 << kind for kind in ENEMY_TYPES)
PARTY_GROUPS = ADMISSION_HOLD_MASK & ~ENEMY_GROUPS


@standing(holds, *BARRIER_CHECKS, HoldNoDamage)
def whole_hold_is_logged(lease: Lease) -> Objections:
    """The log has both ends of the hold."""
    if not lease.end and not lease.first(Abandoned):
        yield lease.unfinished()
    elif not lease.is_logged_from_its_start:
        yield unreadable(f"the host's log starts inside {lease.name}", at=lease.start)


@standing(holds, *BARRIER_CHECKS)
def defers_both_groups_first(lease: Lease) -> Objections:
    """A hold starts with the deferral of group 0, then of group 1."""
    deferrals = lease.all(Deferred)
    groups = [event.group if isinstance(event, Deferred) else None for event in lease.events]
    if groups == [0]:
        return
    if groups[:2] != [0, 1] or len(deferrals) != 2:
        message = f"{lease.name} does not start with `deferred group=0`, then `group=1`"
        yield missing(message, overdue=lease.is_logged_from_its_start, at=lease.start)


@standing(holds, *BARRIER_CHECKS)
def keeps_its_terms(lease: Lease) -> Objections:
    """A lease keeps the challenge, the held groups and the required friends that it began with."""
    deferrals, states = lease.all(Deferred), lease.all(LeaseState)
    if len({d.challenge for d in deferrals} | {s.challenge for s in states}) > 1:
        yield failed(f"{lease.name} changed its challenge during the hold", at=lease.start)
    # The game itself may have taken groups away.
    if lease.outcome in ("native-cleared", "load-changed") or lease.met_a_freezing_event:
        return
    terms = {(PARTY_GROUPS, d.owned, d.seats): d.line for d in deferrals}
    terms |= {(s.deferred, s.owned, s.required): s.line for s in states}
    if len(terms) > 1:
        told = (f"deferred={held:X} owned={owned:X} seats={seats}" for held, owned, seats in terms)
        yield failed(f"{lease.name} had {', then '.join(told)}", at=terms.values())


@standing(holds, *BARRIER_CHECKS)
def freezes_axel_too(lease: Lease) -> Objections:
    """The lease freezes the boss and mob groups too, except any that the game had frozen."""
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


@standing(holds, *BARRIER_CHECKS)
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


@standing(holds, *BARRIER_CHECKS)
def announces_its_room_once(lease: Lease) -> Objections:
    """The room is announced once, and not before the hold has begun."""
    if not (published := lease.publication) or not lease.first(Deferred):
        return
    before = between(lease.host.room_around(lease.start), None, lease.start)
    for early in read(before, HostArrived):
        if early.epoch == published.epoch:
            message = f"the host announced epoch {early.epoch} before {lease.name} began"
            yield failed(message, at=(early.line, lease.start))
    for again in [one for one in lease.all(Published) if one.bound][1:]:
        yield failed(f"{lease.name} published its room twice", at=(published.line, again.line))


@standing(holds, *BARRIER_CHECKS)
def publishes_under_the_hold(lease: Lease) -> Objections:
    """The room is announced while the host is held. Otherwise no friend can ever arrive."""
    decision, published = lease.decision, lease.publication
    must_publish = lease.outcome in (ALL_ARRIVED, DEADLINE)
    if not decision or not (must_publish or published or decision.epoch):
        return
    # The mod does not publish while a group that is not the lease's is frozen.
    blocked = decision.mask & ~(decision.deferred | decision.owned)
    if not published and decision.epoch and not lease.is_logged_from_its_start:
        message = f"the host's log starts inside {lease.name}, after it published epoch"
        yield inconclusive(f"{message} {decision.epoch}", at=decision.line)
    elif not published and not decision.epoch and lease.outcome == DEADLINE and blocked:
        message = f"a group that the game had frozen kept {lease.name} from publishing its room"
        yield inconclusive(message, Cause.SETUP, decision.line)
    elif not published or published.line.number > decision.line.number or not decision.epoch:
        message = f"{lease.name} reached `{decision.outcome}` with its room not published"
        overdue = lease.is_logged_from_its_start or not decision.epoch
        yield missing(message, overdue=overdue, at=decision.line)
    elif other := next((s for s in lease.all(LeaseState) if s.epoch != published.epoch), None):
        message = f"{lease.name} published epoch {published.epoch}, and ended in {other.epoch}"
        yield failed(message, at=(published.line, other.line))


def _went_on_for_long(lease: Lease) -> bool:
    """Bare logs have no clock, but their `stats` lines count the frames of a hold."""
    first, last = next(stream(lease.since, TargetStats), None), latest(lease.since, TargetStats)
    return bool(first and last and last.frame - first.frame > TWO_DEADLINES_IN_FRAMES)


@standing(holds, *BARRIER_CHECKS)
def keeps_its_deadline(lease: Lease) -> Objections:
    """The deadline falls at 15,000 ms, and only a freezing event holds past 15,250."""
    decision, limit = lease.decision, DEADLINE_MS + GRACE_MS
    end = None if lease.met_a_freezing_event else lease.end
    if decision and lease.outcome == DEADLINE and decision.elapsed_ms < DEADLINE_MS:
        message = f"{lease.name} gave up after {decision.elapsed_ms} ms, before {DEADLINE_MS}"
        yield failed(message, at=decision.line)
    watched = was_watched(lease.evidence, lease.start, limit / 1000 + DELIVERY_SECONDS)
    if not decision and not lease.first(Abandoned) and (watched or _went_on_for_long(lease)):
        yield failed(f"{lease.name} was still held long after {limit} ms", at=lease.start)
    # The game thread serves no deadline during a load.
    late = (s for s in (end, decision) if s and not isinstance(s, Retired) and s.elapsed_ms > limit)
    if state := next(late, None):
        yield failed(f"{lease.name} was held {state.elapsed_ms} ms, past {limit}", at=state.line)


@standing(holds, *BARRIER_CHECKS)
def ends_once_as_decided(lease: Lease) -> Objections:
    """The first decision is final, and the lease ends once, before the host plays on."""
    states = lease.all(LeaseState)
    if len(lease.all(Decided)) > 1 or len(lease.endings) > 1:
        yield failed(f"{lease.name} was decided or ended twice", at=states[-1].line)
    elif changed := [state for state in states if state.outcome != lease.outcome]:
        message = f"{lease.name} changed its outcome: {lease.outcome}, {changed[0].outcome}"
        yield failed(message, at=changed[0].line)
    elif lease.end and states[-1] is not lease.end:
        yield failed(f"{lease.name} was decided after it had ended", at=states[-1].line)
    elif not lease.end and (lease.successor or lease.since.count(STATE_HASH) > 1):
        yield failed(f"the host played on, and {lease.name} never ended", at=lease.start)
    elif states and not lease.end and not lease.met_a_freezing_event and not lease.first(Abandoned):
        message = f"{lease.name} was decided, and never released"
        if was_watched(lease.evidence, states[0].line, DELIVERY_SECONDS):
            yield failed(message, at=states[0].line)


@standing(holds, *BARRIER_CHECKS)
def ending_fits_the_outcome(lease: Lease) -> Objections:
    """Only `all-arrived` admits, and only a load or the game's own unfreezing retires."""
    if not lease.outcome or not (end := lease.end):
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
    elif (decision := lease.decision) and decision.failed != end.failed:
        message = (
            f"{lease.name} was decided as `{decision.outcome}`, yet failed={decision.failed:d}"
        )
        yield failed(message, at=decision.line)


@standing(holds, *BARRIER_CHECKS)
def release_follows_the_decision(lease: Lease) -> Objections:
    """The release comes within 250 ms of the decision, unless a freezing event is in the way."""
    decision, release = lease.decision, lease.first(Released)
    if not decision or not release or lease.met_a_freezing_event:
        return
    gaps = [(release.elapsed_ms - decision.elapsed_ms, decision.line, release.line)]
    rows = {row.site: row for row in reversed(read(lease.since, TracedStep))}
    decided, released = rows.get("decided"), rows.get("release") or rows.get("release-failed")
    if decided and released:
        gaps.append((released.ms - decided.ms, decided.line, released.line))
    for gap, *lines in gaps:
        if not 0 <= gap <= GRACE_MS:
            message = f"the release came {gap} ms after the decision, not within {GRACE_MS}"
            yield failed(message, at=lines)


@standing(holds, *BARRIER_CHECKS)
def releases_only_in_its_own_load(lease: Lease) -> Objections:
    """After a new load a lease is retired. A release would free the new room's groups."""
    if release := lease.first(Released):
        loads = [load.line for load in read(lease.held, LoadComplete)]
        serials = {d.load for d in lease.all(Deferred)} | {s.load for s in lease.all(LeaseState)}
        if loads or len(serials - {None}) > 1:
            message = f"{lease.name} was released after a new load, and not retired"
            yield failed(message, at=(release.line, *loads[:1]))


@standing(holds, *BARRIER_CHECKS, FightStarts)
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


@standing(holds, *BARRIER_CHECKS)
def peer_down_counts_only_once_published(lease: Lease) -> Objections:
    """A friend's down from an earlier room cannot end a hold."""
    decision = lease.decision
    if decision and decision.outcome == "peer-downed" and not decision.epoch:
        yield failed(f"{lease.name} ended as `peer-downed` before publishing", at=decision.line)
