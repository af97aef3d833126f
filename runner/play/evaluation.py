"""Evaluate an expression on the rig: fetch the reads that it lacks, and journal them."""

import ast
import asyncio
from contextlib import suppress
from functools import partial
from typing import Any

from judge.evidence.journal_format import Evaluated
from judge.finding import Cause, Concluded
from judge.functions import Sources
from judge.functions.sources import LOG_END
from judge.report.console import shorten
from runner.control.waiting import together
from runner.play.earlier_looks import EarlierLooks
from runner.play.reads import is_about_actors, make_reads
from runner.play.stage import Stage
from runner.rig.interface import RigError
from scenarios.expressions.errors import ExpressionError, Interruption, MissingReads, Read
from scenarios.expressions.functions import FUNCTIONS
from scenarios.expressions.interpreter import MAX_READS
from scenarios.expressions.syntax import parse

MAX_RESTARTS = 3
SHOWN_SOURCE = 120
SHORTEST_POLL_SECONDS = 0.01


def _sources(stage: Stage, reads: dict[Read, Any], *, logs_now: bool) -> Sources:
    evidence = stage.evidence()
    moment = evidence.now if logs_now else None
    return Sources(evidence, stage.replay.expressions.saved, reads, moment)


async def _attempt(
    stage: Stage,
    source: str,
    reads: dict[Read, Any],
    earlier: EarlierLooks | None,
    *,
    logs_now: bool,
) -> Any:
    sources = _sources(stage, reads, logs_now=logs_now)
    # A scenario's own pattern may take seconds, and the watchdog must keep running.
    if earlier is None:
        return await asyncio.to_thread(sources.evaluate, source)
    value = await asyncio.to_thread(earlier.evaluate, source, sources)
    return value and await asyncio.to_thread(sources.evaluate, source)


async def evaluate(
    stage: Stage,
    source: str,
    field: str | None,
    reads: dict[Read, Any] | None = None,
    earlier: EarlierLooks | None = None,
) -> Any:
    """The expression's value. `reads` receives what was read.

    The reads are journalled under `field`, the step's key that holds the expression, if it is
    given.
    """
    reads = {} if reads is None else reads
    restarts, reads_ahead = 0, True
    try:
        while True:
            try:
                return await _attempt(stage, source, reads, earlier, logs_now=False)
            except MissingReads as missing:
                wanted, ahead = missing.reads, missing.ahead
            seats = sorted({read.seat for read in wanted if is_about_actors(read)})
            waits = (stage.loads.wait(stage.game(seat)) for seat in seats)
            if any(await together(*waits)) and reads and restarts < MAX_RESTARTS:
                reads.clear()  # they were made in the room before
                restarts += 1
                continue
            room = MAX_READS - len(reads) - len(wanted)
            if reads_ahead and (ready := [r for r in ahead[:room] if _is_ready(r, seats)]):
                try:
                    reads |= await make_reads(stage, list(dict.fromkeys([*wanted, *ready])))
                    continue
                except RigError:  # the loop may end before the address that cannot be read
                    reads_ahead = False
            reads |= await make_reads(stage, wanted)
    finally:
        if field is not None:
            rows = [(*read, value) for read, value in reads.items()]
            stage.journal.write(Evaluated(field, rows))


def _is_ready(read: Read, loaded_seats: list[int]) -> bool:
    return read.seat in loaded_seats or not is_about_actors(read)


async def record_reads(stage: Stage, source: str) -> None:
    """Journal the reads of a step's `expr`. The judge works out its value, or its error."""
    if any(isinstance(node, ast.Name) and node.id in FUNCTIONS for node in ast.walk(parse(source))):
        with suppress(ExpressionError, Concluded):
            await evaluate(stage, source, "expr")


async def wait_until(stage: Stage, source: str, field: str, seconds: float, poll: float) -> bool:
    """Whether it came true in time. The last look is taken at the deadline."""
    deadline, earlier = stage.now() + seconds, EarlierLooks()
    while True:
        reads: dict[Read, Any] = {}
        is_last = stage.now() >= deadline
        try:
            if await evaluate(stage, source, field, reads, None if is_last else earlier):
                return True
        except Concluded as conclusion:
            if conclusion.finding.cause is not Cause.EVIDENCE:  # a log that is empty so far
                raise
        if (left := deadline - stage.now()) <= 0:
            return False
        stage.outcome.waiting = partial(_last_look, source, _sources(stage, reads, logs_now=False))
        with suppress(TimeoutError):
            async with asyncio.timeout(max(min(poll, left), SHORTEST_POLL_SECONDS)):
                await _logs_change_it(stage, source, reads, earlier)


def _last_look(source: str, sources: Sources) -> str:
    try:
        seen = " ".join(" ".join(sources.explain(source)).split())
    except (ExpressionError, Interruption) as error:
        seen = f"no value: {error}"
    return f"{shorten(source, SHOWN_SOURCE)}; last saw {seen or 'that it is false'}"


async def _logs_change_it(
    stage: Stage, source: str, reads: dict[Read, Any], earlier: EarlierLooks
) -> None:
    """Return once new log lines could make the expression true. This reads no memory."""
    others = {read: value for read, value in reads.items() if read.what != LOG_END}
    seen = {read.detail: tuple(end) for read, end in reads.items() if read.what == LOG_END}
    if not seen:
        await asyncio.Event().wait()
    while True:
        growth = stage.logs.next_growth()
        if seen == (ends := {name: tuple(stage.logs.end_of(name)) for name in seen}):
            await growth.wait()
            continue
        seen = ends
        try:
            if await _attempt(stage, source, others, earlier, logs_now=True):
                return
        except ExpressionError, Interruption:
            return
