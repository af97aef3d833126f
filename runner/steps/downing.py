"""Downing, revival and Continue."""

import asyncio
import re
from contextlib import suppress
from typing import Any

from judge.evidence.log import Line
from judge.finding import Concluded, failed
from runner.bots.owner_downs import OwnerDownsBot, force_down
from runner.bots.revive_guard import ReviveGuardBot
from runner.control.channels import Unanswered
from runner.control.game import Game
from runner.play.stage import Stage
from runner.steps.binding import Result, harness_failure, perform, setup_failure
from scenarios.format.steps.downing import DownedKill, OwnerDowns, PressContinue, ReviveGuard
from scenarios.game import log_marks
from scenarios.game.channels import DownedResult
from scenarios.game.memory import Menu

MENU_PRESS_MS = 150
GAME_OVER_POLL_SECONDS = 0.25
RETRY_LINE = re.compile(
    r"from=(\S+) btl=\d+ to=(\w\w)/(\w\w) door=(\d+) map=(\d+) btl=(\d+) evt=(\d+) "
    r"transition=(\d+) armed=(\d+)"
)


@perform.register
async def _downed_kill(step: DownedKill, stage: Stage) -> Result:
    game = await stage.loaded_game(step.instance)
    try:
        number, result = await force_down(game, step.timeout_ms / 1000)
    except Unanswered as error:
        raise harness_failure(f"{error}; it answers only while it is in play") from None
    if step.require and result != DownedResult.Ok.name:
        raise setup_failure(f"the {game.name}'s game answered the kill with {result}")
    return {"instance": game.seat, "seq": number, "result": result}


@perform.register
async def _revive_guard(step: ReviveGuard, stage: Stage) -> Result:
    key = (ReviveGuard.called, (step.host, step.friend))
    if step.on:
        if key in stage.running:
            raise setup_failure("that revive guard is already on")
        downed, reviver = stage.game(step.host), stage.game(step.friend)
        stage.running[key] = ReviveGuardBot(stage, reviver, downed, step.hold_ms, step.aside)
        return None
    # A step that switches off the only guard need not repeat its seats.
    guards = [each for each in stage.running if each[0] == ReviveGuard.called]
    if key not in guards and len(guards) != 1:
        raise setup_failure("no such revive guard is on")
    episodes = await stage.running.pop(key if key in guards else guards[0]).stop()
    stage.store(step.as_, episodes)
    return {"episodes": episodes}


@perform.register
async def _owner_downs(step: OwnerDowns, stage: Stage) -> Result:
    bot = OwnerDownsBot(step, stage)
    stage.store(step.as_, bot.record)
    await bot.play()
    return bot.record


@perform.register
async def _press_continue(step: PressContinue, stage: Stage) -> Result:
    game = stage.game(step.instance)
    stored: dict[str, Any] = {"inputs": [], "retryRow": None}
    stage.store(step.as_, stored)
    stage.export(step.as_)
    # Earlier game overs have their own lines.
    earlier = game.log.last_number(log_marks.CONTINUE_TAKEN)
    line = None
    with suppress(TimeoutError):
        async with asyncio.timeout(step.timeout_ms / 1000):
            line = await _press_until_retry(step, stage, game, earlier, stored["inputs"])
    if line is None and not stored["inputs"]:
        raise setup_failure(f"the {game.name} never showed the game-over menu")
    if line is None:
        presses = len(stored["inputs"])
        raise Concluded(failed(f"no continue-retry line came after {presses} press(es) of Cross"))
    if not (match := RETRY_LINE.search(line.text)):
        raise harness_failure(f"the continue-retry line has an unknown form: {line.text}")
    source, world, room, *numbers = match.groups()
    *programs, transition, armed = map(int, numbers)
    stored |= {
        "retryRow": line.text,
        "source": source,
        "destination": [int(world, 16), int(room, 16), *programs],
        "transition": transition,
        "armed": armed,
    }
    return stored


async def _press_until_retry(
    step: PressContinue, stage: Stage, game: Game, earlier: int, inputs: list[dict[str, Any]]
) -> Line:
    next_press = stage.now()
    while not (line := next(game.log.after(earlier).find(log_marks.CONTINUE_TAKEN), None)):
        if stage.now() >= next_press and len(inputs) < step.presses:
            state = await game.play_state()
            if state.game_over_task and state.menu == Menu.GAME_OVER:
                reply = await game.press("cross", MENU_PRESS_MS)
                inputs.append({"task": state.game_over_task, "menu": state.menu, "response": reply})
                next_press = stage.now() + step.gap_ms / 1000
                continue
        await asyncio.sleep(GAME_OVER_POLL_SECONDS)
    return line
