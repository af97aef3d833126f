"""Input, placing and fighting."""

import asyncio
import re
from collections.abc import Sequence
from typing import Any

from judge.finding import Concluded, failed
from runner.bots.fight_bot import FightBot
from runner.bots.game_view import look
from runner.control.camera import ClipJob
from runner.control.waiting import pause, together
from runner.play.evaluation import evaluate, wait_until
from runner.play.stage import Stage
from runner.rig.interface import RigError
from runner.steps.binding import Result, perform, setup_failure
from runner.steps.evidence import start_clip
from scenarios.declaration import Role, parts
from scenarios.expressions.errors import ExpressionError
from scenarios.format.steps.combat import Fight, FightSample, HitClone, Input, Place, Press
from scenarios.game.memory import ActorAt
from scenarios.game.objects import address_of, clones_among

UNTIL_POLL_SECONDS = 0.5
RECEIPT_KEY = re.compile(r"\bclips?\b")


@perform.register
async def _input(step: Input, stage: Stage) -> Result:
    axes = {"lx": step.lx, "ly": step.ly, "rx": step.rx, "ry": step.ry}
    await stage.game(step.instance).hold(step.ms, axes)
    return None


@perform.register
async def _press(step: Press, stage: Stage) -> Result:
    for count in range(step.times):
        await asyncio.sleep(step.gap_ms / 1000 if count else 0)
        await stage.game(step.instance).press(step.button, step.ms)
    return None


@perform.register
async def _place(step: Place, stage: Stage) -> Result:
    game = await stage.loaded_game(step.instance)
    if (me := (await look(game)).me) is None:
        raise setup_failure(f"the {game.name}'s game has no own player to place")
    point = f"{step.x:g},{step.y:g},{step.z:g}"
    await game.poke(address_of(me), ActorAt.POSITION[0], point, "f32x3")
    return {"actor": me["address"], "from": me["position"]}


@perform.register
async def _hit_clone(step: HitClone, stage: Stage) -> Result:
    game = await stage.loaded_game(step.instance)
    view = await look(game)
    if not (clones := clones_among(view.actors, view.own)):
        raise Concluded(failed(f"the {game.name}'s game has no clone to hit"))
    victim = clones[0]["address"]
    reply = await game.command("hit", "damage", "--victim", victim, "--amount", step.amount)
    if step.as_:
        stage.store(step.as_, reply)
    return reply


@perform.register
async def _fight(step: Fight, stage: Stage) -> Result:
    deadline = stage.now() + step.seconds
    stored: dict[str, Any] = {}
    stage.store(step.as_, stored)
    orders = [*filter(None, [step.clip]), *step.clips]
    clips = [start_clip(stage, order) for order in orders if stage.camera.is_on]
    fighters = [FightBot(stage.game(seat), step) for seat in step.instances]
    stored |= {str(fighter.game.seat): fighter.tally for fighter in fighters}
    over = asyncio.Event()
    sampling = [_sample(stage, step.sample, step.as_, over)] if step.sample else []

    async def referee() -> None:
        if step.until is not None:
            reached = await wait_until(stage, step.until, "until", step.seconds, UNTIL_POLL_SECONDS)
            stored["until"] = {"expr": step.until, "reached": reached}
        else:
            await pause(over, step.seconds)
        over.set()

    async def bout() -> None:
        await together(*(fighter.fight(over) for fighter in fighters))
        over.set()

    await together(referee(), *([bout()] if fighters else []), *sampling)
    if step.until is not None and not stored["until"]["reached"]:
        message = f"the fight ran out of time after {step.seconds:g} s, and its `until` never came"
        stage.journal.warn(message, derails=True)
    elif step.until is None and fighters and stage.now() >= deadline:
        stage.journal.warn(f"the fight ran out of time after {step.seconds:g} s")
    stored |= await _clip_entries(step, stage, clips)
    return stored


async def _clip_entries(step: Fight, stage: Stage, clips: Sequence[ClipJob]) -> dict[str, Any]:
    """The fight's clips, for `saved`. It waits for them only if an expression reads a receipt."""
    entries: dict[str, Any] = {}
    if background := [str(clip.path) for clip in clips if clip.background]:
        entries["backgroundClips"] = background
    if others := [clip for clip in clips if not clip.background]:
        sources = (value for _, value, notes in parts(stage.scenario) if Role.EXPRESSION in notes)
        is_read = any(step.as_ in source and RECEIPT_KEY.search(source) for source in sources)
        receipts = [await clip.finished() if is_read else clip.receipt for clip in others]
        entries |= {"clips": receipts} | ({"clip": receipts[0]} if step.clip else {})
    return entries


async def _sample(stage: Stage, sample: FightSample, name: str, over: asyncio.Event) -> None:
    samples: list[dict[str, Any]] = []
    stage.store(f"{name}_samples", samples)
    stage.export(f"{name}_samples")
    began = stage.now()
    while not over.is_set():
        t = round(stage.now() - began, 2)
        try:
            samples.append({"t": t, "value": await evaluate(stage, sample.expr, "sample")})
        except (ExpressionError, Concluded, RigError) as error:
            samples.append({"t": t, "error": str(error)})
        await pause(over, sample.every_ms / 1000)
