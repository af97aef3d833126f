"""The world's clock: it counts ticks, runs what is due and wakes coroutines that wait."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from math import ceil, inf

TICK_RATE = 60
SLOW_EVERY = 6  # frames between two turns of work that need not run on each
SYSTEM_TIMER_MS = 15.625


def ticks(seconds: float) -> int:
    return round(seconds * TICK_RATE)


class Clock:
    def __init__(self, uptime_ms: int) -> None:
        self.ticks = 0
        self.uptime_ms = uptime_ms
        self._due: defaultdict[int, list[Callable[[], None]]] = defaultdict(list)
        self._waiters: list[tuple[Callable[[], object], float, asyncio.Future[bool]]] = []

    @property
    def seconds(self) -> float:
        return self.ticks / TICK_RATE

    @property
    def tick_ms(self) -> int:
        """What GetTickCount64 would give, with its coarse steps."""
        steps = self.ticks * 1000 / TICK_RATE // SYSTEM_TIMER_MS
        return self.uptime_ms + int(steps * SYSTEM_TIMER_MS)

    def at(self, tick: int, action: Callable[[], None]) -> None:
        self._due[tick].append(action)

    def after(self, seconds: float, action: Callable[[], None]) -> None:
        self.at(self.ticks + max(1, ticks(seconds)), action)

    def advance(self) -> None:
        self.ticks += 1
        for action in self._due.pop(self.ticks, ()):
            action()

    async def until(self, condition: Callable[[], object], seconds: float | None = None) -> bool:
        """Wait for a tick after which the condition holds. False if the time ran out first."""
        deadline = inf if seconds is None else self.ticks + ceil(seconds * TICK_RATE)
        waiter = condition, deadline, asyncio.get_running_loop().create_future()
        self._waiters.append(waiter)
        try:
            return bool(await waiter[2])
        finally:
            self._waiters.remove(waiter)

    def wake_waiters(self) -> bool:
        woke = False
        for condition, deadline, future in self._waiters:
            if not future.done() and ((held := condition()) or self.ticks >= deadline):
                future.set_result(bool(held))
                woke = True
        return woke
