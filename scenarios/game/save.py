"""The SAVE block that the game keeps in memory."""

from typing import NamedTuple

from scenarios.game.memory import Field

SAVE = 0x9A98B0
SAVE_SIZE = 0x10FC0
SIGNATURE = b"KH2J"


class SaveRange(NamedTuple):
    label: str
    offset: int
    length: int


PROGRAMS = SaveRange("programs", 0x10, 0x1C80)
STORY = SaveRange("story", 0x1C90, 0x260)
VISITED = SaveRange("visited", 0x22F8, 0x98)
CHESTS = SaveRange("chests", 0x23AC, 0x34)
CHARACTERS = SaveRange("characters", 0x24F0, 0xE04)
INVENTORY = SaveRange("inventory", 0x3580, 0x140)
MUNNY = SaveRange("munny", 0x2440, 4)
EXP = SaveRange("exp", 0x36E0, 4)
FORMS = SaveRange("forms", 0x32F4, 0x230)

SHARED_RANGES = (PROGRAMS, STORY, VISITED, CHESTS)  # what the host publishes as progress
SNAPSHOT_RANGES = (*SHARED_RANGES, CHARACTERS, INVENTORY, MUNNY, EXP)
RANGES = {span.label: span for span in (*SNAPSHOT_RANGES, FORMS)}

CHARACTER_ROW_SIZE = 0x114
HP_IN_ROW = 4
FORM_ROW_SIZE = 0x38
GARDEN_CHESTS, GARDEN_CHEST_BIT = Field(SAVE + 0x23DF, "u8"), 2
DIFFICULTY = Field(SAVE + 0x2498, "u8")


def form_row(form: int) -> int:
    """The SAVE offset of a drive form's row. Forms count from 1."""
    return FORMS.offset + (form - 1) * FORM_ROW_SIZE


def party_row(world: int) -> int:
    """The SAVE offset of the four bytes that say who is in the party in that world."""
    return 0x3534 + 4 * world
