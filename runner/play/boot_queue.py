"""Keep track of the games that are starting, which may do so side by side."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from itertools import count
from time import time

from runner.control.game import Game


@dataclass(eq=False)
class GameStart:
    """One try at starting a seat's game."""

    seat: int
    began: float = field(default_factory=time)  # on the clock that dates files
    game: Game | None = None
    overlapped: bool = False  # whether another game was booting at the same time


class BootQueue:
    def __init__(self) -> None:
        self.launching = asyncio.Lock()  # kh2ctl launches one game at a time
        self.under_way: list[GameStart] = []
        self._seats = count()
        self._second_tries = asyncio.Lock()
        self._none_under_way = asyncio.Event()

    def next_seat(self) -> int:
        return next(self._seats)

    @contextmanager
    def start(self, seat: int) -> Iterator[GameStart]:
        self.under_way.append(start := GameStart(seat))
        self._none_under_way.clear()
        try:
            yield start
        finally:
            self.under_way.remove(start)
            if not self.under_way:
                self._none_under_way.set()

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        """Wait until no other game is booting. Those who wait go one by one."""
        async with self._second_tries:
            await self._none_under_way.wait()
            yield

    @asynccontextmanager
    async def launch(self, start: GameStart) -> AsyncIterator[None]:
        async with self.launching:
            start.began = time()
            for other in self.under_way:
                if other.game:
                    other.overlapped = start.overlapped = True
            yield
