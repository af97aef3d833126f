"""The Dask actor that serves a lent rig's wire, and gives the rig back if its caller is silent."""

import asyncio
import pickle
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NamedTuple

from distributed import get_worker

from runner.cluster.seats.news import NewsDesk
from runner.cluster.seats.served_rig import ServedRig
from runner.cluster.worker_tasks import rig_lender
from runner.rig.config import RigConfig
from runner.rig.interface import ClipSource
from runner.rig.live.system import system
from scenarios.game.overrides import Overrides

LEASE_SECONDS = 8
LOOK_SECONDS = 0.01


class PcSettings(NamedTuple):
    """What the caller needs of a worker's rig.yaml."""

    clips: ClipSource
    overrides: Overrides
    lines: tuple[str, ...]
    waive: dict[str, str]
    protected: list[str]

    @classmethod
    def of(cls, config: RigConfig) -> PcSettings:
        protected = [str(path) for path in config.protected]
        return cls(config.clips, config.overrides, config.lines, dict(config.waive), protected)


class SeatActor:
    """The rig has a thread and a loop of its own: on Windows, Dask's cannot start processes."""

    def __init__(self, suite: str, topic: str) -> None:
        worker, self._suite, self._lender = get_worker(), suite, rig_lender()
        self._desk = NewsDesk(lambda news: worker.log_event(topic, tuple(news)))
        self._served = ServedRig(self._lender.config, self._lender.out, self._desk)
        self._calls: dict[int, Future[bytes]] = {}
        self._heard = time.monotonic()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._serve, daemon=True).start()

    async def settings(self) -> bytes:
        return pickle.dumps(PcSettings.of(self._lender.config))

    async def clocks(self) -> tuple[float, int]:
        """This PC's own clock, and the one that the mod logs. Asking renews the lease."""
        self._lender.executor(self._suite)
        self._heard = time.monotonic()
        return self._heard, system.tick_ms()

    async def call(self, number: int, request: bytes) -> bytes:
        self._lender.executor(self._suite)
        self._calls[number] = asyncio.run_coroutine_threadsafe(self._answer(request), self._loop)
        try:
            answer = asyncio.wrap_future(self._calls[number])
            await asyncio.wait([answer])
            return b"" if answer.cancelled() else answer.result()
        finally:
            del self._calls[number]

    async def cancel(self, number: int) -> None:
        if call := self._calls.get(number):
            call.cancel()

    async def _answer(self, request: bytes) -> bytes:
        """The result or the error, with the news that the caller must have before it goes on."""
        method, args = pickle.loads(request)
        answer: Any
        try:
            answer = await getattr(self._served, method)(*args)
        except Exception as error:
            answer = error
        return pickle.dumps((self._desk.publish(), answer))

    def _serve(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._publish_while_leased())
        finally:
            self._lender.take_back(self._suite)

    async def _publish_while_leased(self) -> None:
        try:
            while self._lender.is_lent_to(self._suite) and self._is_heard():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._served.rig.wait_for_output(), LOOK_SECONDS)
                self._desk.publish()
        finally:
            await self._served.close()

    def _is_heard(self) -> bool:
        return time.monotonic() - self._heard < LEASE_SECONDS
