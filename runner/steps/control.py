"""Waits, expressions and raw commands. The judge decides what the recorded reads amount to."""

import asyncio
from contextlib import suppress

from judge.finding import Concluded
from runner.control.waiting import together
from runner.play.evaluation import evaluate, record_reads, wait_until
from runner.play.stage import Stage
from runner.steps.binding import Result, harness_failure, perform
from scenarios.expressions.errors import ExpressionError
from scenarios.format.checks import Clips, Coop, ProtectedFiles
from scenarios.format.step import Check
from scenarios.format.steps.control import (
    Assert,
    Checkpoint,
    Kh2ctl,
    Measure,
    Save,
    Wait,
    WaitUntil,
)

COMMANDS_ON_ACTORS = ("hit", "poke", "entities", "capture")


@perform.register
async def _wait(step: Wait, stage: Stage) -> Result:
    await asyncio.sleep(step.ms / 1000)
    return None


@perform.register
async def _wait_until(step: WaitUntil, stage: Stage) -> Result:
    with suppress(ExpressionError, Concluded):
        await wait_until(stage, step.expr, "expr", step.timeout_ms / 1000, step.poll_ms / 1000)
    return None


@perform.register
async def _expression(step: Assert | Save | Measure, stage: Stage) -> Result:
    await record_reads(stage, step.expr)
    return None


@perform.register
async def _check(step: Check, stage: Stage) -> Result:
    """Most checks need nothing from the rig. The three below are about work still under way."""
    return None


@perform.register
async def _clips_check(step: Clips, stage: Stage) -> Result:
    await stage.camera.finish()
    return None


@perform.register
async def _protected_files_check(step: ProtectedFiles, stage: Stage) -> Result:
    await stage.hash_protected_files()
    return None


@perform.register
async def _coop_check(step: Coop, stage: Stage) -> Result:
    await together(*map(stage.loads.wait_for_arrival, stage.games))
    return None


@perform.register
async def _checkpoint(step: Checkpoint, stage: Stage) -> Result:
    return {"name": step.name}


@perform.register
async def _kh2ctl(step: Kh2ctl, stage: Stage) -> Result:
    args = step.args or await evaluate(stage, step.args_expr or "", "argsExpr")
    if not isinstance(args, list | tuple) or not args:
        raise harness_failure(f"argsExpr must give a list of arguments, not {args!r:.100}")
    game = stage.game(step.instance)
    if args[0] in COMMANDS_ON_ACTORS and await stage.loads.wait(game) and step.args_expr:
        args = await evaluate(stage, step.args_expr, "argsExpr")  # its addresses may have moved
    if args[0] in ("capture", "clip"):
        await stage.camera.wait_until_free(game.seat)
    reply = await game.command(*args)
    if step.as_:
        stage.store(step.as_, reply)
    return reply
