"""Supply a read that the run never made, because `or` had its answer before it got there."""

from typing import Any

from controls.spoiling.records import SPARE_ADDRESS, new_actor, with_read
from judge.evidence.model import Evidence
from scenarios.expressions.errors import MissingReads, Read
from scenarios.expressions.functions import Actors, Bridge, Exists, LocationOf, Room
from scenarios.game.objects import SORA

BLANKS: dict[str, Any] = {
    Actors.called: [new_actor(SORA.name)],
    LocationOf.called: [0] * 6,
    Room.called: [0, 0],
    Exists.called: False,
    Bridge.called: {},
}


def _stand_in(evidence: Evidence, step: int, read: Read) -> Any:
    """The other seat's answer in this step, or else a blank one."""
    for made, value in evidence.steps[step].reads.get("expr", {}).items():
        if made._replace(seat=read.seat) == read:
            return value
    return BLANKS.get(read.what, f"0x{SPARE_ADDRESS:X}" if read.detail.endswith("u64") else 0)


def with_stand_ins(evidence: Evidence, step: int, missing: MissingReads) -> Evidence:
    for read in missing.reads:
        evidence = with_read(evidence, step, "expr", read, _stand_in(evidence, step, read))
    return evidence
