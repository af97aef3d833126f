"""Arrivals at Axel II: the host's must be held, and a friend's must be real."""

from itertools import islice

from judge.checks.admission.lease import (
    AXEL_ROOM,
    BARRIER_CHECKS,
    Lease,
    holds,
    is_switched_off,
    seats,
    the_host,
)
from judge.checks.coop.session import Member, came_together
from judge.checks.games import RecordedGame, axel_hits, friend_games, seat_in_slot
from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import Objections, standing
from judge.evidence.budgets import BOSS_HITS, is_spent
from judge.evidence.lines.admission import (
    Ack,
    AckQueued,
    AckWithheld,
    Configured,
    Deferred,
    LetThrough,
)
from judge.evidence.lines.grammar import between, read
from judge.evidence.lines.sync import HostArrived
from judge.evidence.log import Line, Log
from judge.finding import failed, inconclusive
from scenarios.game.log_marks import STATE_HASH
from scenarios.game.places import AXEL_II, HALL

# An ack and its arrival are logged in one pass, so a gap this long is not the runner's polling.
SAME_PASS_SECONDS = 2
MISSION_WON = "[mission-mirror] host end trap=mission_complete"
NOBODY_TO_WAIT_FOR = {"disabled", "not-host", "solo"}


def slots_that_logged(lease: Lease, kind: type[AckQueued | AckWithheld]) -> list[int]:
    if not (published := lease.publication or lease.decision):
        return []
    return [
        friend.slot
        for friend in friend_games(lease.evidence)
        if any(ack.epoch == published.epoch for ack in read(friend.log, kind))
    ]


def ack_came_late(lease: Lease) -> bool:
    """The host's first refusal of an ack for the lease's epoch came after the decision."""
    if not (decision := lease.decision):
        return False
    acks = [ack for ack in read(lease.since, Ack) if ack.epoch == decision.epoch]
    refused = [ack for ack in acks if ack.result not in ("accepted", "duplicate")]
    return bool(refused) and refused[0].line.number > decision.line.number


def sender_of(lease: Lease, ack: Ack) -> Member:
    return Member(lease.evidence, seat_in_slot(lease.evidence, ack.slot), hosts=False)


def _played_on_after_loading(friend: Member, queued: AckQueued) -> bool:
    """Whether the friend's log goes past the point at which `client arrived` was due."""
    after = friend.log.after(queued.line.number)
    loaded = friend.visits(AXEL_II.location)
    left = any(load.line.number > queued.line.number for load in friend.loads)
    return bool(loaded) and (left or after.count(STATE_HASH) > 0)


def _is_at_axel(friend: Member, queued: AckQueued) -> bool:
    """Whether the ack names Axel's room, as does the friend's last load if one is logged."""
    loads = [load for load in friend.loads if load.line.number < queued.line.number]
    return {queued.room, *(load.location[:2] for load in loads[-1:])} == {AXEL_ROOM}


def _queued_too_soon(friend: Member, queued: Line, arrival: Line, accepted: str) -> Objections:
    """Objects to an ack queued before the arrival, unless only trace rows lie between them."""
    gap = between(friend.log, queued, arrival)
    loaded = any(queued.number < load.line.number < arrival.number for load in friend.loads)
    first, last = (friend.evidence.time_of(line) for line in (queued, arrival))
    late = first is not None and last is not None and last - first >= SAME_PASS_SECONDS
    if late or gap.count("") > gap.count("[axel-boundary] "):
        message = f"{accepted}, queued before it had arrived"
        yield missing(message, overdue=loaded or late, at=(queued, arrival))


@standing(holds, *BARRIER_CHECKS)
def each_ack_follows_a_real_arrival(lease: Lease) -> Objections:
    """The friend's own log shows it arriving at Axel II in that epoch, and queuing the ack."""
    for ack in lease.accepted:
        friend = sender_of(lease, ack)
        accepted = f"the host accepted an ack from {seats([ack.slot])} for epoch {ack.epoch}"
        arrival = friend.arrivals.get(ack.epoch)
        queued = next((q for q in read(friend.log, AckQueued) if q.epoch == ack.epoch), None)
        waited = was_watched(lease.evidence, ack.line, DELIVERY_SECONDS)
        if withheld := [w.line for w in read(friend.log, AckWithheld) if w.epoch == ack.epoch]:
            yield failed(f"{accepted}, which it withheld", at=(ack.line, *withheld))
        elif not queued:
            played_on = len(list(islice(friend.samples(ack.epoch), 2))) == 2
            overdue = played_on or waited or friend.has_left(ack.epoch)
            never = "which it never queued" if arrival else "in which it never arrived"
            yield missing(f"{accepted}, {never}", overdue=overdue, at=ack.line)
        elif not arrival:
            message = f"{accepted}, queued with no `client arrived` line for that epoch"
            overdue = waited or _played_on_after_loading(friend, queued)
            yield missing(message, overdue=overdue, at=(ack.line, queued.line))
        elif arrival.location != AXEL_II.location or not _is_at_axel(friend, queued):
            yield failed(f"{accepted}, in which it was not at Axel II", (arrival.line, queued.line))
        elif queued.line.number < arrival.line.number:
            yield from _queued_too_soon(friend, queued.line, arrival.line, accepted)


def _hits_too_soon(log: Log, whose: str) -> Objections:
    if hits := axel_hits(log):
        yield failed(f"Axel built a hit in the {whose}'s game before both arrivals", hits[0].line)
    elif is_spent(log, BOSS_HITS):
        yield inconclusive(f"the {whose}'s budget of boss [hit] lines was spent before the hold")


@standing(holds, *BARRIER_CHECKS)
def axel_waits_for_both_arrivals(lease: Lease) -> Objections:
    """Axel builds no hit during the hold, nor in a friend's game before it has arrived."""
    yield from _hits_too_soon(lease.held, lease.host.name)
    for ack in lease.accepted:
        friend = sender_of(lease, ack)
        if arrival := friend.arrivals.get(ack.epoch):
            loads = [load for load in friend.loads if load.line.number < arrival.line.number]
            if loads and loads[-1].location == arrival.location:
                intro = between(friend.log, loads[-1].line, arrival.line)
                yield from _hits_too_soon(intro, friend.name)


@standing(the_host, *BARRIER_CHECKS)
def every_way_in_is_held(host: RecordedGame) -> Objections:
    """Whenever the host walks from the Hall to Axel II with a friend in session, it is held."""
    has_barrier = bool(read(host.log, Configured)) or bool(read(host.log, Deferred))
    if not has_barrier or is_switched_off(host):
        return
    halls = {visit.load.line for visit in host.visits(HALL.location)}
    for visit in host.visits(AXEL_II.location):
        hall, load, following = visit
        stay = between(host.log, load.line, following)
        arrivals, let_through = read(stay, HostArrived), read(stay, LetThrough)
        if not hall or hall not in halls or not arrivals or read(stay, Deferred):
            continue
        whys = {one.why for one in let_through}
        if whys & NOBODY_TO_WAIT_FOR or host.was_warped(hall, load.line):
            continue
        armed = bool(whys - {"already-published"})
        # Without a journal, only the Hall's won fight tells a walk from a warp.
        walked = host.evidence.steps or between(host.log, hall, load.line).count(MISSION_WON)
        overdue = armed or (bool(walked) and came_together(host, visit))
        message = "the host came to Axel II from the Hall, and was not held"
        at = [*(one.line for one in let_through[:1]), arrivals[0].line]
        yield missing(message, overdue=overdue, at=at)
