"""Make the reads that an expression asks for."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import groupby
from typing import Any

from judge.functions.memory import field_of
from judge.functions.sources import LOG_END
from judge.functions.tracks import TRACK_END, fixes_of
from runner.control.game import Game
from runner.control.missions import read_mission
from runner.control.tools import Reply
from runner.control.waiting import together
from runner.play.stage import Stage
from scenarios.expressions.errors import Read
from scenarios.expressions.functions import (
    Actors,
    Bridge,
    Exists,
    LocationOf,
    MissionOf,
    Peek,
    PeekAt,
    Room,
)
from scenarios.expressions.interpreter import PEEKS
from scenarios.game import memory

Reader = Callable[[Stage, Read], Awaitable[Any]]
ACTOR_POINTERS = (memory.OWN_PLAYER, memory.FOLLOWED_ACTOR, memory.ENTITY_LIST_HEAD)


async def _log_end(stage: Stage, read: Read) -> Any:
    return list(await stage.logs.settled_end(read.detail))


async def _room(stage: Stage, read: Read) -> Any:
    game = stage.game(read.seat)
    if game.memory.is_direct:
        return await game.memory.read(memory.WORLD, memory.ROOM)
    room = (await game.command("state"))["room"]
    return [room["worldId"], room["roomId"]]


async def _location(stage: Stage, read: Read) -> Any:
    return list(await stage.game(read.seat).location())


async def _exists(stage: Stage, read: Read) -> Any:
    await stage.camera.finish_encoding()  # the path may be a clip's
    return (stage.settings.checkout / read.detail.replace("\\", "/")).exists()


async def peek_bridge(stage: Stage, game: Game, seconds: object) -> Reply:
    args = ("peek", "--pid", game.pid, "--seconds", seconds)
    return await stage.tools.call(args, tool="avatarctl", seat=game.seat)


async def _track_end(stage: Stage, read: Read) -> Any:
    return len(fixes_of(stage.evidence(), read.detail))


READERS: dict[str, Reader] = {
    TRACK_END: _track_end,
    Bridge.called: lambda stage, read: peek_bridge(stage, stage.game(read.seat), read.detail),
    LOG_END: _log_end,
    Room.called: _room,
    LocationOf.called: _location,
    MissionOf.called: lambda stage, read: read_mission(stage.game(read.seat).memory),
    Exists.called: _exists,
    Actors.called: lambda stage, read: stage.game(read.seat).actors(),
}


def is_about_actors(read: Read) -> bool:
    """Whether the read must wait for a load to end, since a load rebuilds the actors."""
    if read.what == Peek.called:
        return field_of(read) in ACTOR_POINTERS
    return read.what in (Actors.called, PeekAt.called)


async def make_reads(stage: Stage, reads: Sequence[Read]) -> dict[Read, Any]:
    """Make the reads concurrently, with each seat's peeks in one batch."""

    async def one(read: Read) -> dict[Read, Any]:
        return {read: await READERS[read.what](stage, read)}

    peeks = sorted((read for read in reads if read.what in PEEKS), key=lambda read: read.seat)
    batches = groupby(peeks, key=lambda read: read.seat)
    made = await together(
        *(one(read) for read in reads if read.what not in PEEKS),
        *(_peek(stage.game(seat), list(batch)) for seat, batch in batches),
    )
    return {read: value for part in made for read, value in part.items()}


async def _peek(game: Game, reads: Sequence[Read]) -> dict[Read, Any]:
    absolute = any(read.what == PeekAt.called for read in reads)
    base = await game.memory.module_base() if absolute else 0
    fields = [
        field.at(-base) if read.what == PeekAt.called else game.overrides.in_module(field)
        for read, field in zip(reads, map(field_of, reads), strict=True)
    ]
    values = await game.memory.read_exactly(*fields)
    return {r: _as_kh2ctl_gives(f.kind, v) for r, f, v in zip(reads, fields, values, strict=True)}


def _as_kh2ctl_gives(kind: str, value: Any) -> Any:
    if kind == "u64":
        return memory.spell_address(value)
    if kind == "f32":
        text = f"{value:.6g}"
        return int(text) if text.lstrip("-").isdigit() else float(text)
    return value
