"""What a worker pushes to the caller unasked: new output, and the values that have changed.

The caller then reads logs, memory and channels from its own copy, with no round trip.
"""

import math
import time
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any, NamedTuple

from runner.rig.interface import RigError, Stream

QUIET_SECONDS = 0.05  # the longest time without news, so that silence means a stalled link


class News(NamedTuple):
    number: int
    time: float  # on the worker's clock
    output: dict[str, bytes | None]  # None for a log that was deleted
    values: dict[str, Any]  # text stands for an error
    dropped: list[str]  # values that are no longer kept up to date


class NewsDesk:
    """The worker's end."""

    def __init__(self, push: Callable[[News], None]) -> None:
        self.streams: dict[str, Stream] = {}
        self._push = push
        self._watched: dict[str, tuple[Callable[[], object], float]] = {}
        self._sent: dict[str, object] = {}
        self._last = News(0, 0, {}, {}, [])

    def watch(self, key: str, read: Callable[[], object], seconds: float = math.inf) -> None:
        self._watched[key] = read, time.monotonic() + seconds
        self._sent.pop(key, None)

    def clear(self) -> None:
        self.streams, self._watched, self._sent = {}, {}, {}

    def publish(self) -> int:
        """Push whatever is new. Gives the number of the latest news."""
        # Values come first, so that a program's exit never overtakes its last output.
        values = {key: _value_or_error(read) for key, (read, _) in self._watched.items()}
        changed = {key: v for key, v in values.items() if self._sent.get(key, ...) != v}
        now = time.monotonic()
        output = {key: d for key, s in self.streams.items() if (d := _output_of(s)) != b""}
        dropped = [key for key, (_, until) in self._watched.items() if until <= now]
        for key in dropped:
            del self._watched[key], values[key]
        self._sent = values
        if changed or output or dropped or now - self._last.time > QUIET_SECONDS:
            self._last = News(self._last.number + 1, now, output, changed, dropped)
            self._push(self._last)
        return self._last.number


def _value_or_error(read: Callable[[], object]) -> object:
    try:
        return read()
    except RigError as error:
        return str(error)


def _output_of(stream: Stream) -> bytes | None:
    try:
        return stream.read()
    except FileNotFoundError:
        return None


class Mirror:
    """The caller's end. One thread adds news, and another reads."""

    def __init__(self) -> None:
        self.output: defaultdict[str, deque[tuple[float, bytes | None]]] = defaultdict(deque)
        self.current: set[str] = set()  # the values that the worker keeps up to date
        self._values: dict[str, Any] = {}

    def add(self, news: News) -> None:
        for key, data in news.output.items():
            self.output[key].append((news.time, data))
        self._values.update(news.values)
        self.current.update(news.values)
        self.current.difference_update(news.dropped)

    def __getitem__(self, key: str) -> Any:
        if isinstance(value := self._values[key], str):
            raise RigError(value)
        return value


def span_key(pid: int, address: int, length: int) -> str:
    return f"memory {pid} {address} {length}"
