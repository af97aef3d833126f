"""Evaluate an assert with other values in place of the recorded ones."""

import ast
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from controls.asserts.other_values import Hints
from controls.spoiling.records import SPARE_ADDRESS, new_actor
from judge.evaluation import Evaluation
from judge.functions import Sources
from judge.functions.sources import LOG_END
from judge.functions.tracks import TRACK_END
from scenarios.expressions import functions
from scenarios.expressions.callables import Scope
from scenarios.expressions.errors import MissingReads, Read
from scenarios.expressions.interpreter import Interpreter
from scenarios.expressions.syntax import compile_pattern, parse
from scenarios.game.objects import SORA

# These are worked out from logs and recordings, so it is their answers that are changed.
WORKED_OUT = (
    functions.LogCount,
    functions.LogMatches,
    functions.RuntimeLog,
    functions.DownedWaveOrder,
    functions.PuppetError,
    functions.JitterStats,
    functions.RecordingRows,
    functions.RecordingHeads,
)
# For a read that the run never made, because `or` had its answer before it got there.
BLANKS: dict[str, Any] = {
    functions.Actors.called: [new_actor(SORA.name)],
    functions.LocationOf.called: [0] * 6,
    functions.Room.called: [0, 0],
    functions.Exists.called: False,
    functions.Bridge.called: {},
}


class AssertInput(NamedTuple):
    """A read, a worked-out answer, or an entry of `saved` that a step which acts has stored."""

    step: int
    kind: str  # the same for one thing on every seat
    name: str


type Values = Mapping[AssertInput, Any]


class AssertAttempt:
    """One evaluation of an assert and its saves, with these values for the recorded ones."""

    def __init__(self, values: Values) -> None:
        self.values = dict(values)  # gains each input that is met for the first time
        self.reached: set[object] = set()
        self.hints = Hints()
        self.new_matches: dict[AssertInput, dict[str, str]] = {}

    def evaluate(self, link: Evaluation, sources: Sources) -> Any:
        saved = {name: self.values.get(_stored(name), v) for name, v in sources.saved.items()}
        constants = (n.value for n in ast.walk(parse(link.source)) if isinstance(n, ast.Constant))
        self.hints.written += (text for text in constants if isinstance(text, str))
        reads = dict(sources.reads)
        while True:
            changed = {read: self._read(link, read, value) for read, value in reads.items()}
            try:
                tracer = _AttemptInterpreter(
                    self, link, replace(sources, saved=saved, reads=changed)
                )
                return tracer.run(link.source)
            except MissingReads as missing:
                reads |= {read: _stand_in(read, reads) for read in missing.reads}

    def use(self, source: AssertInput, recorded: Any) -> Any:
        self.reached.add(source)
        return self.values.setdefault(source, recorded)

    def _read(self, link: Evaluation, read: Read, recorded: Any) -> Any:
        if read.what in (LOG_END, TRACK_END):
            return recorded
        return self.use(AssertInput(link.step, read.what + read.detail, str(read)), recorded)

    def answer(self, link: Evaluation, sources: Sources, call: functions.Function) -> Any:
        if not isinstance(call, WORKED_OUT):
            return sources.answer(call)
        arguments = ", ".join(repr(value) for value in vars(call).values() if value is not None)
        source = AssertInput(link.step, call.called, f"{call.called}({arguments})")
        if isinstance(call, functions.LogMatches):
            self.new_matches[source] = dict.fromkeys(compile_pattern(call.pattern).groupindex, "1")
        return self.use(source, None if source in self.values else sources.answer(call))


class _AttemptInterpreter(Interpreter):
    """Tells an attempt which parts were reached, and what they looked up and compared."""

    def __init__(self, attempt: AssertAttempt, link: Evaluation, sources: Sources) -> None:
        super().__init__(sources.saved, lambda call: attempt.answer(link, sources, call))
        self._attempt, self._link = attempt, link
        self._sides: set[ast.expr] = set()  # of comparisons

    def value(self, node: ast.expr, scope: Scope) -> Any:
        attempt = self._attempt
        is_new = node not in attempt.reached
        attempt.reached.add(node)
        if isinstance(node, ast.Compare):
            self._sides |= {node.left, *node.comparators}
        value = super().value(node, scope)
        if is_new and node in self._sides:
            attempt.hints.compared.insert(0, _as_lists(value))
        if isinstance(value, str):
            attempt.hints.keys.add(value)
            if value in self._saved and value not in self._link.saves:
                attempt.use(_stored(value), self._saved[value])
        return value


def _stored(name: str) -> AssertInput:
    return AssertInput(0, name, f"saved[{name!r}]")


def _as_lists(value: Any) -> Any:
    if isinstance(value, set):
        value = sorted(value, key=repr)
    return list(map(_as_lists, value)) if isinstance(value, list | tuple) else value


def _stand_in(read: Read, made: Mapping[Read, Any]) -> Any:
    """A value for a read that the run never made: the other seat's answer, or a blank one."""
    blank = BLANKS.get(read.what, f"0x{SPARE_ADDRESS:X}" if read.detail.endswith("u64") else 0)
    return next((v for other, v in made.items() if other._replace(seat=read.seat) == read), blank)
