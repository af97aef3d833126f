"""The values that an assert's outcome is likely to turn on."""

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from controls.audit.tracing import Trace
from judge.evidence.model import Evidence
from scenarios.expressions import functions

MOST_HINTS = 10
FAR = 100_000
POSITION = ("position", *"xyz")
# The keys of an actor that a function reads for itself.
KEYS_READ: dict[type, tuple[str, ...]] = {
    functions.Hp: ("hp",),
    functions.Pos: POSITION,
    functions.ActorNamed: ("name",),
    functions.Enemies: ("objectType",),
    functions.EnemyHps: ("hp", "name"),
    functions.EnemyClear: POSITION,
}


class Edit(NamedTuple):
    """One change to a record. Steps before `step` cannot see it."""

    description: str
    step: int
    apply: Callable[[], Evidence]


def _scalars(value: Any, depth: int = 3) -> Iterator[Any]:
    if isinstance(value, int | float | str):
        yield value
    elif depth and isinstance(value, list | tuple | set | range) and len(value) <= MOST_HINTS:
        for item in sorted(value, key=repr) if isinstance(value, set) else value:
            yield from _scalars(item, depth - 1)


def _compared(trace: Trace) -> Iterator[Any]:
    comparisons = [node for node in ast.walk(trace.root.node) if isinstance(node, ast.Compare)]
    for side in (side for node in comparisons for side in (node.left, *node.comparators)):
        yield from _scalars(getattr(side, "value", None))
    for part in trace.root.walk():
        if isinstance(part.node, ast.Compare):
            for operand in part.parts:
                yield from _scalars(operand.value)
    yield from (n.value for n in ast.walk(trace.root.node) if isinstance(n, ast.Constant))


def _distinct(values: Iterable[Any], but: Any) -> list[Any]:
    return [value for value in dict.fromkeys(values) if value != but]


class Hints:
    def __init__(self, traces: Sequence[Trace]) -> None:
        """The assert's own trace comes last."""
        values = _distinct((v for trace in reversed(traces) for v in _compared(trace)), None)
        numbers = [v for v in values if type(v) in (int, float) and abs(v) < 2**64]
        self.numbers = numbers[:MOST_HINTS]
        self.texts = [v for v in values if isinstance(v, str) and v][:MOST_HINTS]
        sides = (
            p
            for trace in traces
            for p in trace.root.walk()
            if isinstance(p.node, ast.Tuple | ast.List)
        )
        self.lists = [list(side.value) for side in sides if isinstance(side.value, list | tuple)]
        implied = (KEYS_READ.get(type(call), ()) for trace in traces for call in trace.calls)
        self.keys = set[str]().union(*(trace.words for trace in traces), *implied)

    def other_numbers(self, number: float) -> list[Any]:
        near = (hint + step for hint in self.numbers for step in (0, 1, -1))
        return _distinct([number + 1, number - 1, 0, number + FAR, *near, number - FAR], number)

    def other_texts(self, text: str) -> list[str]:
        digits = text.removeprefix("0x")
        if digits and set(digits) <= set("0123456789ABCDEFabcdef") and len(digits) <= 16:
            forms = ["0x{:X}"] if digits != text else ["{}", "{:X}"][not digits.isdigit() :]
            number = int(digits, 10 if forms[0] == "{}" else 16)
            numbers = [int(other) for other in self.other_numbers(number)]
            spelled = (form.format(n) for form in forms for n in numbers if n >= 0 or form == "{}")
            return _distinct([*spelled, *self.texts], text)
        return _distinct(["?", *self.texts, ""], text)

    def other_values(self, value: Any) -> list[Any]:
        if isinstance(value, bool):
            return [not value]
        if isinstance(value, int | float):
            return self.other_numbers(value)
        if isinstance(value, str):
            return self.other_texts(value)
        if isinstance(value, list) and value:
            longer = [
                value * 2,
                value[:1] * (self.most + 1),
                *([*value, t] for t in self.texts[:3]),
            ]
            alike = [other for other in self.lists if len(other) == len(value) and other != value]
            return [
                *alike[:MOST_HINTS],
                [],
                value[:-1],
                value[1:],
                [*value, value[-1]],
                *longer,
                None,
            ]
        if isinstance(value, list):
            return [[item] * n for n in (1, self.most + 1) for item in (1, *self.texts)]
        return [None, {}] if value else [1, *self.texts]

    @property
    def most(self) -> int:
        """The largest count that the assert may be comparing with."""
        return int(max((number for number in self.numbers if 0 < number <= 5000), default=1))
