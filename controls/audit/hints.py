"""The values that an assert's outcome is likely to turn on."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from controls.audit.tracing import Trace
from scenarios.expressions import functions

MOST_HINTS = 10
FAR = 100_000
NUMBER = re.compile(r"(?P<prefix>0x|)[0-9A-Fa-f]{1,16}")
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
        parts = (part for trace in traces for part in trace.root.walk())
        written = (part.value for part in parts if isinstance(part.node, ast.Tuple | ast.List))
        self.lists = [list(value) for value in written if isinstance(value, list | tuple)]
        implied = (KEYS_READ.get(type(call), ()) for trace in traces for call in trace.calls)
        self.keys = set[str]().union(*(trace.words for trace in traces), *implied)

    def other_numbers(self, number: float) -> list[Any]:
        near = (hint + step for hint in self.numbers for step in (0, 1, -1))
        return _distinct([number + 1, number - 1, 0, number + FAR, *near, number - FAR], number)

    def other_texts(self, text: str) -> list[str]:
        """A text that spells a number gives other numbers. Plain digits may be decimal or hex."""
        if not (spelled := NUMBER.fullmatch(text)):
            return _distinct(["?", *self.texts, ""], text)
        numbers = [int(n) for n in self.other_numbers(int(text, 10 if text.isdigit() else 16))]
        in_decimal = [str(n) for n in numbers if text.isdigit()]
        in_hex = [f"{spelled['prefix']}{n:X}" for n in numbers if n >= 0]
        return _distinct([*in_decimal, *in_hex, *self.texts], text)

    def other_values(self, value: Any) -> list[Any]:
        if isinstance(value, bool):
            return [not value]
        if isinstance(value, int | float):
            return self.other_numbers(value)
        if isinstance(value, str):
            return self.other_texts(value)
        if isinstance(value, list) and value:
            alike = [other for other in self.lists if len(other) == len(value) and other != value]
            shorter = [[], value[:-1], value[1:]]
            longer = [[*value, value[-1]], value * 2, value[:1] * (self.most + 1)]
            with_a_text = [[*value, text] for text in self.texts[:3]]
            return [*alike[:MOST_HINTS], *shorter, *longer, *with_a_text, None]
        if isinstance(value, list):
            return [[item] * n for n in (1, self.most + 1) for item in (1, *self.texts)]
        return [None, {}] if value else [1, *self.texts]

    @property
    def most(self) -> int:
        """The largest count that the assert may be comparing with."""
        return int(max((number for number in self.numbers if 0 < number <= 5000), default=1))
