"""Walking and wandering."""

import math
from itertools import cycle
from random import Random
from typing import Any

from runner.bots.game_view import PULSE_MS, Point, View, look
from runner.control.game import Game
from runner.control.waiting import together
from runner.play.evaluation import evaluate
from runner.play.stage import Stage
from runner.steps.binding import Result, harness_failure, perform, setup_failure
from scenarios.format.steps.movement import OWN_BODY, WalkTo, Wander
from scenarios.game.objects import ENEMY_TYPES, Actor, actor_at, ground_position

# A whole pulse covers about this much ground, and would overshoot a nearer point.
PULSE_REACH = 100
SHORTEST_PULSE_MS = 40
WANDER_MS = (400, 900)
JUMP_SHARE = 0.15
JUMP_MS = 80


def _walker(step: WalkTo, view: View, game: Game) -> Actor | None:
    """The actor to walk. The own player is tried first, as a clone can have the same name."""
    own = actor_at(view.actors, view.own)
    if own is None or step.body in (OWN_BODY, own["name"]):
        return own
    for actor in view.actors:
        if actor["name"] == step.body:
            return actor
    raise setup_failure(
        f"the {game.name}'s game has no {step.body} to walk; its own player is {own['name']}, "
        f'which "body": "{OWN_BODY}" walks'
    )


async def _target(step: WalkTo, stage: Stage) -> Point:
    point = (step.x, step.z)
    match await evaluate(stage, step.target_expr, "targetExpr") if step.target_expr else point:
        case [int() | float() as x, int() | float() as z] if math.isfinite(x + z):
            return x, z
        case other:
            raise harness_failure(f"targetExpr must give (x, z), not {other!r:.100}")


async def _sample(stage: Stage, body: Actor, walker: Game, view: View) -> dict[str, Any]:
    others = [game for game in stage.games if game is not walker]
    seen = dict(zip(others, await together(*(game.actors() for game in others)), strict=True))
    enemies = {
        game.seat: [a for a in seen.get(game, view.actors) if a["objectType"] in ENEMY_TYPES]
        for game in stage.games
    }
    return {"position": [body["position"][axis] for axis in "xyz"], "enemies": enemies}


@perform.register
async def _walk_to(step: WalkTo, stage: Stage) -> Result:
    game = await stage.loaded_game(step.instance)
    samples: list[dict[str, Any]] = []
    walk: dict[str, Any] = {}
    ended = await _walk(step, stage, game, walk, samples)
    if ended == "timeout":
        short = f"{math.dist(samples[-1]['position'][::2], walk['target']):.0f} units short"
        message = f"the {game.name}'s walk ran out of time, {short}"
        stage.journal.warn(message, derails=True)
    elif ended == "vanished" and not samples:
        stage.journal.warn(f"the {game.name}'s game has no own player to walk", derails=True)
    if samples:
        start, end = samples[0]["position"], samples[-1]["position"]
        walk |= {"start": start, "end": end, "displacement": math.dist(start[::2], end[::2])}
        stage.store(step.as_, walk | {"samples": samples})
        stage.export(step.as_)
    return walk | {"ended": ended}


async def _walk(
    step: WalkTo, stage: Stage, game: Game, walk: dict[str, Any], samples: list[dict[str, Any]]
) -> str:
    """Walk, and return what ended the walk: until, vanished, arrived or timeout."""
    deadline = stage.now() + step.timeout_ms / 1000
    while True:
        is_over = step.until is not None and await evaluate(stage, step.until, "until")
        if is_over and not samples:
            return "until"
        view = await look(game)
        if body := _walker(step, view, game):
            samples.append(await _sample(stage, body, game, view))
        if is_over or body is None:
            return "until" if is_over else "vanished"
        here, walk["target"] = ground_position(body), await _target(step, stage)
        if (distance := math.dist(here, walk["target"])) <= step.radius:
            return "arrived"
        if stage.now() >= deadline:
            return "timeout"
        ms = max(SHORTEST_PULSE_MS, PULSE_MS * min(1, distance / PULSE_REACH))
        await game.hold(ms, view.stick(here, walk["target"]))


@perform.register
async def _wander(step: Wander, stage: Stage) -> Result:
    chance, deadline, moves = Random(step.seed), stage.now() + step.seconds, 0
    for game in cycle([stage.game(seat) for seat in step.instances]):
        if stage.now() >= deadline:
            break
        angle = chance.uniform(0, math.tau)
        await game.hold(chance.randint(*WANDER_MS), {"lx": math.cos(angle), "ly": math.sin(angle)})
        if chance.random() < JUMP_SHARE:
            await game.press("circle", JUMP_MS)
        moves += 1
    return {"moves": moves}
