"""Read a game's mission."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from runner.control.memory import WORD, GameMemory
from scenarios.game import memory
from scenarios.game.memory import Field, Meter, MissionAt

_TIMER = {
    "value": memory.MISSION_TIMER_VALUE,
    "state": memory.MISSION_TIMER_STATE,
    "mode": memory.MISSION_TIMER_MODE,
}
_NAME = [
    Field(MissionAt.NAME_OFFSET + at, "u64") for at in range(0, MissionAt.NAME_LENGTH, WORD.size)
]
# Few enough for one peek, so that they are all of one moment.
_FIELDS = (
    MissionAt.FLAGS,
    MissionAt.RESULT,
    *_NAME,
    *chain(*MissionAt.COUNTERS, *MissionAt.GAUGES),
)
GAUGE_PLACES = 3


async def read_mission(game: GameMemory) -> dict[str, Any] | None:
    address, *timer = await game.read(memory.MISSION, *_TIMER.values())
    if not address:
        return None
    values = dict(zip(_FIELDS, await game.read_at(address, *_FIELDS), strict=True))
    spelled = b"".join(WORD.pack(values[word]) for word in _NAME)
    name = spelled.partition(b"\0")[0].decode("ascii", "replace")
    return {
        "name": name,
        "file": name.rpartition("/")[2],
        "flags": values[MissionAt.FLAGS],
        "result": values[MissionAt.RESULT],
        "counters": [_described(meter, values) for meter in MissionAt.COUNTERS],
        "gauges": [_described(meter, values) for meter in MissionAt.GAUGES],
        "timer": dict(zip(_TIMER, timer, strict=True)),
    }


def _described(meter: Meter, values: Mapping[Field, Any]) -> dict[str, float]:
    return {key: round(values[field], GAUGE_PLACES) for key, field in meter._asdict().items()}
