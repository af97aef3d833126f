"""What went wrong in a run that is not the mod's doing, and for how long it mattered."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from judge.evidence.model import Evidence
from judge.evidence.records import Remark
from judge.finding import Cause, Concluded
from scenarios.format.steps.downing import DownedKill, OwnerDowns, PressContinue
from scenarios.game.log_marks import LOAD_COMPLETE, PARTY_WIPE
from scenarios.game.simulator import NOT_MODELLED

# The game over follows the last down by about a second.
ORDERED_WITHIN_SECONDS = 5


class Setback(NamedTuple):
    """A bot that gave up, a step that could not be played, or a gap in the simulator.

    A local one only kept something from happening in one room, until the next load. After any
    other, nothing can be said of the state that the games are in.
    """

    message: str
    is_local: bool = False
    start: float = 0
    end: float = math.inf
    cause: Cause = Cause.SETUP

    @classmethod
    def not_modelled(cls, what: str, start: float = 0, end: float = math.inf) -> Setback:
        return cls(f"the simulator does not model {what}", True, start, end, Cause.HARNESS)


def recorded_setbacks(evidence: Evidence) -> Iterator[Setback]:
    """Those that the journal and the logs show up to `evidence.now`."""
    for seat in range(len(evidence.seats)) if evidence.header.rig == "simulated" else ():
        with suppress(Concluded):
            yield from _logged_gaps(evidence, seat)
    for remark in evidence.remarks:
        if remark.derails and remark.t <= evidence.now.t:
            yield _from_remark(remark, evidence)
    with suppress(Concluded):
        yield from _unordered_wipe(evidence)


def _logged_gaps(evidence: Evidence, seat: int) -> Iterator[Setback]:
    for line in evidence.game_log(seat).find(NOT_MODELLED):
        start = evidence.time_of(line) or 0
        what = line.text.partition(NOT_MODELLED)[2]
        yield Setback.not_modelled(what, start, _next_load(evidence, seat, start))


def _from_remark(remark: Remark, evidence: Evidence) -> Setback:
    steps = evidence.scenario.all_steps if evidence.scenario else ()
    if remark.step is None or remark.step >= len(steps) or not steps[remark.step].may_fall_short:
        return Setback(remark.message, start=remark.t)
    end = _next_load(evidence, steps[remark.step].instance, remark.t)
    return Setback(f"in step {remark.step}, {remark.message}", True, remark.t, end)


def _next_load(evidence: Evidence, seat: int, after: float) -> float:
    with suppress(Concluded):
        for line in evidence.game_log(seat).find(LOAD_COMPLETE):
            if (loaded := evidence.time_of(line)) and loaded > after:
                return loaded
    return math.inf


def _unordered_wipe(evidence: Evidence) -> Iterator[Setback]:
    """The last party wipe, unless a step ordered it or has taken Continue since."""
    wipes = list(evidence.game_log(0).find(PARTY_WIPE))
    if not wipes or (when := evidence.time_of(wipes[-1])) is None:
        return
    if any(record.ended.t >= when for _, _, record in evidence.finished_steps_of(PressContinue)):
        return
    orders = [call.t for call in evidence.calls if call.args[:1] == ("hit",)]
    orders += (record.start.t for _, _, record in evidence.finished_steps_of(DownedKill))
    downings = evidence.finished_steps_of(OwnerDowns)
    orders += (min(record.ended.t, when) for _, step, record in downings if step.full_party)
    if not any(0 <= when - order <= ORDERED_WITHIN_SECONDS for order in orders):
        place = f"{wipes[-1].log}:{wipes[-1].number}"
        yield Setback(f"the whole party went down, and no step ordered it, at {place}", start=when)
