"""Which steps an assert's value comes from, and what it is when their records change."""

import ast
from collections.abc import Iterable, Mapping
from typing import Any

from controls.audit.tracing import Trace
from judge.evidence.model import Evidence
from judge.finding import Status
from judge.replay import Replay
from scenarios.expressions.syntax import parse
from scenarios.format.scenario import Scenario
from scenarios.format.step import Check, Step
from scenarios.format.steps.control import Assert, Save
from scenarios.format.steps.evidence import ProgressSnapshot


class History:
    """A run that passed, with the judge's state before each of its steps."""

    def __init__(self, evidence: Evidence, scenario: Scenario) -> None:
        self.evidence, self.steps = evidence, scenario.all_steps
        self.before: dict[int, Replay] = {}
        self.outputs: dict[int, Mapping[str, Any]] = {}
        self.traces: dict[int, Trace] = {}
        replay = Replay(scenario)
        for index, step in enumerate(self.steps):
            if index in evidence.steps and not isinstance(step, Check):
                self._record(replay, index, step)

    def _record(self, replay: Replay, index: int, step: Step) -> None:
        self.before[index], earlier = replay.fork(), replay.expressions.saved
        sources = replay.expressions.sources(self.evidence, index, "expr")
        has_run = replay.judge(self.evidence, index).finding.status is Status.PASS
        if has_run and isinstance(step, Assert | Save):
            self.traces[index] = Trace(step.expr, sources)
        names = {*step.stored_names(), *self.evidence.steps[index].stored} if has_run else ()
        saved = replay.expressions.saved
        changed = {name for name in saved if saved[name] is not earlier.get(name)}
        self.outputs[index] = {name: saved[name] for name in {*names, *changed} if name in saved}

    @property
    def asserts(self) -> dict[int, Assert]:
        return {i: step for i, step in enumerate(self.steps) if isinstance(step, Assert)}

    def producer(self, name: object, before: int) -> int | None:
        return max(
            (i for i, out in self.outputs.items() if i < before and name in out), default=None
        )

    def chain(self, index: int, also: Iterable[str] = ()) -> list[int]:
        """That step, and those whose saved values it draws on, in order."""
        step, names = self.steps[index], set(also)
        if isinstance(step, ProgressSnapshot) and step.compare:
            names.add(step.compare)
        elif isinstance(step, Assert | Save) and index in self.traces and _uses_saved(step.expr):
            names |= self.traces[index].words
        producers = (self.producer(name, index) for name in names)
        return sorted({index, *(i for p in producers if p is not None for i in self.chain(p))})

    def text_of(self, chain: Iterable[int]) -> str:
        return " ".join(getattr(self.steps[index], "expr", "") for index in chain)

    def is_false(self, evidence: Evidence, chain: list[int]) -> bool:
        """By the judge: the chain's assert is false, and no `save` before it is in error."""
        replay = self.before[chain[-1]].fork()
        *earlier, verdict = [replay.judge(evidence, index) for index in chain]
        in_error = any(isinstance(v.step, Save) and not v.finding.holds for v in earlier)
        return not verdict.finding.holds and "value" in verdict.result and not in_error


def _uses_saved(source: str) -> bool:
    return any(isinstance(n, ast.Name) and n.id == "saved" for n in ast.walk(parse(source)))
