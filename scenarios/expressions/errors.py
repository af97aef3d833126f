"""Why an expression has no value."""

from collections.abc import Iterable
from typing import NamedTuple


class ExpressionError(Exception):
    """The expression is wrong, or does too much. This says nothing about the mod."""


class UnsupportedFunction(ExpressionError):
    """It names a function of the existing format that is refused."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name}() is not supported")
        self.name = name


class Read(NamedTuple):
    """One thing that an expression asks of the rig."""

    what: str
    seat: int = 0
    detail: str = ""

    def __str__(self) -> str:
        if self.what == "exists":
            return f"exists({self.detail!r})"
        return f"{self.what}({self.detail}{', ' if self.detail else ''}seat {self.seat})"


class Interruption(Exception):
    """Raised by a declared function. The interpreter lets it through unchanged."""


class MissingReads(Interruption):
    """The value depends on reads that have not been made. It may also need those in `ahead`."""

    def __init__(self, *reads: Read, ahead: Iterable[Read] = ()) -> None:
        super().__init__(", ".join(map(str, reads[:5])))
        self.reads, self.ahead = reads, list(ahead)
