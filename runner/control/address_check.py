"""Notice a moved address, by comparing what memory holds with sources that do not use ours.

A source that is absent, such as a log with no load in it, is no mismatch.
"""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from judge.evidence.lines.grammar import read
from judge.evidence.lines.sync import LoadComplete
from judge.finding import Cause, Concluded, inconclusive
from runner.control.game import Game
from runner.control.waiting import together
from runner.rig.interface import RigError
from scenarios.game import memory
from scenarios.game.channels import Channel
from scenarios.game.memory import ActorAt, StatusAt, spell_address
from scenarios.game.objects import Actor, ObjectType, actor_at, address_of
from scenarios.game.overrides import ADDRESSES
from scenarios.game.places import Location
from scenarios.game.save import SAVE, SIGNATURE

# The sources are read at different instants, so only a mismatch that lasts is one.
LOOKS, LOOK_GAP_SECONDS = 6, 0.5
STATE_KEYS = {
    "world": "worldId",
    "room": "roomId",
    "map": "mapProgram",
    "btl": "battleProgram",
    "evt": "eventProgram",
}


async def check_addresses(game: Game, channels: Iterable[Channel], *, has_loaded: bool) -> None:
    """Concludes inconclusive, and names each fact that is wrong."""
    for look in range(LOOKS):
        await asyncio.sleep(LOOK_GAP_SECONDS if look else 0)
        addresses = await _wrong_addresses(game, has_loaded)
        if not (wrong := [*addresses, *_wrong_channels(game, channels)]):
            return
    advice = ". If the game was updated, give the new `addresses` in rig.yaml" * bool(addresses)
    message = f"the {game.name}'s game is not laid out as expected: {'; '.join(wrong)}{advice}"
    raise Concluded(inconclusive(message, Cause.HARNESS))


def _wrong_channels(game: Game, channels: Iterable[Channel]) -> Iterator[str]:
    for channel in channels:
        try:
            game.channel(channel)
        except RigError as error:
            yield str(error)


async def _wrong_addresses(game: Game, has_loaded: bool) -> list[str]:
    fields = (memory.IN_FIELD, memory.OWN_PLAYER, *memory.LOCATION)
    (in_field, own, *place), (signature,), stated, players = await together(
        game.memory.read(*fields),
        game.memory.read_ranges((SAVE, len(SIGNATURE))),
        _stated_room(game),
        _listed_players(game),
    )
    location = Location(*place)
    logged = _logged_location(game) if has_loaded else None
    wrong = {}
    if signature != SIGNATURE and (has_loaded or players):
        wrong["SAVE"] = f"starts with {signature!r}, not {SIGNATURE!r}"
    if any(getattr(location, part) != value for part, value in stated.items()):
        wrong["LOCATION"] = f"holds {location._asdict()}, but `kh2ctl state` gives {stated}"
    elif logged and logged.logged_room != location.logged_room:
        wrong["LOCATION"] = (
            f"holds room {location.logged_room}, but the log has {logged.logged_room}"
        )
    if logged and not in_field:
        wrong["IN_FIELD"] = "is 0, but the log says that the room has loaded"
    me = actor_at(players, own)
    if players and not me:
        wrong["OWN_PLAYER"] = f"holds {spell_address(own)}, where `kh2ctl entities` has no player"
    return [
        f"{name} ({spell_address(game.overrides.address(ADDRESSES[name].offset))}) {how}"
        for name, how in wrong.items()
    ] + (await _wrong_offsets(game, me) if me else [])


async def _wrong_offsets(game: Game, me: Actor) -> list[str]:
    """A message for each actor field that we write or follow, if kh2ctl sees another value."""
    pairs: dict[str, tuple[Any, Any]] = {}
    with suppress(RigError, LookupError):  # kh2ctl cannot read below the module base
        listed_status = int(me["status"], 16)
        (team, status), (hp, max_hp) = await together(
            game.memory.read_at(address_of(me), ActorAt.TEAM, ActorAt.STATUS),
            game.memory.read_at(listed_status, StatusAt.HP, StatusAt.MAX_HP),
        )
        pairs = {
            "actor.TEAM": (team, me["team"]),
            "actor.STATUS": (spell_address(status), spell_address(listed_status)),
            "status.HP": (hp, me["hp"]),
            "status.MAX_HP": (max_hp, me["maxHp"]),
        }
    return [
        f"{name} of the player holds {found}, but `kh2ctl entities` gives {listed}"
        for name, (found, listed) in pairs.items()
        if found != listed
    ]


async def _stated_room(game: Game) -> dict[str, int]:
    with suppress(RigError, LookupError, TypeError):
        room = (await game.command("state"))["room"]
        return {part: room[key] for part, key in STATE_KEYS.items() if key in room}
    return {}


async def _listed_players(game: Game) -> list[Actor]:
    with suppress(RigError, LookupError):
        return [actor for actor in await game.actors() if actor["objectType"] == ObjectType.PLAYER]
    return []


def _logged_location(game: Game) -> Location | None:
    with suppress(Concluded, IndexError):
        return read(game.log, LoadComplete)[-1].location
    return None
