"""Axel II as one boss: one HP pool, and a choice between the seats that stand."""

import re
from collections.abc import Iterator

from scenarios.builder import (
    BOTH,
    FRIEND,
    HOST,
    Admission,
    Clips,
    Coop,
    HpLedger,
    OwnersRevived,
    Plan,
    ProtectedFiles,
    TargetLedger,
    WindowPhase,
    WindowRound,
    legs,
)
from scenarios.builder.formula import log_matches, logged
from scenarios.game import log_marks, switches
from scenarios.game.objects import AXEL

TRACED = {switches.TRACE_HITS: "1"}
STRUCK_AN_ENEMY = " victimClass=5 sourceClass=1 "
WAS_HIT_BY_A_BOSS = "[hitwitness] "
BOSS_TARGET = "[enemy-target] boss-target "
CHOSEN_SEAT = re.escape(BOSS_TARGET) + r".* owner=(?P<seat>\d)"
DOWN_MS = 12000  # long enough for Axel to search again
SETTLE_MS = 4000


def plans() -> Iterator[Plan]:
    plan = Plan(
        "net_prologue_mansion_axel_ledgers",
        "Each seat in turn fights Axel II, and goes down: each hit counts once, on one boss.",
        player_defaults=True,
    )
    legs.two_seat_session(plan, TRACED, TRACED)
    legs.wait_for_release(plan, legs.route_to_axel(plan))
    plan.wait_until(logged(BOSS_TARGET, HOST), 15000, message="Axel never chose a seat")
    plan.wait(1200, note="both games sample him before the window")
    plan.film("rounds", seconds=20)
    with plan.window("fight") as fight:
        plan.stats_mark()
        rounds = [WindowRound(fight_alone(plan, seat), seat) for seat in BOTH]
        with plan.window("downs") as downs:
            for seat in BOTH:
                lie_down(plan, seat)
        plan.stats_mark()
    plan.wait(SETTLE_MS)
    phases = [
        WindowPhase(rounds[HOST].window, host=True, friend=False, hit_on_host=True),
        WindowPhase(rounds[FRIEND].window, host=False, friend=True, hit_on_friend=True),
    ]
    plan.check(
        HpLedger(AXEL.object_id, fight, phases),
        TargetLedger(AXEL.object_id, rounds, downs),
        Admission(),
        OwnersRevived(),
        Coop(),
        Clips(),
        ProtectedFiles(),
    )
    yield plan


def fight_alone(plan: Plan, seat: int) -> str:
    """Until Axel has chosen the seat, and each has hit the other. Gives the window."""
    is_chosen = log_matches(CHOSEN_SEAT, HOST)[-1]["seat"] == str(seat)
    with plan.window(f"{('host', 'friend')[seat]}-round") as window:
        struck = plan.lines_to_come("blows", STRUCK_AN_ENEMY, seat)
        plan.fight([seat], seconds=40, reach=120, until=is_chosen, as_=plan.unique("lure"))
        was_hit = plan.lines_to_come("wounds", WAS_HIT_BY_A_BOSS, seat)
        plan.fight([seat], seconds=40, reach=120, until=struck & was_hit, as_=plan.unique("round"))
        plan.wait(1000, note="a last swing lands")
    return window


def lie_down(plan: Plan, owner: int) -> None:
    revived = plan.lines_to_come("revives", log_marks.REVIVED, owner)
    plan.downed_kill(owner)
    plan.wait(DOWN_MS)
    plan.revive_guard(host=owner, friend=1 - owner)
    plan.wait_until(revived, 30000, message="a seat was never revived")
    plan.revive_guard(on=False, as_=plan.unique("revive"))
