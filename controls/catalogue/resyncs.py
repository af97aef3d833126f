"""Spoil a forced resync, and the census that bears it out."""

from collections.abc import Callable
from typing import Any

from controls.catalogue.control import INCONCLUSIVE, Case, control
from controls.spoiling.logs import inserted, with_fields, without
from controls.spoiling.not_applicable import need
from controls.spoiling.records import new_actor, with_observed
from judge.checks.recovery import census, resync, resync_evidence
from judge.checks.recovery.played import last_played
from judge.checks.recovery.resync import OrderedResync
from judge.checks.recovery.resync_evidence import AfterResync
from judge.evidence.lines.resync import LOGGING_CUT_OFF, RELOAD, ResyncAck
from judge.evidence.model import Evidence
from scenarios.format.steps.recovery import ForcedResync, NativeEnemyCensus
from scenarios.game.objects import ObjectType


def _resync(case: Case) -> OrderedResync:
    return OrderedResync(last_played(case.evidence, ForcedResync))


def _reloads(case: Case) -> list[ResyncAck]:
    """The last target's acks of its reload."""
    ordered = _resync(case)
    return [ack for ack in ordered.acks(ordered.slots[-1]) if ack.phase == RELOAD]


@control("the reply is for other slots", resync.request_was_queued, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    step = _resync(case).played.number
    return with_observed(case.evidence, step, lambda seen: seen["queue"].update(targetMask=0))


@control("the resync's logging is cut off", resync.resync_was_logged_whole, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return inserted(case.evidence, _reloads(case)[0].line, f"{LOGGING_CUT_OFF} dropped=1")


@control("the host plans for another generation", resync.host_planned_what_was_asked)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, _resync(case).plans(0), priorGeneration=0)


@control("a target plans for another room", resync.everyone_keeps_to_the_plan)
def _(case: Case) -> Evidence:
    ordered = _resync(case)
    return with_fields(case.evidence, ordered.plans(ordered.slots[0]), room=255)


@control("a target never converges", resync.every_target_converged)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, _reloads(case), status=1)


@control("an ack skips a native check", resync.acks_prove_convergence)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, _reloads(case), checksMask=31)


@control("a target converges without a reload", resync.room_was_reloaded_once)
def _(case: Case) -> Evidence:
    acks = _reloads(case)
    return with_fields(case.evidence, acks, loadBefore=acks[-1].load_after)


@control("the targets take different snapshots", resync.targets_took_one_snapshot)
def _(case: Case) -> Evidence:
    need(len(_resync(case).slots) > 1)
    return with_fields(case.evidence, _reloads(case), snapshotSHA="f" * 64)


@control("the host's runtime reports no result", resync.relay_and_host_saw_it_converge)
def _(case: Case) -> Evidence:
    return without(case.evidence, _resync(case).results("runtime"))


@control("the relay reports a deadline", resync.relay_and_host_saw_it_converge)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, _resync(case).results("relay"), reason=6)


def _with_census(case: Case, change: Callable[[Any], object]) -> Evidence:
    step = last_played(case.evidence, NativeEnemyCensus).number
    return with_observed(case.evidence, step, change)


def _with_last_reading(case: Case, change: Callable[[Any], object]) -> Evidence:
    return _with_census(case, lambda snapshots: change([*snapshots[-1].values()][-1]))


@control("kh2ctl misses an actor", census.entities_are_the_games_own_list, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return _with_last_reading(case, lambda reading: reading["actors"].pop())


@control("an actor is added during a reading", census.list_held_still, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return _with_last_reading(case, lambda reading: reading["after"].update(tail=1))


@control("the census is of another room", census.seat_had_arrived, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return _with_last_reading(case, lambda reading: reading["after"].update(location=[0] * 6))


def _after(case: Case) -> AfterResync:
    return next(resync_evidence.after_resync(case.check, case.evidence))


@control("the census has one sample", resync_evidence.everyone_was_sampled_twice, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return _with_census(case, list.pop)


@control("the census is old", resync_evidence.samples_are_fresh, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    began = _after(case).resync.played.record.start.t
    return _with_last_reading(case, lambda reading: reading["after"].update(t=began))


@control("the seats end up in another epoch", resync_evidence.seats_stay_in_step)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, _after(case).resync.plans(0), epoch=0)


@control("an ack miscounts the enemies", resync_evidence.acks_counted_the_enemies)
def _(case: Case) -> Evidence:
    ordered = _after(case).resync
    return with_fields(case.evidence, ordered.acks(ordered.slots[0]), enemyCount=99)


@control("a game holds an unlogged enemy", resync_evidence.games_hold_the_logged_enemies)
def _(case: Case) -> Evidence:
    extra = new_actor("M_UNLOGGED", ObjectType.MOB)
    return _with_last_reading(case, lambda reading: reading["actors"].append(extra))
