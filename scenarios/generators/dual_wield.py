"""Axel II, where a Roxas seat becomes the dual-wield body and a Sora seat stays Sora."""

from collections.abc import Iterator

from scenarios.builder import (
    BOTH,
    CHARACTERS,
    FORMS,
    FRIEND,
    HOST,
    Admission,
    Bodies,
    Clips,
    CloneMotions,
    Coop,
    EncounterExit,
    HoldNoDamage,
    HoldWindow,
    OwnersRevived,
    OwnHpUnchanged,
    Plan,
    ProtectedFiles,
    SaveIdentity,
    legs,
)
from scenarios.builder.formula import enemy_clear, saved
from scenarios.game.objects import SORA
from scenarios.game.switches import PROFILE

AS_SORA = {PROFILE: f"0x{SORA.object_id:X}"}
CAMERA_START_MS = 600
SAFE_FROM_AXEL = 600


def plans() -> Iterator[Plan]:
    yield axel_form("form", "two Roxases")
    yield axel_form("form_sora_host", "Sora hosting Roxas", host=AS_SORA)
    yield axel_form("form_sora_friend", "Roxas hosting Sora", friend=AS_SORA)


def axel_form(
    name: str, cast: str, host: legs.Switches | None = None, friend: legs.Switches | None = None
) -> Plan:
    plan = Plan(
        f"net_prologue_mansion_axel_{name}",
        f"Axel II with {cast}: bodies, clone hits in the hold, downs, motions and Continue.",
        player_defaults=True,
    )
    booted = legs.two_seat_session(plan, host, friend)
    released = legs.route_to_axel(plan)
    legs.wait_for_friend_at_axel(plan)

    hit_clones_in_the_hold(plan)
    after_hits = plan.observe("after-hits")
    plan.check(Bodies(after_hits))

    legs.wait_for_release(plan, released)
    plan.owner_downs((FRIEND, HOST), kill_when=enemy_clear(SAFE_FROM_AXEL))
    plan.check(Admission(), HoldNoDamage(), OwnersRevived())

    for seat in BOTH:
        show_motions(plan, seat)

    legs.game_over_and_continue(plan)
    after_continue = plan.observe("after-continue")
    for seat in BOTH:
        plan.capture(seat, "after-continue")
    plan.check(
        EncounterExit(after_continue),
        SaveIdentity(between=[booted, after_hits, after_continue], rows=[FORMS]),
        Coop(),
        Clips(),
        ProtectedFiles(),
    )
    return plan


def hit_clones_in_the_hold(plan: Plan) -> None:
    plan.film("hold-and-downs", seconds=16)
    plan.wait(CAMERA_START_MS)
    with plan.window("clone-hits") as hits:
        for seat in BOTH:
            plan.hit_clone(seat, amount=1, as_=f"hit_{seat}")
        plan.wait(700, note="time for a stray write to land")
    plan.require(HoldWindow(hits))
    plan.check(OwnHpUnchanged(hits), SaveIdentity(hits, rows=[CHARACTERS, FORMS]))
    for reply in (saved(f"hit_{seat}") for seat in BOTH):
        plan.assert_(reply["hpAfter"] == reply["hpBefore"] - 1, "a clone must lose exactly 1 HP")


def show_motions(plan: Plan, owner: int) -> None:
    """One owner runs, jumps and attacks, while both screens are filmed."""
    name = f"{('host', 'friend')[owner]}-moves"
    plan.clip_wait()
    plan.film(name, seconds=5)
    plan.wait(CAMERA_START_MS)
    with plan.window(name) as moves:
        plan.input(owner, ms=900, ly=1)
        plan.press(owner, "circle", ms=120)
        plan.wait(900)
        plan.press(owner, "cross", ms=120, times=3, gap_ms=350)
        plan.wait(1000)
    plan.check(CloneMotions(moves, seats=[seat for seat in BOTH if seat != owner]))
