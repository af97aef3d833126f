"""A game's screen: the title's pages, or its room from above. Every one says SIMULATED."""

from functools import cache, lru_cache
from math import cos, isfinite, sin

from runner.rig.simulated.game.actors import Actor
from runner.rig.simulated.game.player import COMBO, FLINCH
from runner.rig.simulated.game.rooms import DOOR_HALF_WIDTH, RoomLayout
from runner.rig.simulated.game.saves import SLOTS
from runner.rig.simulated.game.title import MENU_ROWS, Page
from runner.rig.simulated.mod.mod import ModdedGame
from runner.rig.simulated.screen.canvas import HEIGHT, WIDTH, Canvas, Color, Pixel
from scenarios.game import title_menu
from scenarios.game.memory import Menu
from scenarios.game.objects import Motion, ObjectType

BACKDROP, BAR, FLOOR = (12, 14, 22), (30, 34, 52), (44, 50, 66)
HIGHLIGHT, ALARM, HOLD = (235, 120, 30), (150, 24, 24), (30, 70, 150)
OWN, OTHER, FOE, FALLEN = (70, 200, 110), (80, 150, 240), (225, 70, 60), (120, 120, 120)
BAR_HEIGHT = 24
SCALE = 0.22  # pixels a unit
PAN_STEP = 500  # a room too large for the screen is shown around the player, in these steps
FIRST_ATTACK_MOTION = COMBO[0]


def _blank() -> Canvas:
    canvas = Canvas()
    canvas.box(0, 0, WIDTH, HEIGHT, BACKDROP)
    return canvas


def _with_top_bar(canvas: Canvas, heading: str) -> Canvas:
    canvas.box(0, 0, WIDTH, BAR_HEIGHT, BAR)
    canvas.text(heading, 8, 5, 0.5)
    canvas.box(WIDTH - 124, 0, WIDTH, BAR_HEIGHT, ALARM)
    canvas.text("SIMULATED", WIDTH - 62, 3, 0.6, centered=True)
    return canvas


@cache
def _title(page: Page, chosen: int) -> Canvas:
    canvas = _with_top_bar(_blank(), "Title")
    canvas.text("KINGDOM HEARTS II", WIDTH // 2, 60, 1.0, centered=True)
    rows: list[tuple[str, int, int]] = []
    if page == "menu":
        lines = title_menu.NEW_GAME_ROW, title_menu.LOAD_ROW
        middles = (line * HEIGHT // title_menu.SCREEN_SIZE[1] for line in lines)
        rows = [(text, 430, y) for text, y in zip(MENU_ROWS, middles, strict=True)]
    elif page == "saves":
        rows = [
            (f"{number + 1}  {slot.title if slot else 'no data'}", 220, 130 + 30 * number)
            for number, slot in enumerate(SLOTS)
        ]
    for number, (text, left, middle) in enumerate(rows):
        canvas.box(
            left, middle - 12, left + 200, middle + 12, HIGHLIGHT if number == chosen else BAR
        )
        canvas.text(text, left + 8, middle - 8, 0.5)
    return canvas


@cache
def _title_png(page: Page, chosen: int) -> bytes:
    return _title(page, chosen).png()


@cache
def _loading() -> Canvas:
    canvas = _with_top_bar(_blank(), "")
    canvas.text("Loading", WIDTH // 2, HEIGHT // 2, 0.8, centered=True)
    return canvas


def _pixel(x: float, z: float, center: tuple[float, float]) -> Pixel:
    return (
        round(WIDTH / 2 + (x - center[0]) * SCALE),
        round((HEIGHT + BAR_HEIGHT) / 2 + (z - center[1]) * SCALE),
    )


@lru_cache(maxsize=16)
def _floor(room: RoomLayout, center: tuple[float, float], heading: str) -> Canvas:
    canvas = _blank()
    left, near, right, far = room.walls
    if room.is_round:
        canvas.disc(_pixel(0, 0, center), round(right * SCALE), FLOOR)
    else:
        canvas.box(*_pixel(left, near, center), *_pixel(right, far, center), FLOOR)
    if door := room.door:
        corner = _pixel(door.x - DOOR_HALF_WIDTH, near, center)
        canvas.box(*corner, *_pixel(door.x + DOOR_HALF_WIDTH, door.z, center), HIGHLIGHT)
    return _with_top_bar(canvas, heading)


def _view_center(game: ModdedGame) -> tuple[float, float]:
    left, near, right, far = game.room.walls
    body = game.player.actor
    if (far - near) * SCALE > HEIGHT and abs(body.x) + abs(body.z) < 1e6:
        return round(body.x / PAN_STEP) * PAN_STEP, round(body.z / PAN_STEP) * PAN_STEP
    return (left + right) / 2, (near + far) / 2


def _color(game: ModdedGame, actor: Actor) -> Color:
    if actor.motion in (Motion.DOWN, FLINCH):
        return FALLEN if actor.motion == Motion.DOWN else HIGHLIGHT
    if actor.model.type > ObjectType.PARTY:
        return FOE
    return OWN if actor is game.player.actor else OTHER


def _draw_actor(canvas: Canvas, actor: Actor, color: Color, center: tuple[float, float]) -> None:
    in_view = abs(actor.x - center[0]) * SCALE < WIDTH / 2 and (
        abs(actor.z - center[1]) * SCALE < (HEIGHT - BAR_HEIGHT) / 2
    )
    if not (in_view and isfinite(actor.facing)):
        return
    x, y = _pixel(actor.x, actor.z, center)
    canvas.disc((x, y), 12 if actor.motion in (Motion.JUMP, Motion.FALL) else 8, color)
    length = 28 if actor.motion >= FIRST_ATTACK_MOTION else 11
    tip = x + round(length * sin(actor.facing)), y + round(length * cos(actor.facing))
    canvas.line((x, y), tip)
    canvas.text(str(actor.status.hp), x, y - 24, 0.38, centered=True)


def _list_actor(canvas: Canvas, actor: Actor, color: Color, row: int) -> None:
    """Names go in a list at the side, since in a fight they would cover each other."""
    top = BAR_HEIGHT + 8 + 30 * row
    health = f"HP {actor.status.hp}/{actor.status.max_hp}"
    canvas.disc((12, top + 12), 6, color)
    canvas.text(actor.model.name, 22, top, 0.38)
    canvas.text(f"{health}  DOWN" if color is FALLEN else health, 22, top + 13, 0.38)


def _banner(game: ModdedGame) -> tuple[str, Color] | None:
    mod = game.mod
    if game.state.game_over_task:
        return "GAME OVER" + ("   Cross: Continue" if game.state.menu != Menu.NONE else ""), ALARM
    paused = "PAUSED" if game.state.menu != Menu.NONE else ""
    if lease := mod.admission.held:
        seconds = mod.admission.elapsed_ms(lease) / 1000
        acks = f"{len(lease.acked)} of {len(lease.required)}"
        return f"HOLD {seconds:.1f} s, {acks} friends arrived   {paused}", HOLD
    if paused or game.in_event:
        return paused or "Event", BAR
    if mod.prompt.held_frames:
        return "Reviving", HOLD
    return ("Waiting for the other seats", BAR) if mod.bodies.holds_input else None


def draw(game: ModdedGame) -> Canvas:
    if game.title:
        return _title(game.title.page, game.title.row)
    if not game.in_room:
        return _loading()
    session, center = game.mod.session, _view_center(game)
    seat = "host" if session.is_host else f"friend {session.slot}" if session.is_client else "solo"
    heading = f"{game.room.title} ({game.location.logged_room})   {seat}"
    canvas = _floor(game.room, center, heading).copy()
    shown = [actor for actor in game.actor_pool.actors if actor.model.type != ObjectType.WEAPON]
    for row, actor in reversed(list(enumerate(shown))):
        color = _color(game, actor)
        _draw_actor(canvas, actor, color, center)
        _list_actor(canvas, actor, color, row)
    if banner := _banner(game):
        canvas.box(0, HEIGHT - BAR_HEIGHT, WIDTH, HEIGHT, banner[1])
        canvas.text(banner[0], WIDTH // 2, HEIGHT - BAR_HEIGHT + 5, 0.5, centered=True)
    if game.overlay:
        canvas.text(f"pid {game.pid}  frame {game.frame}", WIDTH, BAR_HEIGHT + 4, 0.38)
    return canvas


def png(game: ModdedGame) -> bytes:
    return _title_png(game.title.page, game.title.row) if game.title else draw(game).png()


def window(game: ModdedGame) -> Canvas:
    """What a screen recorder sees, which need not be what the game draws."""
    if game.machine.quirks.window == "shown":
        return draw(game)
    black = Canvas()
    black.box(0, 0, WIDTH, HEIGHT, (0, 0, 0))
    return black
