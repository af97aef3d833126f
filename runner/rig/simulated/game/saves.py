"""The save slots, and the parts of the SAVE block that play changes."""

from random import Random
from typing import NamedTuple

from scenarios.game import save
from scenarios.game.objects import ROXAS, SORA, Body
from scenarios.game.places import COMPUTER_ROOM, Location
from scenarios.game.simulator import SAVED_WORLDS

SORAS_START = Location(4, 10, 99, 0, 0, 0)  # a free choice; the real one is unconfirmed
TWILIGHT_TOWN = Location(2, 1, 0, 0, 0, 0)  # also a free choice, and not modelled
CHARACTER_ROWS = 13
NATIVE_PARTY = bytes((0, 1, 2, 18))


class SaveSlot(NamedTuple):
    title: str
    hero: Body
    hp: int
    difficulty: int
    location: Location


SLOTS = (
    None,
    SaveSlot("FM-01", ROXAS, 22, 3, TWILIGHT_TOWN),
    SaveSlot("FM-02", ROXAS, 22, 3, COMPUTER_ROOM),
    SaveSlot("Sora", SORA, 24, 1, SORAS_START),
)
LAST_USED = 3
NEW_GAME = SaveSlot("New game", ROXAS, 20, 1, TWILIGHT_TOWN)


class SaveBlock:
    def __init__(self, data: memoryview, slot: SaveSlot) -> None:
        self.data, self.slot = data, slot
        row = (slot.hero.key - 1) % CHARACTER_ROWS  # Roxas, key 14, shares Sora's
        self._hp_at = save.CHARACTERS.offset + row * save.CHARACTER_ROW_SIZE + save.HP_IN_ROW
        # The filler is the same on every seat, and not zero, so that a misplaced read shows.
        filler = Random(slot.title)
        data[: len(save.SIGNATURE)] = save.SIGNATURE
        for span in save.RANGES.values():
            if span is not save.VISITED:
                self.range(span)[:] = filler.randbytes(span.length)
        data[save.DIFFICULTY.offset - save.SAVE] = slot.difficulty
        data[save.party_row(0) : save.party_row(SAVED_WORLDS)] = NATIVE_PARTY * SAVED_WORLDS
        self.keep_hp(slot.hp)

    def range(self, span: save.SaveRange) -> memoryview:
        return self.data[span.offset : span.offset + span.length]

    @property
    def hp(self) -> int:
        return self.data[self._hp_at]

    def keep_hp(self, hp: int) -> None:
        """The hero's character record carries his HP from room to room."""
        self.data[self._hp_at] = min(max(hp, 0), 255)

    def companions(self, world: int) -> bytes:
        """Who fills the two places beside the hero. Roxas travels alone."""
        row = save.party_row(world)
        return bytes(self.data[row + 1 : row + 3]) if self.slot.hero is SORA else b""

    def set_room_flag(self, span: save.SaveRange, location: Location) -> None:
        byte, bit = divmod(64 * location.world + location.room, 8)
        self.range(span)[byte % span.length] |= 1 << bit
