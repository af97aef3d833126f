"""An asyncio loop that, in place of sleeping, ticks a world up to its next timer."""

import asyncio
import selectors
from collections.abc import Callable
from typing import Any

from runner.rig.simulated.clock import TICK_RATE

LONGEST_STRIDE = 1.0


class _TickingSelector(selectors.SelectSelector):
    def __init__(self, tick: Callable[[], bool]) -> None:
        super().__init__()
        self.now = 0.0
        self._tick = tick
        self._ticks = 0
        self._polled_at = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout == 0:
            return []
        end = self.now + (LONGEST_STRIDE if timeout is None else min(timeout, LONGEST_STRIDE))
        while (due := (self._ticks + 1) / TICK_RATE) <= end:
            self._ticks += 1
            self.now = due
            if self._tick():
                return []
        self.now = end
        if end - self._polled_at < LONGEST_STRIDE:
            return []
        # Signals reach the loop through its own socket, so that is looked at now and then.
        self._polled_at = end
        return super().select(0)


class VirtualTimeLoop(asyncio.SelectorEventLoop):
    """`tick` advances the world by one tick and says whether that woke a coroutine."""

    def __init__(self, tick: Callable[[], bool]) -> None:
        self._ticker = _TickingSelector(tick)
        super().__init__(self._ticker)
        # asyncio runs timers early by the system clock's resolution, which is 16 ms on Windows.
        self._clock_resolution = 1e-9

    def time(self) -> float:
        return self._ticker.now

    def run_in_executor(  # type: ignore[override]
        self, executor: object, func: Callable[..., Any], *args: Any
    ) -> asyncio.Future[Any]:
        """Run it here and now, while time stands still."""
        future = self.create_future()
        try:
            future.set_result(func(*args))
        except Exception as error:
            future.set_exception(error)
        return future
