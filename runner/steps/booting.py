"""Boot a game to a save. With `boots: auto`, one that fails beside another is booted again."""

import asyncio
import shutil
from collections.abc import Iterator
from pathlib import Path

from judge.evidence.model import seat_name
from judge.finding import Concluded, Finding
from judge.status import Status
from runner.bots.title_menu import TitleMenu
from runner.control.address_check import check_addresses
from runner.control.game import Game
from runner.control.waiting import first_of
from runner.play.boot_queue import GameStart
from runner.play.stage import Stage
from runner.play.watchdog import PERIOD_SECONDS
from runner.rig.interface import RigError
from runner.steps.binding import Result, as_setup, perform
from runner.steps.launching import log_folder, mute, start_game
from scenarios.format.steps.games import Boot
from scenarios.game.channels import DOWNED, WARP
from scenarios.game.log_marks import GAME_FAULTS

FILE_TIME_SLACK = 1  # a file's time is coarser than the clock


@perform.register
async def _boot(step: Boot, stage: Stage) -> Result:
    seat, may_try_again = stage.boots.next_seat(), stage.rig.boots == "auto"
    with as_setup():
        try:
            with stage.boots.start(seat) as start:
                game = await _try_boot(step, stage, start)
        except RigError as error:
            if not (may_try_again and start.overlapped):
                raise
            await _end_failed_games(stage, start)
            game = await _boot_alone(step, stage, seat, error)
        await check_layout(stage, game, has_loaded=not step.new_game)
        game.watch_for_hang(not step.new_game, stage.now())
        game.in_play = True
        await mute(step, game)
        world, room, *_ = await game.location()
    return {"processId": game.pid, "instance": game.seat, "world": world, "room": room}


async def _try_boot(step: Boot, stage: Stage, start: GameStart) -> Game:
    """Raises RigError for a failure that is no crash."""
    try:
        game = await start_game(step, stage, start)
        game.is_booting = True
        await mute(step, game)
        menu = TitleMenu(game, stage.camera, stage.folder, step.timeout_sec)
        await first_of(
            menu.start_new_game() if step.new_game else menu.load_save(step.slot_moves),
            _notice_exit(stage, game),
        )
    except RigError:
        _end_run_if_crashed(stage, start)
        if start.game and not (start.overlapped and stage.rig.boots == "auto"):
            start.game.is_booting = False
        raise
    game.is_booting = False
    return game


async def _notice_exit(stage: Stage, game: Game) -> None:
    while stage.rig.is_running(game.pid):
        await asyncio.sleep(PERIOD_SECONDS)
    raise RigError(f"the game (pid {game.pid}) exited while it booted")


async def _end_failed_games(stage: Stage, start: GameStart) -> None:
    """End the game that failed to boot, and any that a refused launch left running."""
    seated = {game.pid for game in stage.games if game is not start.game}
    for pid in set(stage.launched) - seated:
        await stage.tools.kill(pid)


async def _boot_alone(step: Boot, stage: Stage, seat: int, first_error: RigError) -> Game:
    async with stage.boots.alone():
        stage.journal.warn(
            f"the {seat_name(seat)}'s boot failed beside another, and is made again: {first_error}"
        )
        with stage.boots.start(seat) as start:
            game = await _try_boot(step, stage, start)
    stage.rig.stop_overlapping_boots(game.pid)
    return game


def _end_run_if_crashed(stage: Stage, start: GameStart) -> None:
    """End the run if the failed boot was a crash, which a second try must not hide."""
    game = start.game
    bundle = [_keep(stage, path) for path in _crash_files(stage, start)]
    if game and (bundle or any(map(game.log.count, GAME_FAULTS))):
        bundle.append(game.log_name)
    if bundle:
        message = f"the {seat_name(start.seat)}'s game crashed while it booted"
        stage.trouble(finding := Finding(Status.CRASH, message), ends_run=True, bundle=bundle)
        raise Concluded(finding)


def _crash_files(stage: Stage, start: GameStart) -> Iterator[Path]:
    """The dump and log of a crashed boot. With no pid, those that are new and no seat's."""
    others = {str(game.pid) for game in stage.games if game is not start.game}
    patterns = ["kh2coop_crash_*.dmp", "kh2coop_inject_*.log"]
    for pattern in [f"kh2coop_crash_{start.game.pid}.dmp"] if start.game else patterns:
        for path in log_folder(stage).glob(pattern):
            is_new = path.stat().st_mtime > start.began - FILE_TIME_SLACK
            if is_new and path.stem.rpartition("_")[2] not in others and _shows_a_crash(path):
                yield path


def _shows_a_crash(path: Path) -> bool:
    return path.suffix == ".dmp" or any(mark.encode() in path.read_bytes() for mark in GAME_FAULTS)


def _keep(stage: Stage, path: Path) -> str:
    return shutil.copyfile(path, stage.folder.claim(path.stem, path.suffix)).name


async def check_layout(stage: Stage, game: Game, *, has_loaded: bool) -> None:
    """A mismatch ends the run, because even a cleanup step could write to the wrong memory."""
    uses_downed = any(step.uses_downed_channel for step in stage.scenario.all_steps)
    try:
        await check_addresses(game, [WARP, *[DOWNED] * uses_downed], has_loaded=has_loaded)
    except Concluded as conclusion:
        stage.trouble(conclusion.finding, ends_run=True)
        raise
