"""What the simulator says of its own limits, so that the judge does not blame the mod for them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scenarios.game import memory, save
from scenarios.game.memory import ActorAt, Field, MissionAt, ObjentryAt, StatusAt
from scenarios.game.objects import AXEL, BODIES, DUSK, HALL_SECOND_WAVE_ID, SHADOW, SOLDIER
from scenarios.game.overrides import ADDRESSES, Extent
from scenarios.game.places import AXEL_II, COMPUTER_ROOM, HALL

# Starts a line in a simulated game's log. What it names is missing until that game's next load.
NOT_MODELLED = "SIMULATOR: not modelled: "

_ENEMIES = (DUSK, SOLDIER, SHADOW, AXEL)
MODELLED_ENEMIES = {enemy.name for enemy in _ENEMIES}
MODELLED_OBJECT_IDS = {HALL_SECOND_WAVE_ID, *(known.object_id for known in (*_ENEMIES, *BODIES))}
SAVED_WORLDS = 19
# Its module base is a multiple of this, so that an address alone tells what lies there.
MODULE_ALIGNMENT = 2**26

# By (world, room): those that nobody walks out of, and where the only modelled door leads.
CLOSED_ROOMS = (HALL.location[:2], AXEL_II.location[:2])
MODELLED_EXITS = {COMPUTER_ROOM[:2]: HALL.location}

# What the simulated runtime can print as it starts, up to the first `=`.
RUNTIME_OUTPUT = (
    "[Runtime] Waiting for the KH2 process",
    "[Runtime] Attached to KH2 process (PID",
    "[Runtime] Verified membership; native bootstrap remains separate",
    "[Runtime] Network: refused by relay: Version mismatch: build",
    *(f"[Runtime] Network: refused by relay: Requested slot {n} is already taken" for n in "012"),
    "[Runtime] Networking stopped: ",
    "[eventhold-control] armed generation",
    "[runtime-identity] schema",
)


class RecordTable(NamedTuple):
    """Records of one kind in a simulated game's memory, and the parts of each that are kept."""

    start: int  # from the module base
    size: int
    slots: int
    kept: Iterable[Extent]

    def keeps(self, rva: int) -> bool:
        slot, offset = divmod(rva - self.start, self.size)
        return 0 <= slot < self.slots and _is_among(offset, self.kept)


def _is_among(offset: int, extents: Iterable[Extent]) -> bool:
    return any(0 <= offset - extent.offset < extent.length for extent in extents)


def _extents(declared: Iterable[object]) -> Iterator[Extent]:
    for each in declared:
        if isinstance(each, Field):
            yield Extent.of(each)
        elif isinstance(each, tuple):
            yield from _extents(each)


def _fields(record: type, *texts: Extent) -> tuple[Extent, ...]:
    return (*_extents(vars(record).values()), *texts)


_OBJECT_NAME = Extent(ObjentryAt.NAME_OFFSET, ObjentryAt.NAME_LENGTH)
_MISSION_NAME = Extent(MissionAt.NAME_OFFSET, MissionAt.NAME_LENGTH)
_SAVE_PARTS = (
    Extent(0, len(save.SIGNATURE)),
    Extent.of(save.DIFFICULTY.at(-save.SAVE)),
    Extent(save.party_row(0), save.party_row(SAVED_WORLDS) - save.party_row(0)),
    *(Extent(span.offset, span.length) for span in save.RANGES.values()),
)
_GLOBALS = [extent for name, extent in ADDRESSES.items() if name not in ("SAVE", "STATUS_POOL")]

OBJENTRIES = RecordTable(0x2B00000, 0x60, 64, _fields(ObjentryAt, _OBJECT_NAME))
MISSION = RecordTable(0x2B0A000, 0x400, 1, _fields(MissionAt, _MISSION_NAME))
ACTORS = RecordTable(0x2C00000, 0xF00, 64, _fields(ActorAt))
_STATUSES = RecordTable(
    memory.STATUS_POOL, memory.STATUS_SIZE, memory.STATUS_COUNT, _fields(StatusAt)
)
_SAVE = RecordTable(save.SAVE, save.SAVE_SIZE, 1, _SAVE_PARTS)


def keeps_address(rva: int) -> bool:
    """Whether the simulator gives that byte a meaning. Any other is 0 unless it was poked."""
    tables = (OBJENTRIES, MISSION, ACTORS, _STATUSES, _SAVE)
    return _is_among(rva, _GLOBALS) or any(table.keeps(rva) for table in tables)
