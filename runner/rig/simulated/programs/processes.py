"""kh2ctl's commands that start, list and end games."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from runner.rig.simulated.arguments import Refusal
from runner.rig.simulated.mod.mod import HOOKS, ModdedGame
from runner.rig.simulated.programs.tool_run import Reply, ToolCommand, ToolRun
from runner.rig.simulated.world import World

WINDOW_TITLE = "KINGDOM HEARTS II FINAL MIX (SIMULATED)"
HOOKS_MS, WINDOW_MS = 310, 4000
DYING_SECONDS = 0.3
FAILING_SECONDS = 2.5  # longer than a launch waits for the window to settle


def _boot_beside_another(world: World, game: ModdedGame) -> None:
    def after_launch(action: Callable[[], None]) -> None:
        world.clock.after((HOOKS_MS + WINDOW_MS) / 1000 + FAILING_SECONDS, action)

    match quirk := world.machine.quirks.beside_another:
        case "exits":
            after_launch(lambda: world.end_game(game))
        case "stalls":
            game.suspended = True
        case "crashes":
            after_launch(lambda: _fault(world, game))
        case "fails-to-launch" | "crashes-at-launch":
            if quirk == "crashes-at-launch":
                _fault(world, game)
            world.end_game(game)
            raise Refusal("The game exited before its window appeared")


async def launch(call: ToolRun) -> Reply:
    given, world = call.given, call.world
    init_ms = given.integer("--init-timeout-ms", 15000, 1, 60000)
    window_ms = given.integer("--window-timeout-ms", 60000)
    settle_ms = given.integer("--settle-ms", 1500)
    another_boots = any(not other.in_room for other in world.games.values())
    game = world.start_game(await world.machine.start_game_process(), call.env)
    if another_boots:
        _boot_beside_another(world, game)
    for what, allowed_ms, needed_ms in (
        ("hooks", init_ms, HOOKS_MS),
        ("window", window_ms, WINDOW_MS),
    ):
        await asyncio.sleep(min(allowed_ms, needed_ms) / 1000)
        if allowed_ms < needed_ms:
            world.end_game(game)
            raise Refusal(f"Timed out waiting for the game's {what}")
    await asyncio.sleep(settle_ms / 1000)
    log = world.machine.log_path(game.pid)
    return {
        "command": "launch",
        "processId": game.pid,
        "dll": given.text("--dll", "simulated"),
        "windowTitle": WINDOW_TITLE,
        "log": str(log),
        "launcherLog": str(log.with_name("launch.log")),
        "preinject": {
            "ackWaitMs": HOOKS_MS,
            "ackObserved": True,
            "resumePrevCount": 1,
            "resumedAtTick": world.clock.tick_ms,
            "clock": "QPC",
        },
        "saveGuardBeforeResume": True,
        "hooksInstalled": True,
        "hooks": HOOKS,
        "errors": [],
    }


async def instances(call: ToolRun) -> Reply:
    log_path = call.world.machine.log_path
    return {
        "instances": [
            {
                "processId": pid,
                "owned": True,
                "windowTitle": WINDOW_TITLE,
                "log": str(log_path(pid)),
            }
            for pid in call.world.games
        ]
    }


async def kill(call: ToolRun) -> Reply:
    games = call.world.games
    pids = list(games) if call.given.has("--all") else [call.given.integer("--pid")]
    killed = [pid for pid in pids if pid in games]
    for pid in killed:
        call.world.end_game(games[pid])
    return {"killed": killed, "skippedUnowned": []}


async def mute(call: ToolRun) -> Reply:
    pid, title = call.given.integer("--pid"), call.game().title
    if title and title.page == "logos":
        raise Refusal("The process has no audio session yet")
    return {"processId": pid, "muted": not call.given.has("--off"), "sessions": 1}


def _write_dump(game: ModdedGame, path: Path) -> int:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.write_bytes(game.memory.minidump())


async def dump(call: ToolRun) -> Reply:
    path, game = Path(call.given.text("--out")).absolute(), call.game()
    return {"processId": game.pid, "path": str(path), "bytes": _write_dump(game, path)}


def _fault(world: World, game: ModdedGame) -> None:
    name = f"kh2coop_crash_{game.pid}.dmp"
    game.suspended = True
    game.log(f"[crash] unhandled EXCEPTION 0xC0000005 at 0000000000000000; writing {name}")
    _write_dump(game, world.machine.log_path(game.pid).with_name(name))
    world.clock.after(DYING_SECONDS, lambda: world.end_game(game))


async def crash(call: ToolRun) -> Reply:
    _fault(call.world, game := call.game())
    return {"processId": game.pid}


COMMANDS = {
    "launch": ToolCommand(
        launch, "--game-dir --dll --window-timeout-ms --settle-ms --init-timeout-ms"
    ),
    "instances": ToolCommand(instances, ""),
    "kill": ToolCommand(kill, switches="--all"),
    "mute": ToolCommand(mute, switches="--off"),
    "dump": ToolCommand(dump, "--pid --out"),
    "crash": ToolCommand(crash),
}
