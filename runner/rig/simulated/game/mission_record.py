"""A mission in the game's memory. Those of the modelled rooms use no counter, gauge or timer."""

from runner.rig.simulated.game.memory import AddressSpace
from scenarios.game.memory import KINDS, Field, MissionAt
from scenarios.game.simulator import MISSION

RUNNING, ENDED = 0x1, 0x15  # its flags
UNUSED_METER = 1


def start_mission(memory: AddressSpace, file: str) -> None:
    memory.clear(MISSION.start, MISSION.size)
    name = f"msn/us/{file}".encode()
    memory.image[MISSION.start + MissionAt.NAME_OFFSET :][: len(name)] = name
    for meter in (*MissionAt.COUNTERS, *MissionAt.GAUGES):
        _write(memory, meter.flags, UNUSED_METER)
    _write(memory, MissionAt.FLAGS, RUNNING)
    memory.globals.mission = memory.base + MISSION.start


def end_mission(memory: AddressSpace) -> None:
    _write(memory, MissionAt.FLAGS, ENDED)


def _write(memory: AddressSpace, field: Field, value: int) -> None:
    KINDS[field.kind].pack_into(memory.image, MISSION.start + field.offset, value)
