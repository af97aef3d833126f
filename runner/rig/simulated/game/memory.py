"""A game's address space. The model keeps its state in it, so a poke takes effect."""

import ctypes
from typing import Any

from scenarios.game import memory as at
from scenarios.game.actor_list import LINK_TABLE_LENGTH, SPAWN_BLOCK_SIZE
from scenarios.game.channels import MAGIC, VERSION, Channel
from scenarios.game.memory import KINDS, Field
from scenarios.game.overrides import Overrides
from scenarios.game.places import Location
from scenarios.game.save import SAVE, SAVE_SIZE
from scenarios.game.simulator import ACTORS, MISSION, OBJENTRIES

EVENT_RECORD = 0x2B08000
GAME_OVER_RECORD = 0x2B09000
IMAGE_SIZE = 0x2D00000

# The (RVA, length) spans that the model writes. The rest of the image stays zero unless poked.
LIVE_SPANS = (
    (at.WORLD.offset, at.FOLLOWED_ACTOR.offset + 8 - at.WORLD.offset),
    (at.OPEN_MENU.offset, 1),
    (SAVE, at.IN_FIELD.offset + 1 - SAVE),
    (at.CUTSCENE.offset, 4),
    (at.MISSION.offset, 8),
    (at.OWN_PLAYER.offset, at.MEMBER_0.offset + 2 - at.OWN_PLAYER.offset),
    (at.GAME_OVER_TASK.offset, 8),
    (at.SPAWN_CACHE.offset, 8),
    (at.LINK_TABLE.offset, 8 * LINK_TABLE_LENGTH),
    *((table.start, table.size * table.slots) for table in (OBJENTRIES, MISSION, ACTORS)),
)

_C_TYPES: dict[str, Any] = {
    "u8": ctypes.c_uint8,
    "u16": ctypes.c_uint16,
    "u32": ctypes.c_uint32,
    "i32": ctypes.c_int32,
    "f32": ctypes.c_float,
    "u64": ctypes.c_uint64,
}


def layout(**fields: Field) -> list[tuple[str, Any]]:
    """The `_fields_` of a structure that has these fields at their offsets."""
    members: list[tuple[str, Any]] = []
    end = 0
    for name, field in sorted(fields.items(), key=lambda item: item[1].offset):
        members.append((f"_before_{name}", ctypes.c_uint8 * (field.offset - end)))
        members.append((name, _C_TYPES[field.kind]))
        end = field.offset + KINDS[field.kind].size
    return members


def stamp(mapping: memoryview, channel: Channel) -> memoryview:
    for field, value in ((MAGIC, channel.magic), (VERSION, channel.version)):
        KINDS[field.kind].pack_into(mapping, field.offset, value)
    return mapping


GLOBALS = dict(
    **dict(zip(Location._fields, at.LOCATION, strict=True)),
    in_field=at.IN_FIELD,
    freeze_mask=at.FREEZE_MASK,
    menu=at.OPEN_MENU,
    cutscene=at.CUTSCENE,
    event_context=at.EVENT_CONTEXT,
    battle=at.BATTLE,
    reaction=at.REACTION_COMMAND,
    own_player=at.OWN_PLAYER,
    list_head=at.ENTITY_LIST_HEAD,
    list_tail=at.ENTITY_LIST_TAIL,
    spawn_cache=at.SPAWN_CACHE,
    game_over_task=at.GAME_OVER_TASK,
    mission=at.MISSION,
    member_0=at.MEMBER_0,
    look_x=at.CAMERA_LOOK_AT[0],
    look_y=at.CAMERA_LOOK_AT[1],
    look_z=at.CAMERA_LOOK_AT[2],
    eye_x=at.CAMERA_EYE[0],
    eye_y=at.CAMERA_EYE[1],
    eye_z=at.CAMERA_EYE[2],
    followed_actor=at.FOLLOWED_ACTOR,
)


def _globals_in(image: memoryview, update: Overrides) -> ctypes.Structure:
    class Globals(ctypes.Structure):
        _fields_ = layout(**{name: update.in_module(field) for name, field in GLOBALS.items()})

    return Globals.from_buffer(image)


class AddressSpace:
    def __init__(self, base: int, image: memoryview, update: Overrides) -> None:
        self.base = base
        self.image = image
        self.globals = _globals_in(image, update)
        self.globals.spawn_cache = base + update.address(at.SPAWN_CACHE.offset) - SPAWN_BLOCK_SIZE
        table = image[update.address(at.LINK_TABLE.offset) :][: 8 * LINK_TABLE_LENGTH]
        self.link_table = table.cast("Q")
        self.save = image[update.address(SAVE) :][:SAVE_SIZE]

    def span(self, address: int, length: int) -> memoryview | None:
        """The bytes at an absolute address, or None unless all of them are mapped."""
        rva = address - self.base
        return self.image[rva : rva + length] if 0 <= rva <= len(self.image) - length else None

    def clear(self, rva: int, length: int) -> None:
        self.image[rva : rva + length] = bytes(length)

    def minidump(self) -> bytes:
        """Only the signature is a minidump's. No debugger can open it."""
        return b"MDMP simulated\n" + b"".join(self.image[rva : rva + n] for rva, n in LIVE_SPANS)
