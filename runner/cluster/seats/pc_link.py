"""The caller's link to one PC. Calls go to its actor, and its news comes as Dask's events."""

import asyncio
import pickle
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from typing import Any

from runner.cluster.remote_executor import RemoteExecutor, loop_of
from runner.cluster.seats.actor import PcSettings, SeatActor
from runner.cluster.seats.news import Mirror, News
from runner.cluster.seats.pc_clock import PcClock, Reading
from runner.control.waiting import first_of
from runner.rig.interface import RigError

PING_SECONDS = 0.25
SILENCE_SECONDS = 5
FIRST_READINGS = 6
CONNECTIONS = 6  # opened beforehand, since a new one costs several round trips


class PcLink:
    """Its coroutines run on the Dask client's loop. The plain methods are for other threads."""

    def __init__(self, worker: RemoteExecutor) -> None:
        self.name, self.host = worker.name, worker.host
        self.clock, self.mirror = PcClock(), Mirror()
        self.loss: str | None = None
        self.on_news: Callable[[], object] = lambda: None  # and on its loss
        self._worker, self._loop = worker, loop_of(worker.client)
        self._numbers = count()
        self._latest = News(0, 0, {}, {}, [])
        self._arrival, self._gone = asyncio.Event(), asyncio.Event()
        self._topic = f"twoseat-{worker.name}"
        worker.client.subscribe_topic(self._topic, self._take_news)
        self._actor = worker.start_actor(SeatActor, self._topic)
        self.settings: PcSettings = self._soon(self._unless_lost(self._meet())).result()
        self._pinging = self._soon(self._keep_pinging())

    def ask(self, method: str, *args: object) -> Any:
        """Make one of ServedRig's calls, and block. Raises RigError once the PC is lost."""
        return self._soon(self._call(method, args)).result()

    async def call(self, method: str, *args: object) -> Any:
        """As `ask`, from another loop. Cancelling it cancels the work on the worker."""
        return await asyncio.wrap_future(self._soon(self._call(method, args)))

    def require(self) -> None:
        if self.loss:
            raise RigError(self.loss)

    @property
    def delay(self) -> float:
        """By how many seconds the latest news is older than a round trip."""
        return time.monotonic() + self.clock.offset - self._latest.time - self.clock.round_trip

    def close(self) -> None:
        self._pinging.cancel()

    def _soon(self, work: Any) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _meet(self) -> Any:
        async with asyncio.timeout(2 * SILENCE_SECONDS):
            answers = await asyncio.gather(*(self._actor.settings() for _ in range(CONNECTIONS)))
            for _ in range(FIRST_READINGS):
                await self._ping()
            while not self._latest.number:
                await self._arrival.wait()
        return pickle.loads(answers[0])

    async def _ping(self) -> None:
        asked = time.monotonic()
        its_time, its_tick_ms = await self._actor.clocks()
        self.clock.add(Reading(asked, time.monotonic(), its_time, its_tick_ms))

    async def _keep_pinging(self) -> None:
        with suppress(RigError):
            while True:
                await self._unless_lost(asyncio.wait_for(self._ping(), SILENCE_SECONDS))
                if self.delay > SILENCE_SECONDS:
                    self._lose(f"no news for {SILENCE_SECONDS} s")
                await asyncio.sleep(PING_SECONDS)

    async def _call(self, method: str, args: tuple[object, ...]) -> Any:
        async def exchange() -> Any:
            news, answer = pickle.loads(await self._actor.call(number, request))
            while self._latest.number < news:
                await self._arrival.wait()
            return answer

        number, request = next(self._numbers), pickle.dumps((method, args))
        try:
            answer = await self._unless_lost(exchange())
        except asyncio.CancelledError:
            with suppress(RuntimeError):  # the actor has gone
                self._actor.cancel(number)
            raise
        if isinstance(answer, Exception):
            raise answer
        return answer

    async def _unless_lost(self, exchange: Any) -> Any:
        """An error here is the link's: what the rig raises comes as an answer."""
        task = asyncio.ensure_future(exchange)
        try:
            await first_of(asyncio.wait([task]), self._gone.wait())
            if not self.loss:
                return task.result()
        except Exception as error:
            self._lose(str(error) or "it does not answer")
        finally:
            task.cancel()
        raise RigError(self.loss)

    def _lose(self, why: str) -> None:
        self.loss = self.loss or f"{self.name} was lost ({why})"
        self._worker.abandon()
        self._gone.set()
        self.on_news()

    async def _take_news(self, event: tuple[float, Any]) -> None:
        self.mirror.add(news := News(*event[1]))
        self._latest = news
        self._arrival.set()
        self._arrival = asyncio.Event()
        self.on_news()
