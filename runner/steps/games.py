"""Start games, move them between rooms, and break them on purpose."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from judge.evidence.journal_format import SeatLaunched
from judge.evidence.loading import game_log_name
from judge.finding import Concluded
from runner.bots.title_menu import TitleMenu
from runner.control.address_check import check_addresses
from runner.control.game import Game
from runner.control.tools import Refused
from runner.play.stage import Stage, switches_in
from runner.play.watchdog import HANG_SECONDS
from runner.rig.config import RIG_STATE
from runner.rig.interface import RigError
from runner.steps.aids import start_protecting
from runner.steps.binding import Result, harness_failure, perform, setup_failure
from scenarios.format.steps.games import Boot, Crash, Freeze, HangCheck, Launch, Warp
from scenarios.game.channels import DOWNED, WARP

LAUNCH_SECONDS = 105  # beside the time that the mod is given to start
WARP_SECONDS = 60
MUTE_SECONDS = 10
FREEZE_SECONDS = HANG_SECONDS + 10


@contextmanager
def _as_setup() -> Iterator[None]:
    try:
        yield
    except RigError as error:
        raise setup_failure(str(error)) from None


async def _start_game(step: Launch, stage: Stage) -> Game:
    env = stage.environment(step.env)
    async with stage.launching:
        if stage.launch_failed:
            raise setup_failure("an earlier launch failed, so the seats would be misnumbered")
        stage.launch_failed = True  # until this one has its seat
        args = ("launch", "--init-timeout-ms", step.init_timeout_ms)
        try:
            seconds = LAUNCH_SECONDS + step.init_timeout_ms / 1000
            reply = await stage.tools.call(args, env=env, seconds=seconds)
        except Refused as refusal:
            # Older builds leave the game running.
            if refusal.reply.get("command") == "launch" and "processId" in refusal.reply:
                stage.launched.append(int(refusal.reply["processId"]))
            raise
        if reply.get("command") != "launch" or type(pid := reply.get("processId")) is not int:
            raise RigError(f"kh2ctl launch did not name the game that it started: {reply}")
        stage.launched.append(pid)
        game = _seat(stage, pid, reply.get("log"), env)
        stage.launch_failed = False
    if game.seat in stage.scenario.protect:
        start_protecting(stage, game)
    if step.mute:
        await _mute(game)
    return game


def _seat(stage: Stage, pid: int, log_path: str | None, env: dict[str, str]) -> Game:
    name = game_log_name(pid)
    log_path = log_path or str(stage.settings.checkout / RIG_STATE / "logs" / name)
    copy = stage.folder.claim(name.removesuffix(".log"), ".log")
    wire = stage.rig, stage.tools, stage.logs
    game = Game(len(stage.games), pid, log_path, copy.name, *wire, stage.settings.overrides)
    stage.journal.write(SeatLaunched(pid, copy.name, switches_in(env), game.seat))
    stage.logs.follow(stage.rig.open_log(log_path), copy)
    stage.games.append(game)
    return game


async def _mute(game: Game) -> None:
    """It is refused until the game has made a sound."""
    with suppress(RigError):
        await game.command("mute", seconds=MUTE_SECONDS)


async def _check_addresses(stage: Stage, game: Game, *, has_loaded: bool) -> None:
    """A mismatch ends the run, because even a cleanup step could write to the wrong memory."""
    uses_downed = any(step.uses_downed_channel for step in stage.scenario.all_steps)
    try:
        await check_addresses(game, [WARP, *[DOWNED] * uses_downed], has_loaded=has_loaded)
    except Concluded as conclusion:
        stage.trouble(conclusion.finding, ends_run=True)
        raise


@perform.register
async def _launch(step: Launch, stage: Stage) -> Result:
    with _as_setup():
        game = await _start_game(step, stage)
    return {"processId": game.pid, "instance": game.seat}


@perform.register
async def _boot(step: Boot, stage: Stage) -> Result:
    with _as_setup():
        game = await _start_game(step, stage)
        menu = TitleMenu(game, stage.camera, stage.folder, step.timeout_sec)
        if step.new_game:
            await menu.start_new_game()
        else:
            await menu.load_save(step.slot_moves)
            game.watch_for_hang(True, stage.now())
        await _check_addresses(stage, game, has_loaded=not step.new_game)
        game.in_play = True
        if step.mute:
            await _mute(game)
        world, room, *_ = await game.location()
    return {"processId": game.pid, "instance": game.seat, "world": world, "room": room}


@perform.register
async def _warp(step: Warp, stage: Stage) -> Result:
    game = stage.game(step.instance)
    given = {name: getattr(step, name) for name in ("world", "room", "door", "map", "btl", "evt")}
    flags = (word for name, v in given.items() if v is not None for word in (f"--{name}", v))
    with _as_setup():
        reply = await game.command("warp", *flags, seconds=WARP_SECONDS)
    if not game.in_play:  # it was launched, not booted
        await _check_addresses(stage, game, has_loaded=True)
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
