"""The simulated world's operating system, made of real processes, files and shared memory."""

import asyncio
import uuid
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

import psutil

from runner.rig.config import RIG_STATE
from runner.rig.live import processes
from runner.rig.simulated.arguments import Refusal
from runner.rig.simulated.game.memory import IMAGE_SIZE
from runner.rig.simulated.machine import Machine, Sink
from runner.rig.simulated.quirks import Quirks
from tools.standins.client import forget_pages, shared_pages
from tools.standins.folder import StandinFolder
from tools.standins.peer import Peer

START_SECONDS = 60

caller: ContextVar[Peer] = ContextVar("caller")


class _GameProcess(NamedTuple):
    process: psutil.Process
    base: int
    image: memoryview


class RealMachine(Machine):
    def __init__(self, standins: StandinFolder, seed: int, quirks: Quirks) -> None:
        super().__init__(standins.checkout / RIG_STATE, seed, quirks)
        self._standins = standins
        self._expected: dict[str, asyncio.Future[int]] = {}
        self._games: dict[int, _GameProcess] = {}

    async def start_game_process(self) -> int:
        """kh2ctl starts it, so that it inherits what a real game would."""
        ticket = uuid.uuid4().hex
        started = self._expected[ticket] = asyncio.Future[int]()
        caller.get().order("start_game", *self._standins.game_command(ticket))
        try:
            return await asyncio.wait_for(started, START_SECONDS)
        except TimeoutError:
            raise Refusal("The game did not start") from None
        finally:
            del self._expected[ticket]

    async def welcome_game(self, game: Peer) -> None:
        """Share memory with a new game process, and hand it to the launch that waits for it."""
        name = f"twoseat_image_{uuid.uuid4().hex}"
        image = memoryview(shared_pages(name, IMAGE_SIZE))
        try:
            game.order("be_game", name, IMAGE_SIZE)
            mapped = await game.hear()
        finally:
            forget_pages(name)
        launch = self._expected.get(game.args[0]) if game.args else None
        if mapped and launch and not launch.done() and (process := processes.find(game.pid)):
            self._games[game.pid] = _GameProcess(process, mapped["base"], image)
            launch.set_result(game.pid)

    def end_game_process(self, pid: int) -> None:
        processes.kill_and_wait([self._games.pop(pid).process])
        before = set(self.mappings)
        super().end_game_process(pid)
        for name in before - set(self.mappings):
            forget_pages(name)

    def create_image(self, pid: int, size: int) -> tuple[int, memoryview]:
        return self._games[pid].base, self._games[pid].image[:size]

    def create_mapping(self, name: str, size: int) -> memoryview:
        self.mappings[name] = memoryview(shared_pages(name, size))
        self.mappings[name][:] = bytes(size)  # a reused pid may find an old one
        return self.mappings[name]

    def create_output(self, name: str) -> Sink:
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("wb", buffering=0)

        def write(line: bytes) -> None:
            # As the DLL does: the text and its newline are two writes.
            file.write(line[:-2])
            file.write(line[-2:])

        return write
