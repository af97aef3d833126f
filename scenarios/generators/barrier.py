"""The combat-admission barrier's live checks."""

from collections.abc import Iterator

from scenarios.builder import (
    BOTH,
    FORMS,
    FRIEND,
    HOST,
    Admission,
    AdmissionExit,
    AdmissionRetry,
    AdmissionTimeout,
    Clips,
    Coop,
    EncounterExit,
    FightStarts,
    HoldNoDamage,
    Plan,
    ProtectedFiles,
    SaveIdentity,
    legs,
)
from scenarios.builder.formula import Formula, logged
from scenarios.game import log_marks
from scenarios.game.memory import FREEZE_MASK, OPEN_MENU, Menu
from scenarios.game.switches import BOUNDARY_TRACE, COMBAT_ADMISSION_ACK

PREFIX = "net_prologue_mansion_barrier_"
TRACED = {BOUNDARY_TRACE: "1"}
WITHHOLDING = {COMBAT_ADMISSION_ACK: "0"}


def plans() -> Iterator[Plan]:
    yield from (normal(), timeout(), timeout_paused(), retry(), seat_left())


def normal() -> Plan:
    plan, released = _held("normal", "The friend arrives, the hold ends, and the fight starts.")
    plan.film("hold", seconds=20)
    legs.wait_for_release(plan, released)
    plan.check(Admission(), HoldNoDamage())
    has_struck = logged(log_marks.HIT_BY_AXEL, *BOTH)
    plan.wait_until(has_struck, 60000, message="Axel never landed a hit in both games")
    plan.wait(1000)
    for seat in BOTH:
        plan.capture(seat, "fight")
    plan.check(FightStarts(), Coop(), Clips(), ProtectedFiles())
    return plan


def timeout() -> Plan:
    plan, released = _held("timeout", "With no ack, the hold ends at its deadline.", WITHHOLDING)
    plan.film("hold", seconds=20)
    legs.wait_for_release(plan, released)
    _judge_deadline(plan)
    return plan


def timeout_paused() -> Plan:
    summary = "With no ack, the hold ends at its deadline even while the host is paused."
    plan, released = _held("timeout_paused", summary, WITHHOLDING)
    plan.film("hold", seconds=20)
    is_paused = legs.host_memory(OPEN_MENU) != Menu.NONE
    with plan.setup():
        plan.wait(10000)
        plan.press(HOST, "start", ms=150)
        plan.wait_until(is_paused, 2000, 100, "Start did not open the pause menu during the hold")
    legs.wait_for_release(plan, released)
    with plan.setup():
        plan.assert_(is_paused, "the pause menu closed before the deadline")
        plan.press(HOST, "start", ms=150)
    _judge_deadline(plan)
    return plan


def retry() -> Plan:
    plan, released = _held("retry", "After a game over, the way back gets a hold of its own.")
    legs.wait_for_release(plan, released)
    plan.check(Admission())
    legs.game_over_and_continue(plan)
    plan.check(EncounterExit(plan.observe("after-continue")))
    released_again = legs.route_to_axel(plan)
    plan.film("second-hold", seconds=10)
    legs.wait_for_release(plan, released_again)
    plan.check(
        AdmissionRetry(),
        Admission(),
        HoldNoDamage(),
        SaveIdentity(between=["boot", plan.observe("second-arrival")], rows=[FORMS]),
        Coop(),
        Clips(),
        ProtectedFiles(),
    )
    return plan


def seat_left() -> Plan:
    plan, released = _held("seat_left", "The friend's link drops during the hold, which then ends.")
    plan.film("hold", seconds=12)
    plan.runtime_stop(FRIEND)
    legs.wait_for_release(plan, released)
    _require_play_to_go_on(plan)
    plan.check(AdmissionExit("seat-left"), HoldNoDamage(), Clips(), ProtectedFiles())
    return plan


def _held(name: str, summary: str, friend: legs.Switches | None = None) -> tuple[Plan, Formula]:
    """A plan that has got as far as the host's hold, and the formula for its release."""
    plan = Plan(PREFIX + name, summary, player_defaults=True)
    legs.two_seat_session(plan, TRACED, {**TRACED, **(friend or {})})
    return plan, legs.route_to_axel(plan)


def _judge_deadline(plan: Plan) -> None:
    plan.check(AdmissionTimeout(), AdmissionExit("deadline"), HoldNoDamage())
    _require_play_to_go_on(plan)
    plan.check(Clips(), ProtectedFiles())


def _require_play_to_go_on(plan: Plan) -> None:
    is_free = legs.host_memory(FREEZE_MASK) == 0
    plan.wait_until(is_free, 3000, 100, "something on the host stayed frozen after the release")
