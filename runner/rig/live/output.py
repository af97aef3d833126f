"""Follow what programs write: log files and consoles."""

import asyncio
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import Queue
from subprocess import PIPE, STDOUT, Popen
from typing import Any

import pexpect
import psutil
from pexpect.popen_spawn import PopenSpawn
from pexpect.spawnbase import SpawnBase

from runner.rig.interface import RigError
from runner.rig.live import processes
from runner.rig.live.system import system

POLL_SECONDS = 0.004
LONGEST_WAIT_SECONDS = 0.25
STOP_SECONDS = 5
LAST_WORDS_SECONDS = 0.25
TAIL_BYTES = 256


class FollowedLog:
    """A file that may not exist yet, and is read again from its start if it is rewritten.

    Reading raises FileNotFoundError if the file is deleted once it has had content.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._position = 0
        self._tail = b""

    def size(self) -> int:
        try:
            return self._path.stat().st_size
        except OSError:
            return 0

    def read(self) -> bytes:
        if self.size() == self._position:
            return b""
        try:
            with self._path.open("rb") as file:
                file.seek(self._position - len(self._tail))
                if file.read(len(self._tail)) != self._tail:
                    self._position, self._tail = file.seek(0), b""
                data = file.read()
        except FileNotFoundError:  # it has been read before, or its size would have matched
            raise
        except OSError:
            return b""
        self._position += len(data)
        self._tail = (self._tail + data[-TAIL_BYTES:])[-TAIL_BYTES:]
        return data


class _WindowlessSpawn(PopenSpawn):  # type: ignore[type-arg]
    """PopenSpawn with our own options for the child: its constructor takes no creation flags."""

    def __init__(self, command: Sequence[str], cwd: Path, env: Mapping[str, str]) -> None:
        SpawnBase.__init__(self)
        pipes: dict[str, Any] = {"stdin": PIPE, "stdout": PIPE, "stderr": STDOUT}
        self.proc = Popen(command, bufsize=0, cwd=cwd, env=env, **pipes, **system.tool_options())
        self.closed, self._buf, self._read_queue = False, b"", Queue[bytes | None]()
        threading.Thread(target=self._read_incoming, daemon=True).start()  # type: ignore[attr-defined]


class LiveConsole:
    """A running relay or runtime."""

    def __init__(self, command: Sequence[str], cwd: Path, env: Mapping[str, str]) -> None:
        self._child = _WindowlessSpawn(command, cwd, env)
        self.pid = self._child.proc.pid
        self.process = processes.find(self.pid)
        self._unread = bytearray()
        self._size = 0
        self._collecting = threading.Lock()
        self._exit_code: int | None = None

    def size(self) -> int:
        """How much it has written in all."""
        with self._collecting, suppress(pexpect.EOF):
            while data := self._child.read_nonblocking(1 << 16, timeout=1):  # type: ignore[no-untyped-call]
                self._unread += data
                self._size += len(data)
        return self._size

    def read(self) -> bytes:
        self.size()
        with self._collecting:
            data, self._unread = self._unread, bytearray()
        return bytes(data)

    def exit_code(self) -> int | None:
        if self._exit_code is None and (code := self._child.proc.poll()) is not None:
            self._collect_last_words()
            self._exit_code = code
        return self._exit_code

    def _collect_last_words(self) -> None:
        """pexpect reads in a thread, which may be behind when the exit is seen."""
        deadline = time.monotonic() + LAST_WORDS_SECONDS
        while not self._child.flag_eof and time.monotonic() < deadline:
            time.sleep(0.001)
            self.size()

    def suspend(self) -> None:
        self._on_each_process(psutil.Process.suspend)

    def resume(self) -> None:
        self._on_each_process(psutil.Process.resume)

    def _on_each_process(self, act: Callable[[psutil.Process], None]) -> None:
        """The program may run under a launcher."""
        try:
            for process in processes.with_descendants(self.process):
                act(process)
        except psutil.Error as error:
            raise RigError(f"cannot {act.__name__} process {self.pid}: {error}") from error

    async def stop(self) -> None:
        tree = processes.with_descendants(self.process)
        for process in tree:
            with suppress(psutil.Error):
                process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        try:
            while any(map(processes.is_alive, tree)) and time.monotonic() < deadline:
                await asyncio.sleep(0.01)
        finally:
            processes.kill_and_wait(tree)
        self.exit_code()

    def close(self) -> None:
        """Call once the process has ended."""
        self.exit_code()
        self._child.sendeof()
        # Closing a pipe under a blocked read would block too.
        if self._child.flag_eof and self._child.proc.stdout:
            self._child.proc.stdout.close()


class OutputWatch:
    """Wakes waiters when a source grows. It polls in a thread, whose sleep is exact on Windows."""

    def __init__(self) -> None:
        self.sources: list[FollowedLog | LiveConsole] = []
        self._sizes: list[int] = []
        self._thread = ThreadPoolExecutor(1, "output-watch")
        self._growth: asyncio.Future[None] | None = None
        self._closed = False

    async def wait(self) -> None:
        if self._growth is None or self._growth.done():
            self._growth = asyncio.wrap_future(self._thread.submit(self._poll))
        await asyncio.shield(self._growth)

    def _poll(self) -> None:
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        before = self._sizes
        while self._sizes == before and not self._closed and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
            self._sizes = [source.size() for source in self.sources]

    def close(self) -> None:
        self._closed = True
        self._thread.shutdown()
