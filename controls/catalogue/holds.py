"""Let harm through during a hold, or take the hold away from a window."""

from dataclasses import replace

from controls.catalogue import forgeries
from controls.catalogue.control import INCONCLUSIVE, Case, control
from controls.catalogue.leases import acking_friend, deferral, release
from controls.spoiling.logs import appended, inserted, without
from controls.spoiling.not_applicable import need
from controls.spoiling.records import SPARE_ADDRESS, aided, with_samples, with_scenes
from judge.checks.admission import arrivals, damage, window
from judge.checks.admission.lease import Lease, leases
from judge.checks.admission.window import SpanInAHold
from judge.checks.spans import Span, spans
from judge.evidence.lines.admission import TAG, Deferred
from judge.evidence.lines.bodies import Born, CloneBound
from judge.evidence.lines.grammar import between, read
from judge.evidence.model import Evidence
from judge.evidence.records import Sample
from scenarios.game.objects import ObjectType

COUNTS_RELEASES = r"combat-admission\\?\] released"


def _own(case: Case) -> int:
    return need(case.host.own_body_at(case.lease.start))


def _during_the_hold(case: Case, *texts: str) -> Evidence:
    return appended(case.evidence, case.lease.held, *texts)


@control("the host loses HP in the hold", damage.host_takes_no_damage)
def _(case: Case) -> Evidence:
    return _during_the_hold(case, forgeries.hp_loss(_own(case)))


@control("the barrier logs a loss of the host's", damage.host_takes_no_damage)
def _(case: Case) -> Evidence:
    fields = f"actor={_own(case):X} delta=-1 result=1 incarnation={case.lease.incarnation}"
    return _during_the_hold(case, f"{TAG}hp-loss-during-hold {fields}")


@control("the trace shows a loss of the host's", damage.host_takes_no_damage)
def _(case: Case) -> Evidence:
    row = f"[axel-boundary] site=hp-delta-enter arg={_own(case):X} value=-1"
    return _during_the_hold(case, row)


@control("a dealt hit lands on the host's own body", damage.no_dealt_hit_lands_on_the_host)
def _(case: Case) -> Evidence:
    return _during_the_hold(case, forgeries.hp_loss(_own(case)), forgeries.dealt_hit(_own(case)))


@control("no line says whose the lost HP was", damage.every_loss_is_someone_elses, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    loss = forgeries.hp_loss(SPARE_ADDRESS, kind=ObjectType.MOB)
    host = case._replace(evidence=_during_the_hold(case, loss)).host
    players = [loss for loss in host.losses(host.log) if loss.type == ObjectType.PLAYER]
    return without(host.evidence, [*read(host.log, Born), *read(host.log, CloneBound), *players])


@control("the host's HP falls in memory, with no line", damage.sampled_hp_never_falls)
def _(case: Case) -> Evidence:
    evidence = case.evidence
    start, end = (need(evidence.time_of(line)) for line in (case.lease.start, release(case).line))
    need(end - start > 1)
    midway = (start + end) / 2
    hp = need([sample for sample in case.host.samples_of("hp") if sample.t <= midway])[-1].value
    return with_samples(evidence, Sample(midway, case.host.seat, "hp", hp - 1))


@control("Axel builds a hit during the hold", arrivals.axel_waits_for_both_arrivals)
def _(case: Case) -> Evidence:
    return inserted(case.evidence, deferral(case, 1).line, forgeries.hit(SPARE_ADDRESS))


@control("Axel builds a hit before the friend arrives", arrivals.axel_waits_for_both_arrivals)
def _(case: Case) -> Evidence:
    friend, epoch = acking_friend(case)
    intro = between(friend.log, None, need(friend.arrivals.get(epoch)).line)
    return appended(case.evidence, intro, forgeries.hit(SPARE_ADDRESS))


@control("the host is protected in the hold", damage.host_could_have_been_hurt, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return aided(case.evidence, "protect", case.lease.host.seat)


@control("the host's HP is refilled in the hold", damage.host_could_have_been_hurt, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return aided(case.evidence, "hp_assist", case.lease.host.seat)


def _covered(case: Case) -> tuple[Span, Lease, Evidence, str]:
    """The window, its lease, the evidence less that lease's release, and a release's text."""
    span = spans(case.evidence, case.check.window)[0]
    lease = need(SpanInAHold(span, case.host).lease)
    if lease.end:
        return span, lease, without(case.evidence, [lease.end]), lease.end.line.text
    held = need(lease.first(Deferred))
    text = (
        f"{TAG}released admitted incarnation={held.incarnation} outcome=all-arrived failed=0 "
        "elapsedMs=1 epoch=1 deferred=3 owned=18 released=1B missingSeats=0 seats=1/1 "
        f"mask=0000001B event=0 menu=255 challenge={held.challenge}"
    )
    return span, lease, case.evidence, text


@control("the host is never held", window.hold_began_first, INCONCLUSIVE, asserts=COUNTS_RELEASES)
def _(case: Case) -> Evidence:
    _covered(case)
    return without(case.evidence, [e for lease in leases(case.evidence) for e in lease.events])


@control(
    "the hold ends before the window",
    window.hold_outlasted_the_window,
    INCONCLUSIVE,
    asserts=COUNTS_RELEASES,
)
def _(case: Case) -> Evidence:
    _, lease, evidence, released = _covered(case)
    return inserted(evidence, lease.all(Deferred)[-1].line, released)


@control(
    "the hold ends inside the window",
    window.hold_outlasted_the_window,
    INCONCLUSIVE,
    asserts=COUNTS_RELEASES,
)
def _(case: Case) -> Evidence:
    span, _, evidence, released = _covered(case)
    inside = case.host.log_during(span.start, span.end)
    return appended(evidence, inside, released, since_step=span.steps[1])


@control("nothing is frozen as the window closes", window.frozen_at_both_ends, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    closed = need(_covered(case)[0].window).closed
    return with_scenes(
        case.evidence, case.host.seat, [closed.step], lambda scene: replace(scene, mask=0)
    )
