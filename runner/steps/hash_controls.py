"""Put a friend out of step on purpose, to show that the state hashes and the relay notice."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from judge.checks.recovery.hash_controls import (
    HashControl,
    baseline_of,
    compared,
    failed_deaths,
    last_control,
)
from judge.evidence.lines.grammar import latest, read
from judge.evidence.lines.readiness import NativeRow, WholeStateHash
from judge.evidence.lines.sync import ProgressApplied
from runner.control.game import Game
from runner.control.waiting import together, uninterrupted
from runner.play.stage import Stage
from runner.steps.binding import Result, harness_failure, perform, setup_failure
from runner.steps.resyncing import as_if_ended, wait_for_evidence
from scenarios.format.steps.recovery import EnemyHashControl, ProgressHashControl
from scenarios.game.memory import DEAD_FLAG, ActorAt, Field, spell_address
from scenarios.game.objects import actor_at, is_live_enemy
from scenarios.game.places import GARDEN_OF_ASSEMBLAGE
from scenarios.game.save import GARDEN_CHEST_BIT, GARDEN_CHESTS

HOST = 0
DEATH_SECONDS = 10


@asynccontextmanager
async def _flipped(
    game: Game,
    base: int,
    field: Field,
    bit: int,
    control: dict[str, Any],
    is_still_there: Callable[[], Awaitable[bool]] | None = None,
) -> AsyncIterator[None]:
    """Flip a bit, and put it back on every way out. `control` receives what was done."""

    async def write(wanted: int) -> int:
        (old,) = await game.memory.read_at(base, field)
        await game.poke(base, field, old & ~bit | wanted)
        (new,) = await game.memory.read_at(base, field)
        if new & bit != wanted:
            raise harness_failure(f"a write to the {game.name}'s {control['address']} did not take")
        return int(new)

    async def undo() -> None:
        if not is_still_there or await is_still_there():
            control.update(after=await write(before & bit), restored=True)

    (before,) = await game.memory.read_at(base, field)
    control.update(address=spell_address(base + field.offset), before=before, restored=False)
    try:
        control["written"] = await write(~before & bit)
        yield
    finally:
        await uninterrupted(undo())


async def _locations(stage: Stage, seats: Sequence[int]) -> dict[str, list[int]]:
    games = await together(*map(stage.loaded_game, seats))
    return {str(game.seat): list(await game.location()) for game in games}


async def _until(stage: Stage, seconds: float, holds: Callable[[HashControl], object]) -> bool:
    return await wait_for_evidence(stage, seconds, lambda so_far: holds(last_control(so_far)))


def _is_noticed(control: HashControl) -> bool:
    return compared(control)[0].holds


@perform.register
async def _progress_hash_control(step: ProgressHashControl, stage: Stage) -> Result:
    if len(seats := step.seats_among(len(stage.games))) < 2:
        raise setup_failure(f"{step.do} compares two or more seats")
    locations, game = await _locations(stage, seats), stage.game(step.instance)
    if tuple(locations[str(game.seat)][:2]) == GARDEN_OF_ASSEMBLAGE:
        raise setup_failure("the flag that it flips is of a chest in this room; play it in another")
    if not any(applied.kept for applied in read(game.log, ProgressApplied)):
        raise setup_failure(f"the {game.name} has not yet applied the host's progress")
    control: dict[str, Any] = {}
    stage.outcome.observed = {"locations": locations, "control": control}
    stage.outcome.exports[step.as_] = stage.folder.claim(f"{step.as_}_control", ".json")
    base, flags = await game.memory.module_base(), game.overrides.in_module(GARDEN_CHESTS)
    async with _flipped(game, base, flags, GARDEN_CHEST_BIT, control):
        await _until(stage, step.timeout_ms / 1000, _is_noticed)
    return None


def _rows_of(game: Game, sample: dict[str, Any]) -> dict[int, NativeRow]:
    """The living rows of a state hash, by netId."""
    rows = read(game.log.after(sample["line"]), NativeRow)
    return {r.net_id: r for r in rows if r.frame == sample["frame"] and r.net_id > 0 and r.hp > 0}


async def _lives(game: Game, row: NativeRow, location: list[int]) -> bool:
    """Whether that enemy is still there, in the same epoch and room."""
    actor, last = actor_at(await game.actors(), row.actor), latest(game.log, WholeStateHash)
    is_same = actor and is_live_enemy(actor) and actor["objectId"] == row.object_id
    is_in_room = last and last.epoch == row.epoch and list(await game.location()) == location
    return bool(is_same and is_in_room)


@perform.register
async def _enemy_hash_control(step: EnemyHashControl, stage: Stage) -> Result:
    locations = await _locations(stage, range(len(stage.games)))
    host, friend, location = stage.game(HOST), stage.game(step.instance), locations[str(HOST)]
    stage.outcome.observed = {"locations": locations}
    seconds = step.baseline.timeout_ms / 1000
    if not await _until(stage, seconds, lambda control: baseline_of(step, control)[0].holds):
        return None
    samples = baseline_of(step, last_control(as_if_ended(stage)))[1]["instances"]
    rows, twins = (_rows_of(game, samples[str(game.seat)]) for game in (friend, host))
    if not (row := next((r for r in rows.values() if step.object_id in (None, r.object_id)), None)):
        raise setup_failure(f"the {friend.name} has no living enemy with objectId {step.object_id}")
    twin = twins[row.net_id]

    async def require_both() -> None:
        if not all(await together(_lives(friend, row, location), _lives(host, twin, location))):
            raise setup_failure(f"netId {row.net_id} or its room changed during the control")

    await require_both()
    if (await friend.memory.read_at(row.actor, ActorAt.FLAGS))[0] & DEAD_FLAG:
        raise setup_failure(f"the HP of the {friend.name}'s netId {row.net_id} is already locked")
    control = {"netId": row.net_id, "objectId": row.object_id, "epoch": row.epoch}
    stage.outcome.observed["control"] = control
    stage.outcome.exports[step.as_] = stage.folder.claim(f"{step.as_}_control", ".json")
    survives = partial(_lives, friend, row, location)
    async with _flipped(friend, row.actor, ActorAt.FLAGS, DEAD_FLAG, control, survives):
        await require_both()
        await host.command("hit", "kill", "--victim", spell_address(twin.actor))
        has_failed = await _until(stage, DEATH_SECONDS, failed_deaths)
        control["survived"] = await survives()
        if has_failed and control["survived"]:
            await _until(stage, seconds, _is_noticed)
    return None
