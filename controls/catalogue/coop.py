"""Put a friend out of step with its host."""

from controls.catalogue.control import Case, control
from controls.spoiling.logs import appended, with_fields, without
from controls.spoiling.not_applicable import need
from controls.spoiling.records import watched_for_longer
from judge.checks.coop import in_step
from judge.checks.coop.session import Arrival, Member
from judge.evidence.model import Evidence
from judge.evidence.records import RELAY_LOG
from scenarios.game.session import DesyncField

UNREACHED = 999_999  # an epoch or a version


def _host(case: Case) -> Member:
    return Member(case.evidence, case.check.host, hosts=True)


def _friend(case: Case) -> Member:
    others = [seat for seat in range(len(case.evidence.seats)) if seat != case.check.host]
    return Member(case.evidence, need(case.check.friends or others)[0], hosts=False)


def _last_follow(case: Case) -> Arrival:
    return need(_friend(case).arrivals.get(need(_host(case).last_arrival).epoch))


def _desync(case: Case, fields: int) -> Evidence:
    report = f"[SessionHost] Desync: peer1 fields={fields:d} epoch={UNREACHED}"
    return appended(case.evidence, case.evidence.log(RELAY_LOG), report)


@control("the host announces no room", in_step.host_announced_a_room)
def _(case: Case) -> Evidence:
    return watched_for_longer(without(case.evidence, _host(case).arrivals.values()))


@control("the {seat}'s game logs an exception", in_step.no_game_faulted)
def _(case: Case) -> Evidence:
    need(case.seat in (_host(case).seat, _friend(case).seat))
    return appended(case.evidence, case.game.log, "EXCEPTION in EntityUpdate")


@control("the relay reports that the enemies differ", in_step.relay_saw_no_desync)
def _(case: Case) -> Evidence:
    return _desync(case, DesyncField.ENEMIES)


@control("the relay reports progress that never meets", in_step.progress_has_met)
def _(case: Case) -> Evidence:
    return watched_for_longer(_desync(case, DesyncField.PROGRESS))


@control("the friend arrives at another door", in_step.same_location_in_each_epoch)
def _(case: Case) -> Evidence:
    arrival = _last_follow(case)
    return with_fields(case.evidence, [arrival], door=arrival.location.door + 1)


@control("the friend never reaches the last room", in_step.friend_reached_the_last_room)
def _(case: Case) -> Evidence:
    friend, last = _friend(case), _last_follow(case)
    arrivals = (each for each in friend.every_arrival if each.epoch == last.epoch)
    unfollowed = without(case.evidence, [*arrivals, *friend.samples(last.epoch)])
    return watched_for_longer(unfollowed)


@control("the friend plays on in an earlier room", in_step.friend_follows_the_host)
def _(case: Case) -> Evidence:
    last = _last_follow(case)
    need(len(_friend(case).arrivals) > 1)
    sample = need(list(_friend(case).samples(last.epoch)))[-1]
    later = with_fields(case.evidence, [sample], tickMs=need(sample.tick_ms) + 60_000)
    return without(later, [last])


@control("the friend applies progress with another hash", in_step.applied_what_was_published)
def _(case: Case) -> Evidence:
    last = need(_friend(case).applied)[-1]
    return with_fields(case.evidence, [last], hash=f"{int(last.hash, 16) ^ 1:08X}")


@control("the friend applies a version that was never sent", in_step.applied_what_was_published)
def _(case: Case) -> Evidence:
    unsent = with_fields(case.evidence, _friend(case).applied[-1:], version=UNREACHED)
    return watched_for_longer(unsent)


@control("applying progress changes the friend's own SAVE", in_step.personal_progress_was_kept)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, _friend(case).applied[-1:], personal_unchanged=0)


@control("the friend applies no progress", in_step.friend_applied_progress)
def _(case: Case) -> Evidence:
    host = _host(case)
    need(need(host.published)[0].line.number < need(host.last_arrival).line.number)
    return without(case.evidence, _friend(case).applied)


@control("the host never announces the last room", in_step.friend_arrives_only_where_announced)
def _(case: Case) -> Evidence:
    arrivals = list(_host(case).arrivals.values())
    need(len(arrivals) > 1 and arrivals[-2].epoch in _friend(case).arrivals)
    return watched_for_longer(without(case.evidence, arrivals[-1:]))
