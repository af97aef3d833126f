"""Order a resync, and read the games' own lists of actors."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from struct import unpack
from typing import Any
from zlib import crc32

from judge.checks import apply_check
from judge.evidence.model import Evidence
from runner.control.game import Game
from runner.control.waiting import together
from runner.play.stage import Stage
from runner.recording.journal import current_step
from runner.steps.binding import Result, as_setup, harness_failure, perform
from scenarios.format.checks import Resync
from scenarios.format.steps.recovery import ForcedResync, ForcedResyncEvidence, NativeEnemyCensus
from scenarios.game import memory
from scenarios.game.actor_list import LINK_TABLE_LENGTH, SPAWN_BLOCK_COUNT, SPAWN_BLOCK_SIZE
from scenarios.game.memory import ActorAt, ObjentryAt, StatusAt
from scenarios.game.objects import ENEMY_TYPES, Actor, address_of

RESYNC_SECONDS = 35
POLL_SECONDS = 0.25
READING_SECONDS = 30
POINTERS = (ActorAt.NEXT, ActorAt.OBJENTRY, ActorAt.STATUS, *ActorAt.SPAWN_POINTERS)


def as_if_ended(stage: Stage) -> Evidence:
    """The evidence that the judge would have if the running step ended now."""
    evidence, number = stage.evidence(), current_step.get() or 0
    record = replace(evidence.steps[number], end=evidence.now, observed=stage.outcome.observed)
    return replace(evidence, steps={**evidence.steps, number: record})


async def wait_for_evidence(
    stage: Stage, seconds: float, is_enough: Callable[[Evidence], object]
) -> bool:
    deadline = stage.now() + seconds
    while not is_enough(as_if_ended(stage)):
        if stage.now() >= deadline:
            return False
        await asyncio.sleep(POLL_SECONDS)
    return True


@perform.register
async def _forced_resync(step: ForcedResync, stage: Stage) -> Result:
    for slot in step.slots:
        await stage.loads.wait_for_arrival(stage.game(slot))
    host = await stage.loaded_game(step.instance)
    with as_setup():
        stage.outcome.observed = {"queue": await host.command("world-resync", "--slot", step.slot)}
    stage.running[step.do, step.as_] = stage.export(step.as_)
    await wait_for_evidence(stage, RESYNC_SECONDS, lambda seen: apply_check(Resync(), seen).holds)
    return None


@perform.register
async def _forced_resync_evidence(step: ForcedResyncEvidence, stage: Stage) -> Result:
    if path := stage.running.get((ForcedResync.called, step.from_)):
        stage.outcome.exports[step.from_] = Path(path)
    return None


@perform.register
async def _native_enemy_census(step: NativeEnemyCensus, stage: Stage) -> Result:
    seats = range(len(stage.games)) if step.instances is None else step.instances
    games, snapshots = await together(*map(stage.loaded_game, seats)), []
    for ordinal in range(step.samples):
        await asyncio.sleep(step.interval_ms / 1000 if ordinal else 0)
        try:
            async with asyncio.timeout(READING_SECONDS):
                readings = await together(*(_read(stage, game) for game in games))
        except TimeoutError:
            raise harness_failure(f"a census took over {READING_SECONDS} s to read") from None
        snapshots.append(dict(zip(map(str, seats), readings, strict=True)))
    stage.outcome.observed = snapshots
    return {"path": stage.export(step.as_)}


async def _read(stage: Stage, game: Game) -> dict[str, Any]:
    listed = await game.actors()
    before = await _look(stage, game, listed)
    actors = await together(*(read_actor(game, actor) for actor in listed))
    return {"before": before, "actors": actors, "after": await _look(stage, game, listed)}


async def read_actor(game: Game, listed: Actor) -> dict[str, Any]:
    """Its kind and HP as the game has them now."""
    read_at = game.memory.read_at
    entry, status = await read_at(address_of(listed), ActorAt.OBJENTRY, ActorAt.STATUS)
    object_id, kind = await read_at(entry, ObjentryAt.ID, ObjentryAt.TYPE) if entry else (0, -1)
    has_hp = status and kind in ENEMY_TYPES
    hp, max_hp = await read_at(status, StatusAt.HP, StatusAt.MAX_HP) if has_hp else (-1, -1)
    named = {key: listed[key] for key in ("address", "name")}
    return named | {"objectId": object_id, "objectType": kind, "hp": hp, "maxHp": max_hp}


async def _look(stage: Stage, game: Game, actors: Sequence[Actor]) -> dict[str, Any]:
    """All that must hold still while the actors are read."""
    ends = memory.ENTITY_LIST_HEAD, memory.ENTITY_LIST_TAIL
    head, tail, frozen = await game.memory.read(*ends, memory.FREEZE_MASK)
    (table,) = await game.memory.read_ranges((memory.LINK_TABLE.offset, 8 * LINK_TABLE_LENGTH))
    pointers = await together(*(game.memory.read_at(address_of(a), *POINTERS) for a in actors))
    state = await game.play_state()
    look = {
        "safe": state.is_free and not (frozen or state.game_over_task),
        "location": list(await game.location()),
        "head": head,
        "tail": tail,
        "table": list(unpack(f"<{LINK_TABLE_LENGTH}Q", table)),
        "pointers": pointers,
        "spawnCache": await _spawn_cache(game),
    }
    stage.logs.catch_up()
    return look | {"t": stage.now()}


async def _spawn_cache(game: Game) -> list[Any] | None:
    """Its key, its block and the block's checksum. None if it points at no block."""
    key, pointer = await game.memory.read(memory.SPAWN_CACHE_KEY, memory.SPAWN_CACHE)
    offset = pointer - await game.memory.module_base()
    below = game.overrides.address(memory.SPAWN_CACHE.offset) - offset
    if below not in (SPAWN_BLOCK_SIZE * (n + 1) for n in range(SPAWN_BLOCK_COUNT)):
        return None
    (block,) = await game.memory.read_ranges((offset, SPAWN_BLOCK_SIZE))
    return [key, pointer, crc32(block)]
