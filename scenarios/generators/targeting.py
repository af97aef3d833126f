"""Enemies going after the friend."""

import re
from collections.abc import Iterator

from scenarios.builder import (
    FRIEND,
    HOST,
    Clips,
    Coop,
    Hp,
    Plan,
    ProtectedFiles,
    TargetForward,
    TargetMirror,
    legs,
)
from scenarios.builder.formula import (
    all_of,
    dist,
    enemies,
    ground_position,
    length,
    log_count,
    log_matches,
    me,
    where,
)
from scenarios.format.step import Check
from scenarios.game import log_marks, switches
from scenarios.game.objects import DUSK, SHADOW, SOLDIER, Enemy
from scenarios.game.places import (
    COURTYARD_SHADOWS,
    COURTYARD_SOLDIERS,
    SHADOW_TRIGGER,
    SOLDIER_TRIGGER,
    Location,
)

FORWARD = {switches.TARGET_REMOTE: "1", switches.DOWNED_SPIKE: "1"}
MIRROR = {**FORWARD, switches.MIRROR: "1"}
ALL_FAMILIES = {switches.TARGET_ALL: "1", switches.MIRROR: "1", switches.DOWNED_SPIKE: "1"}

Spot = tuple[float, float, float]
# Where each wave is, and where the host waits so that the clone is nearer to it.
WAVES: dict[Enemy, tuple[Location, Spot, Spot]] = {
    SHADOW: (COURTYARD_SHADOWS, SHADOW_TRIGGER, (0, SHADOW_TRIGGER[1], 2100)),
    SOLDIER: (COURTYARD_SOLDIERS, SOLDIER_TRIGGER, (-1950, 0, -1550)),
}
LEAST_WALKED = 300


def plans() -> Iterator[Plan]:
    forwarded = "Shadow hits on the clone are sent to the friend."
    yield friend_is_attacked("forward", forwarded, SHADOW, FORWARD, TargetForward())
    natively = "Mirrored {} hit the friend's own body, and nothing is forwarded."
    # Without TARGET_ALL, `assign` lines may not name the kind of enemy.
    yield friend_is_attacked("mirror", natively.format("Shadows"), SHADOW, MIRROR, TargetMirror())
    check = TargetMirror(object_id=SOLDIER.object_id)
    yield friend_is_attacked(
        "all_soldier", natively.format("Soldiers"), SOLDIER, ALL_FAMILIES, check
    )
    yield close_contact()
    yield hall()


def _beside(spot: Spot, east: float) -> Spot:
    return spot[0] + east, spot[1], spot[2]


def friend_is_attacked(
    name: str, summary: str, enemy: Enemy, env: legs.Switches, check: Check
) -> Plan:
    place, trigger, retreat = WAVES[enemy]
    plan = Plan(f"net_enemy_target_{name}", summary, protect=[HOST])
    legs.courtyard_session(plan, place, env)
    plan.place(FRIEND, *_beside(trigger, 80))
    legs.start_wave(plan, enemy, trigger)
    plan.place(HOST, *retreat)
    plan.film("attack", seconds=15)
    with plan.window("attack") as attack:
        plan.wait(15000)
    plan.check(check, Hp(attack, "clone", seats=[HOST]), Clips(), ProtectedFiles())
    return plan


def close_contact() -> Plan:
    place, trigger, refuge = WAVES[SOLDIER]
    plan = Plan(
        "net_enemy_target_all_contact",
        "The host hits a Soldier, then walks through the friend's body without harm or hindrance.",
    )
    legs.courtyard_session(plan, place, ALL_FAMILIES)
    plan.place(FRIEND, *refuge)
    legs.start_wave(plan, SOLDIER, trigger)
    plan.film("contact", seconds=12)
    with plan.window("contact") as contact:
        is_hurt = length(where(enemies(HOST), lambda each: each["hp"] < each["maxHp"])) > 0
        plan.fight([HOST], seconds=20, until=is_hurt)
        plan.assert_(is_hurt, "the host's swing must take HP from a Soldier")
        plan.place(HOST, *_beside(refuge, 30))
        for leg, stick in (("out", 1), ("back", -1)):
            start = plan.save(f"before_walk_{leg}", ground_position(me(HOST)))
            plan.input(HOST, ms=1500, ly=stick)
            walked = dist(ground_position(me(HOST)), start)
            plan.assert_(walked > LEAST_WALKED, "the host is stuck on the friend's body")
    no_forwarding = all_of(
        log_count(log_marks.HIT_FORWARDED, HOST) == 0,
        log_count(log_marks.HIT_VETOED, FRIEND) == 0,
        log_count(log_marks.REMOTE_HIT, FRIEND) == 0,
    )
    plan.assert_(no_forwarding, "damage was forwarded or vetoed, which mirror mode never does")
    plan.check(Hp(contact, "clone", seats=[HOST]), Clips(), ProtectedFiles())
    return plan


def hall() -> Plan:
    plan = Plan(
        "net_prologue_mansion_hall",
        "Both seats clear the Basement Hall unprotected, and Dusks hit the friend natively.",
        player_defaults=True,
    )
    legs.two_seat_session(plan)
    legs.walk_to_hall(plan)
    applied = plan.lines_to_come(
        "applied", log_marks.DEATH_APPLIED, FRIEND, count=legs.HALL_ENEMIES
    )
    cleared = legs.hall_cleared(plan)
    plan.film("hall", seconds=20)
    # An enemy takes the nearest seat, so with the host in the fight none need ever take the friend.
    to_friend = (
        f"{re.escape(log_marks.TARGET_ASSIGNED)}(?=.* owner={FRIEND} ).* objectId={DUSK.object_id}"
    )
    plan.fight([FRIEND], seconds=30, until=length(log_matches(to_friend, HOST)) > 0, as_="lure")
    legs.clear_hall(plan, cleared)
    plan.wait_until(applied, 5000, message="an enemy that died on the host lives on for the friend")
    plan.check(TargetMirror(object_id=DUSK.object_id), Coop(), Clips(), ProtectedFiles())
    return plan
