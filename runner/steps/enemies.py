"""Hurt enemies without fighting them."""

import asyncio
from typing import Any

from runner.bots.game_view import look
from runner.control.game import Game
from runner.control.tools import CommandRefused
from runner.play.stage import Stage
from runner.recording.folder import write_json
from runner.steps.binding import Result, perform, setup_failure
from scenarios.format.steps.combat import ClearHostEnemies, HitAll, LowerEnemyHp
from scenarios.game.memory import StatusAt
from scenarios.game.objects import Actor, is_live_enemy

WRITE_ATTEMPTS = 3


async def _hit_each(game: Game, enemies: list[Actor], op: str, *flags: object) -> int:
    """Hit them one at a time, as the game requires, and return how many hits it accepted."""
    taken = 0
    for enemy in enemies:
        try:
            await game.command("hit", op, "--victim", enemy["address"], *flags)
        except CommandRefused:
            continue
        taken += 1
    return taken


@perform.register
async def _hit_all(step: HitAll, stage: Stage) -> Result:
    game = await stage.loaded_game(step.instance)
    enemies = list(filter(is_live_enemy, await game.actors()))
    flags = ("--amount", step.amount) if step.op == "damage" else ()
    taken = await _hit_each(game, enemies, step.op, *flags)
    if not enemies:
        stage.journal.warn(f"the {game.name}'s game has no live enemy to hit")
    elif refused := len(enemies) - taken:
        stage.journal.warn(f"the {game.name}'s game refused {refused} of {len(enemies)} hits")
    return {"hit": taken}


@perform.register
async def _clear_host_enemies(step: ClearHostEnemies, stage: Stage) -> Result:
    game = await stage.loaded_game(0)
    began, taken, cleared = stage.now(), 0, False
    empty_since: float | None = None
    samples: list[dict[str, Any]] = []
    while True:
        view, ms = await look(game), (stage.now() - began) * 1000
        enemies = list(filter(is_live_enemy, view.actors))
        samples.append({"ms": round(ms), "enemies": enemies})
        if enemies or not view.actors:  # a load hides the enemies, and clears nothing
            empty_since = None
        elif empty_since is None:
            empty_since = ms
        cleared = empty_since is not None and ms - empty_since >= step.empty_ms
        if cleared or ms >= step.timeout_ms:
            break
        taken += await _hit_each(game, enemies, "kill")
        await asyncio.sleep(step.poll_ms / 1000)
    result = {"cleared": cleared, "hit": taken, "samples": len(samples), "elapsedMs": round(ms)}
    write_json(stage.folder.claim(step.as_, ".json"), result | {"samples": samples})
    if not cleared:
        raise setup_failure(
            f"the host's room did not stay empty for {step.empty_ms:g} ms within "
            f"{step.timeout_ms:g} ms; {taken} kills were taken and {len(enemies)} enemies are left"
        )
    return result


@perform.register
async def _test_enemy_hp(step: LowerEnemyHp, stage: Stage) -> Result:
    game = await stage.loaded_game(step.instance)
    found = [a for a in await game.actors() if a["objectId"] == step.object_id and a["hp"] > 0]
    if len(found) != 1:
        living = f"{len(found)} living actors with objectId {step.object_id}"
        raise setup_failure(f"the {game.name}'s game has {living}, not one")
    actor, status = found[0], int(found[0]["status"], 16)
    before = await game.memory.read_at(status, StatusAt.HP, StatusAt.MAX_HP)
    if step.hp >= before[0]:
        raise setup_failure(f"{actor['name']} has {before[0]} HP, and {step.hp} is not below that")
    attempts, readback = 0, before[0]
    while readback > step.hp:
        if attempts == WRITE_ATTEMPTS:
            raise setup_failure(f"{actor['name']} still has {readback} HP after {attempts} writes")
        await game.poke(status, StatusAt.HP, step.hp)
        attempts, (readback,) = attempts + 1, await game.memory.read_at(status, StatusAt.HP)
    stage.journal.warn(f"the runner lowered {actor['name']}'s HP from {before[0]} to {step.hp}")
    result = {
        "instance": game.seat,
        "objectId": step.object_id,
        "actor": actor["address"],
        "status": actor["status"],
        "before": before,
        "written": step.hp,
        "readback": readback,
        "attempts": attempts,
    }
    if step.as_:
        stage.store(step.as_, result)
    return result
