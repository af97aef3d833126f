"""Move games between rooms, and break them on purpose."""

import asyncio

from runner.play.stage import Stage
from runner.play.watchdog import HANG_SECONDS
from runner.steps.binding import Result, as_setup, harness_failure, perform
from runner.steps.booting import check_layout
from scenarios.format.steps.games import Crash, Freeze, HangCheck, Warp

WARP_SECONDS = 60
FREEZE_SECONDS = HANG_SECONDS + 10


@perform.register
async def _warp(step: Warp, stage: Stage) -> Result:
    game = stage.game(step.instance)
    given = {name: getattr(step, name) for name in ("world", "room", "door", "map", "btl", "evt")}
    flags = (word for name, v in given.items() if v is not None for word in (f"--{name}", v))
    with as_setup():
        reply = await game.command("warp", *flags, seconds=WARP_SECONDS)
    if not game.in_play:  # it was launched, not booted
        await check_layout(stage, game, has_loaded=True)
    game.in_play = True
    return {"seconds": reply.get("seconds"), "room": reply.get("room")}


@perform.register
async def _hang_check(step: HangCheck, stage: Stage) -> Result:
    stage.game(step.instance).watch_for_hang(step.on, stage.now())
    return None


@perform.register
async def _crash(step: Crash, stage: Stage) -> Result:
    game = stage.game(step.instance)
    await game.command("crash")
    await asyncio.sleep(step.ms / 1000)
    raise harness_failure(f"the {game.name}'s game outlived the crash by {step.ms:g} ms")


@perform.register
async def _freeze(step: Freeze, stage: Stage) -> Result:
    game = stage.game(step.instance)
    stage.rig.suspend(game.pid)
    await asyncio.sleep(FREEZE_SECONDS)
    raise harness_failure(f"the {game.name}'s game was suspended, and no hang was noticed")
