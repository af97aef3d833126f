"""Spoil how a hold ends, and what follows: admission, the deadline, the fight and Continue."""

from controls.catalogue.control import INCONCLUSIVE, Case, control
from controls.catalogue.leases import ending_with, release
from controls.spoiling.logs import edited, inserted, reworded, set_fields, with_fields, without
from controls.spoiling.not_applicable import need
from controls.spoiling.records import (
    LONG_ENOUGH_SECONDS,
    watched_for_longer,
    with_samples,
    without_samples,
)
from judge.checks.admission import admitted, exits, fight, promises, retry, timeout
from judge.checks.admission.lease import DEADLINE, GRACE_MS, continues_from_axel, leases
from judge.checks.coop.session import Member
from judge.checks.games import axel_hits, games
from judge.evidence.lines.admission import AckWithheld, Decided, LeaseState, TracedStep
from judge.evidence.lines.grammar import read
from judge.evidence.model import Evidence
from judge.evidence.records import Sample
from scenarios.format.checks import AdmissionRetry, EncounterExit
from scenarios.game.memory import ADMISSION_HOLD_MASK
from scenarios.game.places import AXEL_II
from scenarios.game.switches import COMBAT_ADMISSION_ACK


def _withheld(case: Case) -> list[AckWithheld]:
    logs = (game.log for game in games(case.evidence)[1:])
    return need(next(filter(None, (read(log, AckWithheld) for log in logs)), None))


@control("the hold ends in a failed-barrier release", admitted.ends_in_admission)
def _(case: Case) -> Evidence:
    def failed(text: str) -> list[str]:
        text = text.replace("released admitted", "released failed-barrier native-fallback")
        return [set_fields(text, outcome="seat-left", failed=1)]

    return edited(case.evidence, case.lease.all(LeaseState), failed)


@control("the outcome is an unknown word", promises.ending_fits_the_outcome, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return ending_with(case, outcome="unheard-of")


@control("the lease ends for another reason", exits.outcome_is_the_stated_one)
def _(case: Case) -> Evidence:
    stated = need(case.check.outcome)
    return ending_with(case, outcome="seat-left" if stated == "host-downed" else "host-downed")


@control("no friend says that it withheld its ack", timeout.a_friend_withheld_its_ack, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return without(case.evidence, _withheld(case))


@control("the friend acks though told not to", timeout.a_friend_withheld_its_ack)
def _(case: Case) -> Evidence:
    need(any(seat.env.get(COMBAT_ADMISSION_ACK) == "0" for seat in case.evidence.seats))
    queued = f"queued room={AXEL_II.location.logged_room}"
    return reworded(case.evidence, _withheld(case), "withheld", queued)


@control("the hold ends before its deadline for another reason", timeout.ends_at_the_deadline)
def _(case: Case) -> Evidence:
    return ending_with(case, outcome="seat-left")


@control("the silent friend is not among the missing", timeout.ends_at_the_deadline)
def _(case: Case) -> Evidence:
    return ending_with(case, missingSeats=0)


@control("the release row comes 251 ms after the decision's", promises.release_follows_the_decision)
def _(case: Case) -> Evidence:
    rows = {row.site: row for row in read(case.lease.since, TracedStep)}
    late = need(rows.get("decided")).ms + GRACE_MS + 1
    released = need(rows.get("release") or rows.get("release-failed"))
    return with_fields(case.evidence, [released], ms=late)


@control("an event delays the release", timeout.no_event_delayed_the_release, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    need(release(case).outcome == DEADLINE)
    decided = need(case.lease.first(Decided)).line
    return inserted(
        case.evidence, decided, decided.text.replace("decided", "release-waiting-event")
    )


@control("the host stays frozen after the release", fight.nothing_stays_frozen)
def _(case: Case) -> Evidence:
    held = need(case.evidence.time_of(case.lease.start))
    frozen = Sample(held, case.host.seat, "mask", ADMISSION_HOLD_MASK)
    return watched_for_longer(with_samples(without_samples(case.evidence, "mask"), frozen))


@control("Axel stays idle in the {seat}'s game", fight.axel_lands_a_hit)
def _(case: Case) -> Evidence:
    epoch = need(leases(case.evidence)[0].end).epoch
    idle = without(case.evidence, axel_hits(case.game.log))
    last = need(list(Member(idle, case.seat, hosts=case.game.is_host).samples(epoch)))[-1]
    much_later = need(last.tick_ms) + LONG_ENOUGH_SECONDS * 1000
    played_on = inserted(idle, last.line, set_fields(last.line.text, tickMs=much_later))
    return watched_for_longer(played_on)


@control("Continue leads to another door", retry.continue_returns_to_the_checkpoint)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, continues_from_axel(case.host), door=0)


@control(
    "Continue arms the barrier", retry.continue_never_arms, checks=[AdmissionRetry, EncounterExit]
)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, continues_from_axel(case.host), armed=1)


@control("the way back gets no fresh lease", retry.way_back_is_held)
def _(case: Case) -> Evidence:
    return without(case.evidence, case.lease.events)


@control("Continue is never logged", retry.way_back_is_held, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return without(case.evidence, continues_from_axel(case.host))
