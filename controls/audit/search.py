"""Look for changes to the recorded values that turn an assert false."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby, islice
from typing import NamedTuple

from controls.audit.edits import Edit, Site
from controls.audit.hints import Hints
from controls.audit.history import History
from controls.audit.line_edits import line_sites
from controls.audit.margin import margin
from controls.audit.tracing import Trace
from controls.audit.unread import with_stand_ins
from controls.audit.value_edits import value_sites
from controls.catalogue import CONTROLS
from controls.spoiling.not_applicable import NotApplicable, need
from judge.evidence.model import Evidence
from judge.finding import Concluded, Status
from judge.replay import Replay
from scenarios.expressions.errors import ExpressionError, MissingReads
from scenarios.format.checks import Coop
from scenarios.format.steps.control import Save
from scenarios.format.steps.evidence import CoopVerdict

MOST_TRIES = 1000
TRIES_PER_CHANGE = 400
MOST_STAND_INS = 8
CLEARLY_NEARER = 0.8
DEAD_ENDS = (ExpressionError, Concluded, NotApplicable, TimeoutError)


class State(NamedTuple):
    evidence: Evidence
    traces: dict[int, Trace]
    changes: tuple[str, ...]
    margin: float


def _in_turn(sites: Iterable[Site]) -> Iterator[Edit]:
    """Rank by rank, and within a rank each site's likeliest edit before any site's second."""
    for _, ranked in groupby(sorted(sites, key=lambda site: site.rank), lambda site: site.rank):
        waiting = [site.edits for site in ranked]
        while waiting:
            edits = waiting.pop(0)
            with suppress(StopIteration, *DEAD_ENDS):
                yield next(edits)
                waiting.append(edits)


def _coop_edits(evidence: Evidence, step: CoopVerdict, index: int) -> Iterator[Edit]:
    check = Coop(step.host, step.friends)
    then = evidence.as_of(evidence.steps[index].end or evidence.now, max(evidence.steps))
    for control in CONTROLS:
        if control.rule and control.is_for(check) and (spoiled := control.spoiled(then, check)):
            yield Edit(control.name, 0, partial(need, spoiled))


def _traced(source: str, replay: Replay, evidence: Evidence, step: int) -> tuple[Evidence, Trace]:
    for _ in range(MOST_STAND_INS):
        try:
            return evidence, Trace(source, replay.expressions.sources(evidence, step, "expr"))
        except MissingReads as missing:
            evidence = with_stand_ins(evidence, step, missing)
    raise NotApplicable


class Search:
    def __init__(self, history: History, index: int) -> None:
        self._history, self._index = history, index
        self._chain = history.chain(index)
        self._tries = 0

    def changes_that_break_it(self) -> tuple[str, ...]:
        history = self._history
        traces = {index: history.traces[index] for index in self._chain if index in history.traces}
        state = State(history.evidence, traces, (), self._margin(traces))
        while state.margin:
            if not (nearer := self._nearer(state)):
                return ()
            state = nearer
            self._chain = history.chain(self._index, state.traces[self._index].words)
        return state.changes

    def _nearer(self, state: State) -> State | None:
        best = state
        limit = min(TRIES_PER_CHANGE, MOST_TRIES - self._tries)
        for edit in islice(_in_turn(self._sites(state)), limit):
            self._tries += 1
            with suppress(*DEAD_ENDS):
                best = min(best, self._after(state, edit), key=lambda tried: tried.margin)
            if best.margin < state.margin * CLEARLY_NEARER:
                break
        return None if best is state else best

    def _sites(self, state: State) -> Iterator[Site]:
        evidence = state.evidence
        traces = self._history.traces | state.traces
        hints = Hints([traces[index] for index in self._chain if index in traces])
        for index in reversed(self._chain):
            step = self._history.steps[index]
            if index in traces:
                yield from line_sites(evidence, index, traces[index], hints)
            elif isinstance(step, CoopVerdict):
                yield Site(0, _coop_edits(evidence, step, index))
        for index in reversed(self._chain):
            yield from value_sites(evidence, index, self._chain, hints)

    def _after(self, state: State, edit: Edit) -> State:
        evidence, changes = edit.apply(), (*state.changes, edit.description)
        first = 0 if state.changes else edit.step
        replay, traces = self._history.before[self._index].fork(), dict(state.traces)
        for index in self._chain[:-1]:
            step = self._history.steps[index]
            if index < first:
                replay.expressions.store(self._history.outputs[index])
            elif isinstance(step, Save):
                evidence, traces[index] = _traced(step.expr, replay, evidence, index)
                replay.expressions.store({step.as_: traces[index].root.value})
            else:
                replay.judge(evidence, index)
        source = self._history.asserts[self._index].expr
        try:
            evidence, traces[self._index] = _traced(source, replay, evidence, self._index)
        except Concluded as ended:
            need(ended.finding.status is Status.FAIL and self._only_asks_for_actors)
            return State(evidence, traces, changes, 0)
        left = self._margin(traces)
        need(left or self._history.is_false(evidence, self._chain))
        return State(evidence, traces, changes, left)

    def _margin(self, traces: dict[int, Trace]) -> float:
        steps = ((self._history.steps[index], traces[index]) for index in sorted(traces))
        origins = {step.as_: trace.root for step, trace in steps if isinstance(step, Save)}
        return margin(traces[self._index].root, origins)

    @property
    def _only_asks_for_actors(self) -> bool:
        """`actor('X')` is never false: it fails its step if there is no such actor."""
        nodes = ast.walk(self._history.traces[self._index].root.node)
        return all(isinstance(n, ast.IsNot) for n in nodes if isinstance(n, ast.cmpop))
