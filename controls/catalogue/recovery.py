"""Spoil a stall, a friend's return after a pause, and a hash control."""

from collections.abc import Callable
from typing import Any

from controls.catalogue.control import INCONCLUSIVE, Case, control
from controls.spoiling.logs import appended, doubled, inserted, with_fields, without
from controls.spoiling.not_applicable import need
from controls.spoiling.records import watched_for_longer, with_observed, with_record
from judge.checks.recovery import hash_controls, heartbeat, stall
from judge.checks.recovery.heartbeat import Rejoin
from judge.checks.recovery.played import last_played
from judge.evidence.lines import rejoining
from judge.evidence.lines.grammar import read
from judge.evidence.lines.readiness import NativeRow, WholeStateHash
from judge.evidence.lines.sync import Desync
from judge.evidence.log import Log
from judge.evidence.model import Evidence
from judge.evidence.records import RELAY_LOG
from scenarios.format.steps.recovery import PAUSE_NAME, AvatarStall, EnemyHashControl
from scenarios.game.session import HELD_FLAG


def _stalled(case: Case, change: Callable[[Any], object]) -> Evidence:
    return with_observed(case.evidence, last_played(case.evidence, AvatarStall).number, change)


@control("the stall lasts 6 s", stall.stall_was_short_and_watched, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return _stalled(case, lambda seen: seen.update(suspendedSeconds=6))


@control("the puppet is dropped in the stall", stall.puppet_is_kept)
def _(case: Case) -> Evidence:
    return _stalled(case, lambda seen: seen["during"][-1].update(puppet=None))


@control("the puppet is never flagged held", stall.puppet_is_flagged_held)
def _(case: Case) -> Evidence:
    return _stalled(case, lambda s: [r["puppet"]["pose"].update(flags=0) for r in s["during"]])


@control("the puppet stays held after the stall", stall.puppet_moves_again)
def _(case: Case) -> Evidence:
    return _stalled(case, lambda seen: seen["after"]["pose"].update(flags=HELD_FLAG))


@control("the pause lasts 5 s", heartbeat.pause_had_its_length, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    rejoin = Rejoin(case.evidence)
    stored = {PAUSE_NAME: rejoin.timing | {"durationMs": 5000}}
    return with_record(case.evidence, rejoin.pause.number, stored=stored)


@control("the relay times the friend out", heartbeat.relay_kept_the_friend)
def _(case: Case) -> Evidence:
    rejoin = Rejoin(case.evidence)
    return appended(case.evidence, rejoin.relay_log, rejoining.PEER_TIMED_OUT + rejoin.peer)


@control("the lease had expired before the pause", heartbeat.control_lease_expired)
def _(case: Case) -> Evidence:
    aborts = Rejoin(case.evidence).aborts
    return watched_for_longer(with_fields(case.evidence, aborts, observationMs=1))


@control("the friend rejoins another session", heartbeat.friend_rejoined_the_session)
def _(case: Case) -> Evidence:
    identities = Rejoin(case.evidence).runtime(rejoining.RuntimeIdentity)
    return watched_for_longer(with_fields(case.evidence, identities, session=1, pinSession=1))


@control("control is aborted again", heartbeat.friend_rejoined_the_session)
def _(case: Case) -> Evidence:
    rejoin = Rejoin(case.evidence)
    return inserted(case.evidence, rejoin.arms[0].line, rejoin.aborts[0].line.text)


@control("the host asks for two resyncs", heartbeat.host_asked_for_a_resync)
def _(case: Case) -> Evidence:
    return doubled(case.evidence, Rejoin(case.evidence).requests[0])


@control("the returning friend does not reload", heartbeat.friend_reloaded)
def _(case: Case) -> Evidence:
    (ack,) = Rejoin(case.evidence).reloads
    return watched_for_longer(with_fields(case.evidence, [ack], loadBefore=ack.load_after))


@control("the return's resync runs out of time", heartbeat.relay_confirmed_the_ack)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, Rejoin(case.evidence).results, reason=6)


@control("the game never acks the reset", heartbeat.control_came_back_in_order)
def _(case: Case) -> Evidence:
    return watched_for_longer(
        without(case.evidence, Rejoin(case.evidence).game(rejoining.OwnerAck))
    )


def _friends_log(case: Case) -> Log:
    played = hash_controls.last_control(case.evidence)
    return played.logged_during(case.evidence.game_log(played.step.instance).name)


def _enemy_control(case: Case) -> hash_controls.HashControl:
    played = hash_controls.last_control(case.evidence)
    need(isinstance(played.step, EnemyHashControl))
    return played


@control("the seats differ before the control", hash_controls.seats_agreed_at_first)
def _(case: Case) -> Evidence:
    _enemy_control(case)
    return with_fields(case.evidence, read(_friends_log(case), WholeStateHash), unmatched=1)


@control("the friend says nothing of the death", hash_controls.friend_says_the_death_failed)
def _(case: Case) -> Evidence:
    return without(case.evidence, hash_controls.failed_deaths(_enemy_control(case)))


@control("the relay misses the mismatch", hash_controls.hashes_and_relay_show_it)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, read(case.evidence.log(RELAY_LOG), Desync), fields=1)


@control("the locked enemy is not the one left", hash_controls.enemy_lives_only_on_the_friend)
def _(case: Case) -> Evidence:
    (death, *_) = hash_controls.failed_deaths(_enemy_control(case))
    rows = read(_friends_log(case).after(death.line.number), NativeRow)
    return with_fields(case.evidence, (row for row in rows if row.net_id == death.net_id), netId=99)
