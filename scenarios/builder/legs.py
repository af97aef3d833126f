"""The stretches of play that scenarios share."""

from collections.abc import Mapping, Sequence

from scenarios.builder.formula import (
    Formula,
    all_of,
    enemies,
    length,
    location,
    logged,
    peek,
    room,
    saved,
    where,
)
from scenarios.builder.plan import BOTH, FRIEND, HOST, Plan
from scenarios.format.route import Door, Route, Walk
from scenarios.game import log_marks, switches
from scenarios.game.memory import GAME_OVER_TASK, Field, spell_address
from scenarios.game.objects import Enemy
from scenarios.game.places import AXEL_II, COMPUTER_ROOM, HALL, HALL_APPROACH, HALL_DOOR, Location
from scenarios.game.save import SAVE, party_row

Switches = Mapping[str, str]

ROUTE_TO_HALL = "routes/computer_room_to_hall.json"
ROUTES = {
    ROUTE_TO_HALL: Route(
        [
            *(Walk(point, tol=50, timeout_sec=20) for point in HALL_APPROACH),
            Door((HALL_DOOR[0], HALL_DOOR[1] - 600), HALL.location[:2], timeout_sec=20),
        ],
        retries=0,
        description="From the Computer Room's save point through the door to the Basement Hall.",
    )
}
HALL_ENEMIES = 6
PROLOGUE_SAVE_MOVES = -1
# Cross does nothing until the game-over menu has faded in.
GAME_OVER_FADE_MS = 7000


def host_memory(field: Field) -> Formula:
    return peek(spell_address(field.offset), field.kind, HOST)


def boot_both(plan: Plan, envs: Sequence[Switches], slot_moves: int = 0) -> None:
    for seat in BOTH:
        plan.boot(seat, init_timeout_ms=60000, env=envs[seat], slot_moves=slot_moves)


def connect(plan: Plan) -> None:
    """Start the relay and both runtimes, and wait until the friend is in the host's room."""
    with plan.setup():
        plan.relay()
        plan.runtime(HOST, "player")
        plan.runtime(FRIEND, "friend1")
        arrived = logged(log_marks.FRIEND_ARRIVED, FRIEND)
        plan.wait_until(arrived, 60000, message="the friend never joined the host's room")


def two_seat_session(
    plan: Plan, host: Switches | None = None, friend: Switches | None = None
) -> str:
    """Both seats joined in the Computer Room, on the FM-02 save. Gives the moment after boot.

    The plan needs `player_defaults`. `host` and `friend` are more switches for each game.
    """
    envs = [{switches.DOWNED_FIXTURE: "1", **(env or {})} for env in (host, friend)]
    with plan.setup():
        boot_both(plan, envs, PROLOGUE_SAVE_MOVES)
        in_place = all_of(*(room(seat) == COMPUTER_ROOM[:2] for seat in BOTH))
        plan.assert_(in_place, "the save above the last-used one must be in the Computer Room")
        booted = plan.observe("boot")
        connect(plan)
        has_control = logged(log_marks.UNPINNED_START, *BOTH)
        plan.wait_until(has_control, 60000, message="a seat never got control after joining")
    return booted


def walk_to_hall(plan: Plan) -> None:
    with plan.setup():
        released = plan.lines_to_come("hall_entries", log_marks.control_released(HALL), *BOTH)
        plan.pilot(HOST, ROUTE_TO_HALL, seconds=120, name=plan.unique("to_hall"))
        plan.wait_until(released, 90000, message="a seat never got control in the Hall")


def hall_cleared(plan: Plan) -> Formula:
    """True once the two waves have died, counting from here."""
    return plan.lines_to_come("deaths", log_marks.ENEMY_DIED, HOST, count=HALL_ENEMIES)


def clear_hall(plan: Plan, cleared: Formula | None = None) -> None:
    """Both seats fight until the two waves are dead. Give `cleared` if some may be dead already."""
    until = hall_cleared(plan) if cleared is None else cleared
    plan.fight(BOTH, seconds=240, until=until, as_=plan.unique("hall_fight"))


def route_to_axel(plan: Plan) -> Formula:
    """From the Computer Room to the start of the host's hold at Axel II.

    Gives a formula that is true once that hold has been released.
    """
    walk_to_hall(plan)
    with plan.setup():
        held = plan.lines_to_come("holds", log_marks.HOLD_STARTED, HOST)
        released = plan.lines_to_come("releases", log_marks.HOLD_RELEASED, HOST)
        clear_hall(plan)
        plan.wait_until(held, 90000, message="the host was never held at Axel II")
    return released


def wait_for_friend_at_axel(plan: Plan) -> None:
    """The friend loads the room during the host's hold."""
    with plan.setup():
        has_followed = location(FRIEND) == AXEL_II.location
        plan.wait_until(has_followed, 20000, 50, "the friend never loaded Axel II")


def wait_for_release(plan: Plan, released: Formula) -> None:
    plan.wait_until(released, 30000, message="the hold was never released")


def game_over_and_continue(plan: Plan) -> None:
    """Down both seats, take Continue, and wait until both are back in the Computer Room."""
    followed = plan.lines_to_come("arrivals", log_marks.FRIEND_ARRIVED, FRIEND)
    for seat in (FRIEND, HOST):
        plan.downed_kill(seat, require=False)
    is_over = host_memory(GAME_OVER_TASK) != "0x0"
    plan.wait_until(is_over, 30000, 250, "both seats went down, but the host got no game over")
    plan.wait(GAME_OVER_FADE_MS)
    retry = plan.unique("continue")
    plan.press_continue(HOST, timeout_ms=40000, as_=retry)
    plan.assert_(saved(retry)["destination"] == COMPUTER_ROOM, "Continue led to another room")
    is_back = all_of(*(location(seat) == COMPUTER_ROOM for seat in BOTH), followed)
    plan.wait_until(is_back, 40000, 250, "the friend did not follow the host after Continue")
    plan.wait(3000, note="a stale clone would be driven by now")


def courtyard_session(plan: Plan, place: Location, both: Switches) -> None:
    """Both seats joined in the courtyard as Sora, the host with a clone that enemies can target."""
    host = {switches.PRIVATE_STATUS: "1", switches.CLONE_NEUTRAL_INPUT: "1", **both}
    second_member = spell_address(SAVE + party_row(place.world) + 1)

    def set_second_member(value: int) -> None:
        plan.kh2ctl(HOST, ["poke", "--rva", second_member, "--type", "u8", "--value", value])

    with plan.setup():
        boot_both(plan, [host, both])
        is_native = peek(second_member, "u8", HOST) == 1
        plan.assert_(is_native, "the last-used save must have the courtyard's usual party")
        set_second_member(0)  # Sora again, which the mod makes the clone
        with plan.cleanup():
            set_second_member(1)
        for seat in BOTH:
            plan.warp(seat, *place)
        connect(plan)
        is_ready = logged(log_marks.SEARCH_SWAPPED, HOST) & logged(log_marks.CLONE_HAS_STATUS, HOST)
        plan.wait_until(is_ready, 15000, message="the host has no clone that enemies can target")


def start_wave(plan: Plan, enemy: Enemy, trigger: tuple[float, float, float]) -> None:
    """Only the host's body sets a wave off."""
    with plan.setup():
        plan.place(HOST, *trigger)
        waves = (where(enemies(seat), lambda each: each["name"] == enemy.name) for seat in BOTH)
        has_come = all_of(*(length(wave) > 0 for wave in waves))
        plan.wait_until(has_come, 15000, 250, f"no {enemy.name} appeared on both seats")
