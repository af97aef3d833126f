"""A worker's live rig, as the calls that a caller on another PC can make."""

import asyncio
import shutil
import socket
import uuid
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from clips.screen import Recorded
from judge.evidence.files import FolderFiles
from runner.cluster.seats.news import NewsDesk, span_key
from runner.cluster.transfer import local_path, read_chunk
from runner.control.memory import steady_read
from runner.doctor.checklist import KeptChecklist, Row
from runner.doctor.checks_without_a_game import check_files, check_games
from runner.play.stage import inherited_switches
from runner.recording.digests import ProtectedPaths
from runner.rig.config import RigConfig
from runner.rig.interface import Console, RigError, RigUnavailable, Service, Tool
from runner.rig.live import preflight
from runner.rig.live.children import Children
from runner.rig.live.rig import LAUNCHED_PID, LiveRig
from runner.rig.needs import Needs

if TYPE_CHECKING:
    from clips.likeness import Pixels

WATCH_SECONDS = 5  # how long memory that was asked for is kept up to date
LONGEST_WATCHED_SPAN = 1024
PICTURE_STRIDE = 4  # a picture is only compared as a thumbnail
PROBE_SECONDS = 2


class RunFacts(NamedTuple):
    build: dict[str, Any]
    log_formats: tuple[str, ...]
    reads_directly: bool


class ServedRig:
    """Each public coroutine is a call. Files are made in `folder`, for the caller to fetch."""

    def __init__(self, config: RigConfig, served: Path, desk: NewsDesk) -> None:
        self._config, self._desk = config, desk
        self._folder = served / uuid.uuid4().hex
        self._children = Children(config.state, joining=True)
        self._protected = ProtectedPaths(config.protected)
        self._consoles: dict[int, Console] = {}
        self.rig = LiveRig(config, self._children)

    async def begin_run(
        self, programs: frozenset[str], ports: tuple[int, ...], clip_seconds: float
    ) -> RunFacts:
        needs = Needs(
            programs=programs,
            relay_ports=ports,
            clip_seconds_at_once=clip_seconds,
            out=self._folder,
        )
        problems = await asyncio.to_thread(preflight.problems, self.rig, needs)
        # The run's record would not show them.
        problems += [f"its worker has {name} set. Unset it" for name in inherited_switches()]
        if problems:
            raise RigUnavailable("\n".join(problems))
        build = await asyncio.to_thread(self.rig.describe)
        return RunFacts(build, self.rig.log_formats(), self._config.reads == "direct")

    async def end_run(self) -> None:
        self._desk.clear()
        ended, self.rig = self.rig, LiveRig(self._config, self._children)
        ended.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    async def on_rig(self, method: str, *args: object) -> Any:
        """One of the rig's plain methods."""
        return await asyncio.to_thread(getattr(self.rig, method), *args)

    async def hash_protected(self, thorough: bool | None) -> dict[str, str]:
        """With None, the latest hashes."""
        if thorough is None:
            return await asyncio.to_thread(self._protected.baseline)
        return await asyncio.to_thread(self._protected.hash, thorough=thorough)

    async def run(self, tool: Tool, args: Sequence[str | Place], env: Mapping[str, str]) -> str:
        reply = await self.rig.run(tool, self._words(args), env)
        for pid in map(int, LAUNCHED_PID.findall(reply) if args[0] == "launch" else ()):
            self._desk.watch(f"running {pid}", partial(self.rig.is_running, pid))
        return reply

    async def start(
        self, key: str, service: Service, args: Sequence[str | Place], env: Mapping[str, str]
    ) -> int:
        console = await self.rig.start(service, self._words(args), env)
        self._desk.streams[key] = self._consoles[console.pid] = console
        self._desk.watch(key, console.exit_code)
        return console.pid

    async def stop(self, pid: int) -> None:
        await self._consoles[pid].stop()

    async def tell_console(self, pid: int, method: str) -> None:
        getattr(self._consoles[pid], method)()

    async def follow_log(self, key: str, path: str) -> None:
        self._desk.streams[key] = self.rig.open_log(path)

    async def watch_memory(self, pid: int, spans: Sequence[tuple[int, int]]) -> None:
        if (memory := self.rig.open_memory(pid)) is None:
            raise RigError("this rig's memory is read through kh2ctl")
        for span in spans:
            seconds = WATCH_SECONDS if span[1] <= LONGEST_WATCHED_SPAN else 0
            self._desk.watch(span_key(pid, *span), partial(steady_read, memory, *span), seconds)

    async def watch_mapping(self, name: str) -> None:
        def contents() -> bytes | None:
            mapping = self.rig.open_mapping(name)
            return None if mapping is None else mapping.read(0, mapping.size)

        self._desk.watch(name, contents)

    async def write_mapping(self, name: str, offset: int, data: bytes) -> None:
        if (mapping := self.rig.open_mapping(name)) is None:
            raise RigError(f"there is no mapping {name}")
        mapping.write(offset, data)

    async def picture(self, pid: int) -> Pixels:
        return (await self.rig.window_of(pid).picture())[::PICTURE_STRIDE, ::PICTURE_STRIDE]

    async def film(self, pid: int, place: Place, seconds: float, fps: int) -> Recorded:
        """The value named as its folder appears with the first frame."""
        began = partial(self._desk.watch, place.folder, lambda: True)
        return await self.rig.window_of(pid).film(self._path(place), seconds, fps, began)

    async def keep_file(self, source: str, name: str, place: Place) -> None:
        """Copy the file of that name which lies beside `source`."""
        beside = (self._config.checkout / source).with_name(name)
        await asyncio.to_thread(shutil.copyfile, beside, self._path(place))

    async def files_in(self, folder: str) -> list[str]:
        return FolderFiles(local_path(self._folder, folder)).names()

    async def read(self, folder: str, name: str, offset: int) -> bytes:
        return await asyncio.to_thread(read_chunk, local_path(self._folder, folder), name, offset)

    async def checkup(self) -> list[Row]:
        checklist = KeptChecklist()
        await asyncio.to_thread(check_files, checklist, self._config)
        await asyncio.to_thread(check_games, checklist, self.rig)
        return checklist.rows

    async def echo_udp(self, address: tuple[str, int]) -> None:
        """Stand where the relay would, and send back the first datagram."""
        with closing(_udp_socket(address)) as probe, suppress(TimeoutError):
            probe.bind(address)
            probe.sendto(*await asyncio.to_thread(probe.recvfrom, 64))

    async def reaches_udp(self, address: tuple[str, int]) -> bool:
        with closing(_udp_socket(address)) as probe, suppress(OSError):
            probe.connect(address)
            probe.send(word := uuid.uuid4().bytes)
            return await asyncio.to_thread(probe.recv, 64) == word
        return False

    def _words(self, args: Sequence[str | Place]) -> list[str]:
        return [str(self._path(arg)) if isinstance(arg, Place) else arg for arg in args]

    def _path(self, place: Place) -> Path:
        path = local_path(self._folder, "/".join(place))
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    async def close(self) -> None:
        await self.end_run()
        self._children.family.close()


class Place(NamedTuple):
    """Stands for a path on the worker, where the caller would have named one of its own."""

    folder: str
    name: str


def _udp_socket(address: tuple[str, int]) -> socket.socket:
    family = socket.AF_INET6 if ":" in address[0] else socket.AF_INET
    probe = socket.socket(family, socket.SOCK_DGRAM)
    probe.settimeout(PROBE_SECONDS)
    return probe
