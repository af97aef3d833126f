"""kh2ctl's commands that hold the pad's buttons and sticks, and that warp."""

import asyncio

from runner.rig.simulated.arguments import Refusal
from runner.rig.simulated.game.pad import NEUTRAL, PadInput
from runner.rig.simulated.game.rooms import usual_location
from runner.rig.simulated.mod.mod import ModdedGame
from runner.rig.simulated.programs.game_memory import describe_room
from runner.rig.simulated.programs.tool_run import Reply, ToolCommand, ToolRun, six_digits
from scenarios.game.pad import BUTTONS
from scenarios.game.places import Location

SAVES_OWN = 65535
SETTLING_FRAMES = 30


def _button(name: str) -> int:
    if name.lower() not in BUTTONS:
        raise Refusal(f"Unknown button: {name}")
    return BUTTONS[name.lower()]


async def _hold(call: ToolRun, held: PadInput) -> Reply:
    duration_ms = call.given.integer("--duration-ms", 100)
    game = await call.game_with_retries()
    game.pad.mailbox = held
    # No `finally`: like the real tool, a call that is killed leaves its input held.
    await asyncio.sleep(duration_ms / 1000)
    game.pad.mailbox = NEUTRAL
    return {
        "processId": game.pid,
        "durationMs": duration_ms,
        "slot": "player",
        "rawButtons": held.buttons,
    }


async def player_input(call: ToolRun) -> Reply:
    names = call.given.text("--buttons", "").split(",")
    axes = [call.given.number(f"--{axis}", 0, -1, 1) for axis in ("lx", "ly", "rx", "ry")]
    reply = await _hold(call, PadInput(sum({_button(name) for name in names if name}), *axes))
    lx, ly, rx, ry = map(six_digits, axes)
    return reply | {"leftStick": {"x": lx, "y": ly}, "rightStick": {"x": rx, "y": ry}}


async def player_press(call: ToolRun) -> Reply:
    name = call.given.text("--button")
    return await _hold(call, PadInput(_button(name))) | {"button": name}


async def focus(call: ToolRun) -> Reply:
    """There are no windows here, and the pad needs no focus."""
    return {"processId": call.game().pid}


def _gate(game: ModdedGame) -> Reply:
    now = game.state
    return {
        "frozen": now.freeze_mask,
        "inField": now.in_field,
        "openMenu": now.menu,
        "cutsceneTimer": now.cutscene,
    }


async def warp(call: ToolRun) -> Reply:
    given, game = call.given, call.game()
    world, room = (given.integer(flag, None, 0, 254) for flag in ("--world", "--room"))
    door = given.integer("--door", 0, 0, 255)
    asked = [given.integer(f"--{name}", SAVES_OWN, 0, SAVES_OWN) for name in ("map", "btl", "evt")]
    usual = usual_location(world, room)[3:]
    programs = [own if n == SAVES_OWN else n for n, own in zip(asked, usual, strict=True)]
    timeout = given.integer("--timeout-ms", 30000) / 1000
    clock, started, first_frame = game.clock, game.clock.seconds, game.frame

    if not await clock.until(lambda: game.frame != first_frame and game.is_safe, timeout):
        gate = _gate(game) | {"waitedFrames": game.frame - first_frame}
        return {"ok": False, "error": "Warp cancelled: gameplay was never safe", "gate": gate}
    source, gate, old_actor = game.location, _gate(game), game.state.own_player
    game.request_room(Location(world, room, door, *programs))
    if not await clock.until(lambda: game.frames_in_room >= SETTLING_FRAMES, timeout):
        raise Refusal("The target room did not resume in time")
    stall_ms = round(game.room.load_seconds * 1000)
    return {
        "processId": game.pid,
        "target": dict(zip(Location._fields, (world, room, door, *asked), strict=True)),
        "from": {"world": source.world, "room": source.room},
        "gateAtHandOver": gate | {"pauseBlockers": 0},
        "seconds": six_digits(clock.seconds - started),
        "longestStallMs": stall_ms,
        "resumedAtMs": stall_ms,
        "actorChanged": game.state.own_player != old_actor,
        "room": describe_room(game),
    }


COMMANDS = {
    "focus": ToolCommand(focus),
    "player-input": ToolCommand(player_input, "--pid --lx --ly --rx --ry --buttons --duration-ms"),
    "player-press": ToolCommand(player_press, "--pid --button --duration-ms"),
    "warp": ToolCommand(warp, "--pid --world --room --door --map --btl --evt --timeout-ms"),
}
