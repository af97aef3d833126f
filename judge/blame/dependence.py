"""Work out which setback, if any, a failed step depends on."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from judge.blame import simulator_gaps
from judge.blame.setbacks import Setback
from judge.derivation import RecordedStep
from judge.evidence.log import Position
from judge.evidence.records import Instant, Reads
from judge.finding import Concluded
from judge.functions.sources import LOG_END, Sources
from judge.status import Status
from scenarios.expressions.errors import ExpressionError, MissingReads, Read
from scenarios.expressions.functions import FUNCTIONS, Actors, Dist, LocationOf, Room
from scenarios.expressions.syntax import parse
from scenarios.format.step import Step
from scenarios.format.steps.games import Runtime
from scenarios.game.log_marks import FRIEND_ARRIVED
from scenarios.game.objects import ENEMY_TYPES


def setback_behind(step: Step, case: RecordedStep, setbacks: Sequence[Setback]) -> Setback | None:
    """The setback that explains a step's failure, if one does.

    A condition is explained only if each of its false parts is.
    """
    if general := next((setback for setback in setbacks if not setback.is_local), None):
        return general
    is_simulated = case.evidence.header.rig == "simulated"
    if is_simulated and isinstance(step, Runtime):
        return _first_gap(simulator_gaps.runtime_output(step.expect or ""))
    if not step.depends_on_play:
        return None
    if not (step.judges and step.main_expression):
        return _lasting_at(_time_judged(step, case), setbacks)
    if not (setbacks or is_simulated):
        return None
    sources = case.expressions.sources(case.evidence, case.number, "expr")
    parts = [
        part for part in _conjuncts(parse(step.main_expression)) if _truth(part, sources) is False
    ]
    behind = [
        _behind_part(part, sources, case, setbacks) for part in parts or [step.main_expression]
    ]
    return behind[0] if all(behind) else None


def _behind_part(
    part: str, sources: Sources, case: RecordedStep, setbacks: Sequence[Setback]
) -> Setback | None:
    # A local setback keeps things from happening. It cannot log a line, or put the seats at odds.
    if _truth(part, _with_nothing_logged(sources)) or _truth(part, _with_seats_agreed(sources)):
        return None
    readings = list(dict.fromkeys(_readings(part, case)))
    found = (_lasting_at(_ended(case, number), setbacks) for number in readings)
    return next(filter(None, found), None) or _first_gap(_gaps(part, sources, case, readings))


def _gaps(part: str, sources: Sources, case: RecordedStep, readings: list[int]) -> Iterator[str]:
    evidence = case.evidence_then
    if evidence.header.rig != "simulated":
        return
    yield from simulator_gaps.enemies_named(part)
    own = _NotedReads(sources.reads)
    _truth(part, replace(sources, reads=own))

    def holds_with(others: Reads) -> bool | None:
        return _truth(part, replace(sources, reads={**sources.reads, **others}))

    for number in readings:
        reads = own.used if number == case.number else evidence.steps[number].reads.get("expr", {})
        yield from simulator_gaps.addresses_read(reads)
        yield from simulator_gaps.exits_sought(reads, _ended(case, number), evidence, holds_with)


class _NotedReads(dict[Read, Any]):
    """Keeps those of its reads that are looked up."""

    def __init__(self, reads: Reads) -> None:
        super().__init__(reads)
        self.used: dict[Read, Any] = {}

    def __getitem__(self, read: Read) -> Any:
        return self.used.setdefault(read, super().__getitem__(read))


def _first_gap(names: Iterator[str]) -> Setback | None:
    name = next(names, None)
    return Setback.not_modelled(name) if name else None


def _lasting_at(t: float, setbacks: Sequence[Setback]) -> Setback | None:
    return next((setback for setback in setbacks if setback.start <= t < setback.end), None)


def _ended(case: RecordedStep, number: int) -> float:
    return case.evidence.steps[number].ended.t


def _time_judged(step: Step, case: RecordedStep) -> float:
    """The time that a step is about: when its window closed, or else when the step ended."""
    name = step.named_window
    windows = case.evidence.windows(name) if name else []
    return _ended(case, windows[0].closed.step if windows else case.number)


def _readings(source: str, case: RecordedStep) -> Iterator[int]:
    """The steps that read the games for this expression, directly or through `saved`."""
    stored_by = {
        name: (index, step)
        for index, step, _ in case.evidence.finished_steps()
        if index < case.number
        for name in step.stored_names()
    }
    waiting, seen = [(source, case.number)], set()
    while waiting:
        source, index = waiting.pop()
        for node in ast.walk(parse(source)):
            match node:
                case ast.Name(name) if name in FUNCTIONS and name != Dist.called:
                    yield index
                case ast.Constant(str(key)) if key in stored_by and key not in seen:
                    seen.add(key)
                    earlier, step = stored_by[key]
                    if step.main_expression:
                        waiting.append((step.main_expression, earlier))
                    else:
                        yield earlier


def _conjuncts(tree: ast.expr) -> Iterator[str]:
    if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And):
        for value in tree.values:
            yield from _conjuncts(value)
    else:
        yield ast.unparse(tree)


def _truth(source: str, sources: Sources) -> bool | None:
    """None if it cannot be told from what the run read."""
    try:
        return bool(sources.evaluate(source))
    except Concluded as conclusion:  # such as a missing actor
        return False if conclusion.finding.status is Status.FAIL else None
    except ExpressionError, MissingReads:
        return None


def _with_nothing_logged(sources: Sources) -> Sources:
    reads = {read: value for read, value in sources.reads.items() if read.what != LOG_END}
    first_lines = dict.fromkeys(sources.evidence.logs, Position(1))
    moment = Instant(sources.moment.t if sources.moment else 0, first_lines)
    return replace(sources, reads=reads, moment=moment)


def _with_seats_agreed(sources: Sources) -> Sources:
    """As if each friend that has joined had the host's room and the host's enemies."""
    agreed = {
        read: _as_the_host(read, sources.reads)
        for read in sources.reads
        if read.seat and _truth(f"log_count({FRIEND_ARRIVED!r}, {read.seat})", sources)
    }
    return replace(sources, reads={**sources.reads, **agreed})


def _as_the_host(read: Read, reads: Reads) -> Any:
    own = reads[read]
    hosts = reads.get(read._replace(seat=0), own)
    if read.what == Actors.called:
        others = [actor for actor in own if actor["objectType"] not in ENEMY_TYPES]
        return others + [actor for actor in hosts if actor["objectType"] in ENEMY_TYPES]
    return hosts if read.what in (Room.called, LocationOf.called) else own
