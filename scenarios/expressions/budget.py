"""Stop a runaway expression by counting its work, so that every machine stops at one point."""

from collections.abc import ItemsView, KeysView, ValuesView
from types import GeneratorType
from typing import Any

from scenarios.expressions.errors import ExpressionError

MAX_WORK = 400_000_000
MAX_SIZE = 250_000_000
MAX_INT_BITS = 10_000
STEP_WORK = 100
ITEM_SIZE = 32
COLLECTIONS = (list, tuple, set, frozenset, KeysView, ValuesView, ItemsView)
SCALARS = frozenset({int, float, bool, type(None)})


class WorkBudget:
    """Work is counted in bytes handled; one step of the interpreter counts as STEP_WORK."""

    def __init__(self) -> None:
        self.left = MAX_WORK
        # Values never change, so a size stays right for as long as the value is kept alive.
        self._sizes: dict[int, tuple[int, object]] = {}

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise ExpressionError("the expression was stopped because it does too much work")

    def afford(self, size: int) -> None:
        """Pay for a value before it is built."""
        if size > MAX_SIZE:
            raise ExpressionError("the expression was stopped because it builds too large a value")
        self.spend(max(size, 0))

    def size(self, value: Any) -> int:
        """The bytes to print or compare. A part that appears twice counts twice."""
        kind = type(value)
        if kind in SCALARS:
            return ITEM_SIZE + (value.bit_length() if kind is int and value >> 64 else 0)
        if kind is str or kind is bytes:
            return ITEM_SIZE + len(value)
        if kind is range:
            return ITEM_SIZE * max((value.stop - value.start) // value.step, 1)
        if known := self._sizes.get(id(value)):
            return known[0]
        if kind is dict:
            size = sum(map(self.size, value)) + sum(map(self.size, value.values()))
        elif isinstance(value, COLLECTIONS):
            size = sum(map(self.size, value))
        else:
            return ITEM_SIZE
        self._sizes[id(value)] = (ITEM_SIZE + size, value)
        return ITEM_SIZE + size

    def keep(self, value: Any) -> Any:
        """Pay for a value that has just been built."""
        if type(value) is int and value.bit_length() > MAX_INT_BITS:
            raise too_large_a_number()
        if type(value) not in SCALARS and type(value) is not GeneratorType:
            self.afford(self.size(value))
        return value


def too_large_a_number() -> ExpressionError:
    return ExpressionError(
        f"the expression was stopped because it builds a number of over {MAX_INT_BITS} bits"
    )
