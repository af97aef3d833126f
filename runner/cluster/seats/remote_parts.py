"""What a rig opens, for a game or a program on another PC."""

import asyncio
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from clips.screen import Recorded
from runner.cluster.seats.news import span_key
from runner.cluster.seats.pc_link import PcLink
from runner.cluster.seats.served_rig import Place
from runner.cluster.transfer import download_run, local_path
from runner.rig.interface import RigError

if TYPE_CHECKING:
    from clips.likeness import Pixels

POLL_SECONDS = 0.01


class RemoteFile:
    """A path of ours for which a program on another PC writes, with whatever it puts beside it."""

    def __init__(self, pc: PcLink, path: Path) -> None:
        self.place = Place(uuid.uuid4().hex, path.name)
        self._pc, self._folder = pc, path.parent

    def fetch(self) -> None:
        names = self._pc.ask("files_in", self.place.folder)
        for name in names:
            local_path(self._folder, name).unlink(missing_ok=True)
        download_run(names, partial(self._pc.ask, "read", self.place.folder), self._folder)


class RemoteStream:
    def __init__(self, pc: PcLink) -> None:
        self.key = uuid.uuid4().hex
        self._pc, self._unread = pc, pc.mirror.output[self.key]
        self._written = 0.0

    def read(self) -> bytes:
        if not self._unread:
            return b""
        self._written, data = self._unread.popleft()
        if data is None:
            raise FileNotFoundError
        return data

    @property
    def age(self) -> float:
        return max(time.monotonic() + self._pc.clock.offset - self._written, 0)


class RemoteConsole(RemoteStream):
    pid: int

    def exit_code(self) -> int | None:
        code: int | None = self._pc.mirror[self.key]
        return code

    async def stop(self) -> None:
        await self._pc.call("stop", self.pid)

    def suspend(self) -> None:
        self._pc.ask("tell_console", self.pid, "suspend")

    def resume(self) -> None:
        self._pc.ask("tell_console", self.pid, "resume")


@dataclass
class RemoteMemory:
    pc: PcLink
    pid: int

    def read(self, address: int, length: int) -> bytes:
        return bytes(self.pc.mirror[span_key(self.pid, address, length)])


@dataclass
class RemoteMapping:
    pc: PcLink
    name: str

    def read(self, offset: int, length: int) -> bytes:
        if len(data := self.pc.mirror[self.name][offset : offset + length]) != length:
            raise RigError(f"{self.name} is too short for {length} bytes at {offset}")
        return bytes(data)

    def write(self, offset: int, data: bytes) -> None:
        self.pc.ask("write_mapping", self.name, offset, data)


@dataclass
class RemoteWindow:
    pc: PcLink
    pid: int

    async def picture(self) -> Pixels:
        pixels: Pixels = await self.pc.call("picture", self.pid)
        return pixels

    async def film(
        self, path: Path, seconds: float, fps: int, on_first_frame: Callable[[], None]
    ) -> Recorded:
        file = RemoteFile(self.pc, path)
        filming = asyncio.create_task(self.pc.call("film", self.pid, file.place, seconds, fps))
        try:
            while not (filming.done() or file.place.folder in self.pc.mirror.current):
                await asyncio.sleep(POLL_SECONDS)
            if not filming.done():
                on_first_frame()
            recorded: Recorded = await filming
        finally:
            filming.cancel()
        await asyncio.to_thread(file.fetch)
        return replace(recorded, start=recorded.start - self.pc.clock.offset)
