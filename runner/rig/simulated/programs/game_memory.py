"""kh2ctl's commands that read and write a game's memory."""

import asyncio
import struct

from runner.rig.simulated.arguments import Refusal, parse_integer, parse_number
from runner.rig.simulated.game.actors import IN_AIR, Actor
from runner.rig.simulated.mod.mod import ModdedGame
from runner.rig.simulated.programs.tool_run import Reply, ToolCommand, ToolRun, six_digits
from scenarios.game.memory import KINDS, LAST_STATUS_HP, NO_WORLD, spell_address

# One class of actor is enough here. These stand for its code and its table of methods.
HANDLER_RVA, HANDLER_VTABLE_RVA, UPDATE_RVA = 0x750000, 0x5CBA28, 0x404A40


def _read(game: ModdedGame, rva: int, kind: str) -> float | str:
    span = game.memory.span(game.memory.base + rva, KINDS[kind].size) if game.running else None
    if span is None:
        raise Refusal(f"peek failed to read RVA {spell_address(rva)} ({kind})")
    value: int = KINDS[kind].unpack(span)[0]
    return spell_address(value) if kind == "u64" else six_digits(value) if kind == "f32" else value


async def peek(call: ToolRun) -> Reply:
    fields = []
    for item in call.given.text("--rva").split(","):
        rva, _, kind = item.partition(":")
        if kind and kind not in KINDS:
            raise Refusal(f"Unknown peek type: {kind}")
        fields.append((parse_integer(rva, "--rva"), kind or "u32"))
    count, interval = call.given.integer("--samples", 1, 1), call.given.integer("--interval-ms", 50)
    game, samples = call.game(), []
    for number in range(count):
        if number:
            await asyncio.sleep(interval / 1000)
        values = {spell_address(rva): _read(game, rva, kind) for rva, kind in fields}
        samples.append({"t": number * interval, **values})
    base = spell_address(game.memory.base)
    return {"processId": game.pid, "moduleBase": base, "samples": samples}


def _encode(kind: str, text: str) -> bytes:
    if kind in ("f32", "f32x3"):
        numbers = [parse_number(part, "--value") for part in text.split(",")]
        try:
            return struct.pack("<3f" if kind == "f32x3" else "<f", *numbers)
        except struct.error, OverflowError:
            raise Refusal(f"Invalid {kind} for --value: {text}") from None
    size = {"u8": 1, "u16": 2}.get(kind, 4)  # the real tool writes four bytes for any other name
    return (parse_integer(text, "--value") % (1 << 8 * size)).to_bytes(size, "little")


async def poke(call: ToolRun) -> Reply:
    given, game = call.given, call.game()
    if given.has("--rva") == given.has("--addr"):
        raise Refusal("poke needs exactly one of --rva and --addr")
    if given.has("--addr"):
        address = given.integer("--addr")
    else:
        address = game.memory.base + given.integer("--rva")
    kind, text = given.text("--type", "u32"), given.text("--value")
    data = _encode(kind, text)
    span = game.memory.span(address, len(data))
    if span is None:
        raise Refusal(f"poke failed to write {spell_address(address)}")
    span[:] = data
    reply = {"processId": game.pid, "address": spell_address(address), "type": kind, "value": text}
    if kind == "f32x3":
        reply |= {"bytesRequested": len(data), "bytesWritten": len(data), "writeCalls": 1}
    return reply


def _position(actor: Actor) -> Reply:
    return {"x": six_digits(actor.x), "y": six_digits(actor.y), "z": six_digits(actor.z)}


async def entities(call: ToolRun) -> Reply:
    game = await call.game_with_retries()
    rows = [
        {
            "address": spell_address(actor.address),
            "name": actor.model.name,
            "objectId": actor.model.object_id,
            "objectType": actor.model.type,
            "team": actor.team,
            "moveState": actor.move_state,
            "motionId": actor.motion,
            "rotationY": six_digits(actor.facing),
            "motionTime": six_digits(actor.motion_time),
            "flags": actor.flags,
            "modelFlags": 0,
            "handler": game.memory.base + HANDLER_RVA,
            "handlerVtableRva": HANDLER_VTABLE_RVA,
            "updateRva": UPDATE_RVA,
            "status": spell_address(actor.status_pointer),
            "hp": actor.status.hp,
            "maxHp": actor.status.max_hp,
            "position": _position(actor),
        }
        for actor in game.actor_pool.actors
    ]
    now = game.state
    return {"processId": game.pid, "world": now.world, "room": now.room, "actors": rows}


def describe_room(game: ModdedGame) -> Reply:
    now = game.state
    return {
        "worldId": now.world,
        "roomId": now.room,
        "mapProgram": now.map,
        "battleProgram": now.btl,
        "eventProgram": now.evt,
        "inTransition": NO_WORLD in (now.world, now.room),
        "inCutscene": bool(now.cutscene),
    }


def _describe_member(slot: int, member: Actor | None, hp: float | str) -> Reply:
    actor = Actor() if member is None else member
    return {
        "actorId": slot,
        "slot": slot,
        "position": _position(actor),
        "rotationY": six_digits(actor.facing),
        "velocity": _position(Actor()),
        "motionId": actor.motion,
        "hp": hp,
        "airborne": actor.move_state == IN_AIR,
        **dict.fromkeys(("action", "comboStep", "mp", "drive", "targetId"), 0),
        **dict.fromkeys(("invuln", "staggered", "downed"), False),
    }


async def state(call: ToolRun) -> Reply:
    game = call.find_game()
    if game is None:
        return {"attached": False}
    puppets, room = game.mod.avatars.puppets, describe_room(game)
    player = game.player.actor if game.in_room else None
    return {
        "attached": True,
        "processId": game.pid,
        "atTitleOrLoading": room["inTransition"],
        "room": room,
        "actors": {
            "player": _describe_member(0, player, _read(game, *LAST_STATUS_HP)),
            "friend1": _describe_member(1, puppets.get(0), 0),
            "friend2": _describe_member(2, puppets.get(1), 0),
        },
        "enemies": [
            {
                "objectId": actor.model.object_id,
                "motionId": actor.motion,
                "position": _position(actor),
            }
            for actor in (enemy.actor for enemy in game.encounter.living)
        ],
    }


COMMANDS = {
    "peek": ToolCommand(peek, "--pid --rva --samples --interval-ms"),
    "poke": ToolCommand(poke, "--pid --rva --addr --type --value"),
    "entities": ToolCommand(entities),
    "state": ToolCommand(state),
}
