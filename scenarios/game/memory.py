"""Where things are in the game's memory (Steam Global build 1.0.0.10)."""

from enum import IntEnum
from struct import Struct
from typing import NamedTuple

KINDS = {
    "u8": Struct("<B"),
    "u16": Struct("<H"),
    "i16": Struct("<h"),
    "u32": Struct("<I"),
    "i32": Struct("<i"),
    "f32": Struct("<f"),
    "u64": Struct("<Q"),
}


class Field(NamedTuple):
    """A value in memory: an offset from the module base or from a record, and its kind."""

    offset: int
    kind: str

    def at(self, base: int) -> Field:
        return Field(base + self.offset, self.kind)


def vector(offset: int) -> tuple[Field, Field, Field]:
    return Field(offset, "f32"), Field(offset + 4, "f32"), Field(offset + 8, "f32")


# These change when a load is requested, not when it ends.
WORLD = Field(0x717008, "u8")
ROOM = Field(0x717009, "u8")
DOOR = Field(0x71700A, "u8")
MAP = Field(0x71700C, "u16")
BTL = Field(0x71700E, "u16")
EVT = Field(0x717010, "u16")
LOCATION = (WORLD, ROOM, DOOR, MAP, BTL, EVT)
NO_WORLD = 0xFF

IN_FIELD = Field(0x9BA8D0, "u8")
FREEZE_MASK = Field(0x2A171E8, "u32")  # bit n freezes the actors of object type n
OPEN_MENU = Field(0x7435D0, "u8")
CUTSCENE = Field(0xB65210, "i32")
EVENT_CONTEXT = Field(0x2A11478, "u64")
BATTLE = Field(0x2A11404, "u32")
OWN_PLAYER = Field(0x2A105D0, "u64")
ENTITY_LIST_HEAD = Field(0x2A171C8, "u64")
ENTITY_LIST_TAIL = Field(0x2A171D0, "u64")
LINK_TABLE = Field(0x2B0D720, "u64")  # its first entry
SPAWN_CACHE = Field(0x2AE6680, "u64")
SPAWN_CACHE_KEY = Field(0x2AE6688, "u32")
GAME_OVER_TASK = Field(0x2AE8050, "u64")
REACTION_COMMAND = Field(0x2A11162, "u16")
SAVE_REACTION = 55  # the reaction command of a save point
THORN_REACTIONS = (297, 298, 299)  # offered during the events of Twilight Thorn's fight
MEMBER_0 = Field(0x2A25300, "u16")
CAMERA_LOOK_AT = vector(0x718C68)
CAMERA_EYE = vector(0x718C78)
FOLLOWED_ACTOR = Field(0x718CB0, "u64")

MISSION = Field(0x2A0FF68, "u64")  # 0 while there is none
MISSION_TIMER_VALUE = Field(0xABB860, "u32")
MISSION_TIMER_STATE = Field(0xABB864, "u32")
MISSION_TIMER_MODE = Field(0xABB868, "u8")

STATUS_POOL = 0x2A17290
STATUS_SIZE = 0x278
STATUS_COUNT = 80
# The pool's last record. It is the player's in solo play and may be a clone's otherwise.
LAST_STATUS_HP = Field(STATUS_POOL + (STATUS_COUNT - 1) * STATUS_SIZE, "i32")

ADMISSION_HOLD_MASK = 0x1B


class Menu(IntEnum):
    COMBO_HELP = 0
    GAME_OVER = 8
    PAUSE = 0x0A
    NONE = 0xFF


class ActorAt:
    """Offsets in an actor."""

    MOTION = Field(0x180, "u32")
    MOTION_TIME = Field(0x19C, "f32")
    TEAM = Field(0x4DC, "u32")
    STATUS = Field(0x5C0, "u64")
    POSITION = vector(0x670)
    FACING = Field(0x68C, "f32")
    MOVE_STATE = Field(0x740, "u32")
    OBJENTRY = Field(0x918, "u64")
    FLAGS = Field(0x9B8, "u32")
    SPAWN_POINTERS = (Field(0x9E8, "u64"), Field(0x9F0, "u64"))
    NEXT = Field(0xA90, "u32")
    TARGET = Field(0xBF8, "u32")
    IGNORE_HIT_TIMER = Field(0xD70, "f32")
    FORM = Field(0xDE0, "u8")


DEAD_FLAG = 4


class StatusAt:
    """Offsets in a status record."""

    HP = Field(0, "i32")
    MAX_HP = Field(4, "i32")
    FORM_ROW = Field(0x254, "u32")


class ObjentryAt:
    """Offsets in the record that describes a kind of actor."""

    ID = Field(0, "u32")
    TYPE = Field(4, "u8")
    NAME_OFFSET = 8
    NAME_LENGTH = 32


class Meter(NamedTuple):
    """One of a mission's counters or gauges."""

    flags: Field
    max: Field
    value: Field


def _meters(first: int, size: int, kind: str) -> tuple[Meter, ...]:
    return tuple(
        Meter(Field(at + 0x18, "u32"), Field(at + 0x24, "i32"), Field(at + 0x38, kind))
        for at in range(first, first + 3 * size, size)
    )


class MissionAt:
    """Offsets in a mission."""

    FLAGS = Field(4, "u32")
    NAME_OFFSET = 0x40
    NAME_LENGTH = 48
    RESULT = Field(0x120, "u32")
    COUNTERS = _meters(0x160, 0x50, "i32")
    GAUGES = _meters(0x250, 0x48, "f32")


def spell_address(address: int) -> str:
    """An address or u64 as kh2ctl writes it."""
    return f"0x{address:X}"
