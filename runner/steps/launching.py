"""Launch a game, and give it its seat."""

from contextlib import suppress
from pathlib import Path

from judge.evidence.journal_format import SeatLaunched
from judge.evidence.loading import game_log_name
from runner.control.game import Game
from runner.control.tools import CommandRefused
from runner.play.boot_queue import GameStart
from runner.play.stage import Stage, switches_in
from runner.rig.config import RIG_STATE
from runner.rig.interface import RigError
from runner.steps.aids import start_protecting
from runner.steps.binding import Result, as_setup, perform
from scenarios.format.steps.games import Launch, Protect

LAUNCH_SECONDS = 105  # beside the time that the mod is given to start
MUTE_SECONDS = 10


@perform.register
async def _launch(step: Launch, stage: Stage) -> Result:
    with as_setup(), stage.boots.start(stage.boots.next_seat()) as start:
        game = await start_game(step, stage, start)
    await mute(step, game)
    return {"processId": game.pid, "instance": game.seat}


async def start_game(step: Launch, stage: Stage, start: GameStart) -> Game:
    env = stage.environment(step.env)
    async with stage.boots.launch(start):
        if start.seat > len(stage.games):
            raise RigError("an earlier launch failed, so the seats would be misnumbered")
        pid, log_path = await _run_launch(step, stage, env)
        start.game = game = _give_seat(stage, start.seat, pid, log_path, env)
    if game.seat in stage.scenario.protect and (Protect.called, game.seat) not in stage.running:
        start_protecting(stage, game)
    return game


async def _run_launch(step: Launch, stage: Stage, env: dict[str, str]) -> tuple[int, str | None]:
    args = ("launch", "--init-timeout-ms", step.init_timeout_ms)
    try:
        seconds = LAUNCH_SECONDS + step.init_timeout_ms / 1000
        reply = await stage.tools.call(args, env=env, seconds=seconds)
    except CommandRefused as refusal:
        # Older builds leave the game running.
        if refusal.reply.get("command") == "launch" and "processId" in refusal.reply:
            stage.launched.append(int(refusal.reply["processId"]))
        raise
    if reply.get("command") != "launch" or type(pid := reply.get("processId")) is not int:
        raise RigError(f"kh2ctl launch did not name the game that it started: {reply}")
    stage.launched.append(pid)
    return pid, reply.get("log")


def log_folder(stage: Stage) -> Path:
    """Where the games write their logs and crash dumps."""
    checkout = stage.settings.checkout
    return checkout / (Path(stage.games[0].log_path).parent if stage.games else f"{RIG_STATE}/logs")


def _give_seat(
    stage: Stage, seat: int, pid: int, log_path: str | None, env: dict[str, str]
) -> Game:
    """A game that is booted again takes the place of the one that failed."""
    name = game_log_name(pid)
    log_path = log_path or str(log_folder(stage) / name)
    copy = stage.folder.claim(name.removesuffix(".log"), ".log")
    wire = stage.rig, stage.tools, stage.logs
    game = Game(seat, pid, log_path, copy.name, *wire, stage.settings.overrides)
    stage.journal.write(SeatLaunched(pid, copy.name, switches_in(env), seat))
    stage.logs.follow(stage.rig.open_log(log_path), copy)
    stage.games[seat : seat + 1] = [game]
    return game


async def mute(step: Launch, game: Game) -> None:
    """kh2ctl refuses this until the game has made a sound."""
    if step.mute:
        with suppress(RigError):
            await game.command("mute", seconds=MUTE_SECONDS)
