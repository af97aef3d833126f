"""Work that is repeated beside the steps."""

import asyncio
from collections.abc import Awaitable, Callable

from runner.control.waiting import pause
from runner.play.stage import Stage, finding_for


class RepeatedTask:
    def __init__(self, stage: Stage, work: Callable[[], Awaitable[None]], seconds: float) -> None:
        self.error: str | None = None
        self.stopping = asyncio.Event()
        self._stage = stage
        self._task = stage.spawn(self._repeat(work, seconds))

    async def _repeat(self, work: Callable[[], Awaitable[None]], seconds: float) -> None:
        try:
            while not self.stopping.is_set():
                await work()
                await pause(self.stopping, seconds)
        except Exception as error:
            self.error = finding_for(error).message
            self._stage.journal.warn(f"a background bot stopped: {self.error}", derails=True)
            raise

    async def stop(self) -> None:
        """Wait for the current round to finish, so that none of its writes lands later."""
        self.stopping.set()
        await asyncio.wait([self._task])
