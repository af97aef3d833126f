"""Break what the barrier promises of every lease."""

from controls.catalogue import forgeries
from controls.catalogue.control import INCONCLUSIVE, Case, control
from controls.spoiling.logs import (
    appended,
    doubled,
    edited,
    ending_at,
    inserted,
    moved,
    reworded,
    set_fields,
    with_fields,
    without,
)
from controls.spoiling.not_applicable import need
from controls.spoiling.records import watched_for_longer
from judge.checks.admission import acks, admitted, arrivals, promises
from judge.checks.admission.arrivals import sender_of
from judge.checks.admission.lease import ALL_ARRIVED, DEADLINE, DEADLINE_MS, GRACE_MS
from judge.checks.coop.session import Member
from judge.evidence.lines.admission import (
    TAG,
    Ack,
    AckQueued,
    Decided,
    Deferred,
    LeaseState,
    Published,
    Released,
)
from judge.evidence.lines.grammar import read
from judge.evidence.model import Evidence
from scenarios.game.places import HALL


def deferral(case: Case, group: int) -> Deferred:
    need(case.lease.is_logged_from_its_start)
    return need(next((d for d in case.lease.all(Deferred) if d.group == group), None))


def release(case: Case) -> Released:
    return need(case.lease.first(Released))


def ending_with(case: Case, **fields: object) -> Evidence:
    return with_fields(case.evidence, case.lease.all(LeaseState), **fields)


def _publication(case: Case) -> Published:
    need(release(case).outcome in (ALL_ARRIVED, DEADLINE))
    return need(case.lease.publication)


def _ack(case: Case) -> Ack:
    need(release(case).admitted)
    return need(case.lease.accepted)[-1]


def acking_friend(case: Case) -> tuple[Member, int]:
    ack = _ack(case)
    return sender_of(case.lease, ack), ack.epoch


def _queued(case: Case) -> list[AckQueued]:
    friend, epoch = acking_friend(case)
    return [queued for queued in read(friend.log, AckQueued) if queued.epoch == epoch]


@control("group 0 is never deferred", promises.defers_both_groups_first)
def _(case: Case) -> Evidence:
    return without(case.evidence, [deferral(case, 0)])


@control("group 1 is never deferred", promises.defers_both_groups_first)
def _(case: Case) -> Evidence:
    return without(case.evidence, [deferral(case, 1)])


@control("group 1 is deferred before group 0", promises.defers_both_groups_first)
def _(case: Case) -> Evidence:
    return moved(case.evidence, deferral(case, 0).line, after=deferral(case, 1).line)


@control("the challenge changes during the hold", promises.keeps_its_terms)
def _(case: Case) -> Evidence:
    return ending_with(case, challenge="F" * 16)


@control("the lease gives up the enemies' groups during the hold", promises.keeps_its_terms)
def _(case: Case) -> Evidence:
    need(deferral(case, 0) and _publication(case) and not case.lease.met_a_freezing_event)
    return ending_with(case, owned=0)


@control("the lease does not own the enemies' groups", promises.freezes_axel_too)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, [deferral(case, 0), deferral(case, 1)], owned=0)


@control("only the party is frozen", promises.freezes_axel_too)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, [deferral(case, 1)], mask="00000003")


@control("the lease has no challenge", promises.has_a_fresh_identity)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, case.lease.events, challenge="0" * 16)


@control("a second lease reuses the challenge", promises.has_a_fresh_identity)
def _(case: Case) -> Evidence:
    old = need(need(case.lease.earlier)[-1].first(Deferred))
    return with_fields(case.evidence, case.lease.events, challenge=old.challenge)


@control("a second lease reuses the incarnation", promises.has_a_fresh_identity)
def _(case: Case) -> Evidence:
    old = need(case.lease.earlier)[-1]
    return with_fields(case.evidence, case.lease.events, incarnation=old.incarnation)


@control("the room is published twice", promises.announces_its_room_once)
def _(case: Case) -> Evidence:
    need(deferral(case, 0))
    return doubled(case.evidence, _publication(case))


@control("the room is never published", promises.publishes_under_the_hold)
def _(case: Case) -> Evidence:
    return without(case.evidence, [_publication(case)])


@control("the published epoch is not bound to the lease", promises.publishes_under_the_hold)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, [_publication(case)], bound=0)


@control("the lease ends in another epoch", promises.publishes_under_the_hold)
def _(case: Case) -> Evidence:
    return ending_with(case, epoch=_publication(case).epoch + 1)


@control("an ack for the previous epoch is accepted", acks.accepts_only_its_own_acks)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, [_ack(case)], epoch=_ack(case).epoch - 1)


@control("an ack is accepted before the publication", acks.accepts_only_its_own_acks)
def _(case: Case) -> Evidence:
    return moved(case.evidence, _ack(case).line, after=deferral(case, 1).line)


@control("an ack is accepted twice", acks.accepts_only_its_own_acks)
def _(case: Case) -> Evidence:
    return doubled(case.evidence, _ack(case))


@control("an ack that is due is refused", acks.accepts_an_ack_that_is_due)
def _(case: Case) -> Evidence:
    published = _publication(case)
    ack = f"slot=1 epoch={published.epoch} result=challenge incarnation={published.incarnation}"
    return inserted(case.evidence, published.line, f"{TAG}ack {ack}")


@control("the lease miscounts its acks", acks.counts_its_acks)
def _(case: Case) -> Evidence:
    need(deferral(case, 0) and _publication(case))
    return ending_with(case, seats=f"{release(case).required}/{release(case).acked + 1}")


@control("the party is admitted with no ack", acks.released_only_after_every_ack)
def _(case: Case) -> Evidence:
    return without(case.evidence, [_ack(case)])


@control("the party is admitted on a refused ack", acks.released_only_after_every_ack)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, [_ack(case)], result="challenge")


@control("the ack comes after the release", acks.released_only_after_every_ack)
def _(case: Case) -> Evidence:
    return moved(case.evidence, _ack(case).line, after=release(case).line)


@control("the party is admitted with a seat missing", acks.released_only_after_every_ack)
def _(case: Case) -> Evidence:
    def admitted(text: str) -> list[str]:
        text = text.replace("failed-barrier native-fallback", "admitted")
        return [set_fields(text, outcome=ALL_ARRIVED, failed=0, missingSeats=2)]

    return edited(case.evidence, case.lease.all(LeaseState), admitted)


@control("the accepted ack was withheld", arrivals.each_ack_follows_a_real_arrival)
def _(case: Case) -> Evidence:
    return reworded(case.evidence, _queued(case), "queued", "withheld")


@control("the accepted ack was never queued", arrivals.each_ack_follows_a_real_arrival)
def _(case: Case) -> Evidence:
    return watched_for_longer(without(case.evidence, _queued(case)))


@control("the friend acks without arriving", arrivals.each_ack_follows_a_real_arrival)
def _(case: Case) -> Evidence:
    friend, epoch = acking_friend(case)
    return watched_for_longer(without(case.evidence, [need(friend.arrivals.get(epoch))]))


@control("the friend acks from another room", arrivals.each_ack_follows_a_real_arrival)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, _queued(case), room="00/00")


@control("a later way in from the Hall is not held", arrivals.every_way_in_is_held)
def _(case: Case) -> Evidence:
    return appended(case.evidence, case.host.log, *forgeries.unheld_way_in())


@control("the hold lasts 1 ms past its limit", promises.keeps_its_deadline)
def _(case: Case) -> Evidence:
    return ending_with(case, elapsedMs=DEADLINE_MS + GRACE_MS + 1)


@control("the deadline comes 1 ms early", promises.keeps_its_deadline)
def _(case: Case) -> Evidence:
    need(release(case).outcome == DEADLINE)
    return ending_with(case, elapsedMs=DEADLINE_MS - 1)


@control("the release comes 251 ms after the decision", promises.release_follows_the_decision)
def _(case: Case) -> Evidence:
    need(not case.lease.met_a_freezing_event)
    late = need(case.lease.first(Decided)).elapsed_ms + GRACE_MS + 1
    return with_fields(case.evidence, [release(case)], elapsedMs=late)


@control("the release comes after a new load", promises.releases_only_in_its_own_load)
def _(case: Case) -> Evidence:
    need(release(case))
    return inserted(case.evidence, deferral(case, 1).line, forgeries.load(HALL.location))


@control("the lease is released twice", promises.ends_once_as_decided)
def _(case: Case) -> Evidence:
    return doubled(case.evidence, release(case))


@control("the outcome changes after the decision", promises.ends_once_as_decided)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, case.lease.all(Decided), outcome="shutdown")


@control("the lease is never released", promises.ends_once_as_decided)
def _(case: Case) -> Evidence:
    need(case.lease.first(Decided) and not case.lease.met_a_freezing_event)
    return watched_for_longer(without(case.evidence, [release(case)]))


@control("`failed` contradicts the outcome", promises.ending_fits_the_outcome)
def _(case: Case) -> Evidence:
    return ending_with(case, failed=int(not release(case).failed))


@control("the release leaves the enemies frozen", promises.frees_exactly_its_own_groups)
def _(case: Case) -> Evidence:
    need(release(case).released != release(case).deferred)
    return with_fields(case.evidence, [release(case)], released=f"{release(case).deferred:X}")


@control(
    "`peer-downed` comes before the publication", promises.peer_down_counts_only_once_published
)
def _(case: Case) -> Evidence:
    return ending_with(case, outcome="peer-downed", epoch=0)


@control("the log ends inside the hold", admitted.ends_in_admission, INCONCLUSIVE)
@control("the log ends before the release", promises.whole_hold_is_logged, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return ending_at(case.evidence, deferral(case, 1).line)
