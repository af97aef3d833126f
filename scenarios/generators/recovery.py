"""Link trouble and recovery."""

from collections.abc import Iterator

from scenarios.builder import BOTH, FRIEND, HOST, Plan, legs
from scenarios.builder.formula import location, recovery_proof
from scenarios.format import checks
from scenarios.game.objects import SHADOW
from scenarios.game.places import COURTYARD_SHADOWS, SHADOW_TRIGGER

SECOND_FRIEND = 2


def plans() -> Iterator[Plan]:
    yield from (stall(), heartbeat_pause(), resync(), hash_controls())


def _in_the_courtyard(name: str, summary: str, *, player_defaults: bool = False) -> Plan:
    """Both seats joined where a wave can be set off, and nothing can hurt them."""
    plan = Plan(f"net_recovery_{name}", summary, protect=BOTH, player_defaults=player_defaults)
    with plan.setup():
        legs.boot_both(plan, [{}, {}])
        for seat in BOTH:
            plan.warp(seat, *COURTYARD_SHADOWS)
        legs.connect(plan)
    return plan


def stall() -> Plan:
    plan = _in_the_courtyard("stall", "The friend holds the host's puppet through a 2 s stall.")
    plan.clip(HOST, "stall", 3, background=True)
    plan.avatar_stall()
    plan.check(checks.Stall(), checks.Coop())
    return plan


def heartbeat_pause() -> Plan:
    summary = "A friend whose control lease has expired rejoins, and is resynced unasked."
    plan = _in_the_courtyard("heartbeat_pause", summary, player_defaults=True)
    plan.friend_heartbeat_pause()
    plan.film("return", seconds=3)
    plan.wait_until(recovery_proof()["ready"], 90000, message="the friend never recovered")
    plan.assert_(location(FRIEND) == recovery_proof()["location"], "the friend is in another room")
    plan.check(checks.HeartbeatRecovery(), checks.Coop())
    return plan


def resync() -> Plan:
    plan = _in_the_courtyard("resync", "Two friends reload a room with a wave, and get it back.")
    with plan.setup():
        plan.boot(SECOND_FRIEND, init_timeout_ms=60000)
        plan.warp(SECOND_FRIEND, *COURTYARD_SHADOWS)
        plan.protect(SECOND_FRIEND)
        plan.runtime(SECOND_FRIEND, "friend2")
        plan.transition_check()
    legs.start_wave(plan, SHADOW, SHADOW_TRIGGER)
    plan.film("resync", seconds=3)
    plan.forced_resync()
    plan.statehash_check(consecutive_samples=2, as_="hashes")
    plan.native_enemy_census(samples=2, as_="census")
    plan.forced_resync_evidence("hashes", "census")
    plan.check(checks.Resync(), checks.CensusComplete(), checks.ResyncEvidence(), checks.Coop())
    return plan


def hash_controls() -> Plan:
    summary = "A flipped chest flag, then an enemy that will not die, are each seen as a desync."
    plan = _in_the_courtyard("hash_controls", summary)
    legs.start_wave(plan, SHADOW, SHADOW_TRIGGER)
    plan.statehash_check(as_="at_first")
    plan.progress_hash_control(as_="progress")
    plan.check(checks.DesyncNoticed())
    plan.film("locked_enemy", seconds=3)
    plan.enemy_hash_control(object_id=SHADOW.object_id)
    plan.check(checks.DesyncNoticed())
    return plan
