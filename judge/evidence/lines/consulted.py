"""Note which kinds of line a rule looks at, so that one which the build lacks can be named."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_CONSULTED: ContextVar[dict[type, None] | None] = ContextVar("consulted", default=None)


def note_consulted(*kinds: type) -> None:
    if (consulted := _CONSULTED.get()) is not None:
        consulted.update(dict.fromkeys(kinds))


@contextmanager
def noting_consulted() -> Iterator[dict[type, None]]:
    """Gives the kinds, in order, as they are noted."""
    consulted: dict[type, None] = {}
    with _CONSULTED.set(consulted):
        yield consulted


class cached_reading[Value]:
    """A `cached_property` that reads lines. Each use counts as consulting them again."""

    def __init__(self, read: Callable[[Any], Value]) -> None:
        self._read, self._key = read, f"_{read.__name__}"

    def __get__(self, owner: object, _: type | None = None) -> Value:
        if self._key not in vars(owner):
            with noting_consulted() as kinds:
                vars(owner)[self._key] = self._read(owner), kinds
        value: Value
        value, kinds = vars(owner)[self._key]
        note_consulted(*kinds)
        return value
