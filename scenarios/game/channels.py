"""The shared-memory channels that the mod opens in each game."""

from enum import IntEnum
from typing import NamedTuple

from scenarios.game.memory import Field


class Channel(NamedTuple):
    """A mapping that starts with a u32 magic and a u32 version."""

    stem: str
    size: int
    magic: int
    version: int

    def name(self, pid: int) -> str:
        """The mapping's name, without the Windows namespace prefix."""
        return f"kh2coop_{self.stem}_{pid}"


MAGIC = Field(0, "u32")
VERSION = Field(4, "u32")

WARP = Channel("warp", 96, 0x50574B48, 2)
DOWNED = Channel("downed", 360, 0x4E574448, 7)
MARK = Channel("mark", 16, 0x4B52414D, 1)


class WarpAt:
    FRAME = Field(76, "i32")
    LIST_HEAD = Field(80, "u64")


class MarkAt:
    REQUESTED = Field(8, "u32")
    LOGGED = Field(12, "u32")


class DownedAt:
    REQUEST = Field(8, "i32")
    DONE = Field(12, "i32")
    COMMAND = Field(16, "u32")
    RESULT = Field(20, "i32")
    LIVE_FRAME = Field(24, "i32")
    STATE = Field(28, "u32")
    ACTOR = Field(32, "u64")
    HP = Field(40, "i32")
    MAX_HP = Field(44, "i32")
    EPISODE = Field(72, "u64")
    ARG = Field(216, "u32")
    PROMPT_HIDE = Field(340, "u32")
    REACTION = Field(356, "u32")


class DownedCommand(IntEnum):
    NONE = 0
    KILL = 1
    REVIVE = 2
    REQUEST_REVIVE = 3


class DownedResult(IntEnum):
    """Spelt as reports spell them."""

    Pending = 0
    Ok = 1
    Off = 2
    NotReady = 3
    NotCanonical = 4
    InEvent = 5
    WrongState = 6
    Unsafe = 7
    Fault = 8
    Unverified = 9
    BadCommand = 10
    Incomplete = 11
    Branch = 12


class DownedState(IntEnum):
    OFF = 0
    READY = 1
    DOWNED = 2
    REFUSED = 3


class PromptHide(IntEnum):
    """Why the revive prompt is not showing."""

    NONE = 0
    OFF = 1
    LOCAL_UNAVAILABLE = 2
    LOCAL_DOWNED = 3
    EVENT = 4
    MENU = 5
    TRANSITION = 6
    NATIVE_REACTION = 7
    NO_TARGET = 8
    OUT_OF_RANGE = 9
    FIRED = 10
    REVIVE_OFF = 11
