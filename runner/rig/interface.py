"""The wire between the runner and a rig.

A rig runs programs, reads memory, opens mappings and reads logs. Everything typed sits above
this, so both rigs exercise the same command building and parsing.
"""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

from runner.recording.digests import hash_saves

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

    from clips.likeness import Pixels
    from clips.screen import Recorded

Tool = Literal["kh2ctl", "avatarctl"]
Service = Literal["relay", "runtime"]
ClipSource = Literal["auto", "game", "screen"]
BootOrder = Literal["auto", "sequential", "overlapped"]


class RigError(Exception):
    """The rig could not do what it was asked. This says nothing about the mod."""


class RigUnavailable(RigError):
    """The rig cannot be used, and nothing was started. The message says how to mend it."""


class Memory(Protocol):
    """A game's address space, read-only."""

    def read(self, address: int, length: int) -> bytes:
        """Read at an absolute address. Raises RigError unless the whole range is readable."""


class SharedMemory(Protocol):
    def read(self, offset: int, length: int) -> bytes: ...

    def write(self, offset: int, data: bytes) -> None: ...


class Stream(Protocol):
    def read(self) -> bytes:
        """What was written since the last call. Never blocks."""


class Console(Stream, Protocol):
    """A running relay or runtime, with its stdout and stderr merged."""

    @property
    def pid(self) -> int: ...

    def exit_code(self) -> int | None:
        """None while it runs."""

    async def stop(self) -> None:
        """End it. Its last output can still be read afterwards."""

    def suspend(self) -> None:
        """Stop every thread of a runtime. Raises RigError if it cannot, as `resume` does."""

    def resume(self) -> None: ...


class GameWindow(Protocol):
    """A game as a screen recorder sees it. Each call raises ClipError if it is out of sight."""

    async def picture(self) -> Pixels: ...

    async def film(
        self, path: Path, seconds: float, fps: int, on_first_frame: Callable[[], None]
    ) -> Recorded: ...


class Rig(ABC):
    """The rig for one run. Whatever it opens stays open until `close`."""

    kind: Literal["live", "simulated"]
    saves: Path
    boots: BootOrder = "auto"

    @property
    def overlaps_boots(self) -> bool:
        return self.boots != "sequential"

    def stop_overlapping_boots(self, pid: int) -> None:
        """That game has booted alone, after it failed to beside another."""
        self.boots = "sequential"

    def new_event_loop(self) -> AbstractEventLoop:
        """The loop to play on. Its `time()` is the rig's clock."""
        import asyncio  # slow to import, and `--eval` needs only this file's errors

        return asyncio.new_event_loop()

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """What is being tested, as JSON data for the run's record."""

    @abstractmethod
    def log_formats(self) -> tuple[str, ...]:
        """The forms of line that the build can log. Empty if it does not show them."""

    @abstractmethod
    async def run(self, tool: Tool, args: Sequence[str], env: Mapping[str, str]) -> str:
        """Run a tool to its end, with `env` added to its environment, and return its stdout.

        Cancelling the call kills the tool, which is how callers enforce a time limit.
        """

    @abstractmethod
    async def start(self, service: Service, args: Sequence[str], env: Mapping[str, str]) -> Console:
        """Start a console program, with `env` added to its environment."""

    @abstractmethod
    def open_memory(self, pid: int) -> Memory | None:
        """Direct reads of that game, or None if reads must go through `kh2ctl peek`."""

    @abstractmethod
    def open_mapping(self, name: str) -> SharedMemory | None:
        """An existing named mapping, or None. Never creates one."""

    @abstractmethod
    def window_of(self, pid: int) -> GameWindow: ...

    @abstractmethod
    def open_log(self, path: str) -> Stream:
        """The log that a `launch` reply names, from its start. It need not exist yet."""

    @abstractmethod
    async def wait_for_output(self) -> None:
        """Return once a log or console may have grown. Returning early is allowed."""

    @abstractmethod
    def tick_ms(self) -> int:
        """The clock that the mod's programs log: milliseconds since the PC started."""

    @abstractmethod
    def is_running(self, pid: int) -> bool:
        """Whether a game that this run launched is still there."""

    @abstractmethod
    def suspend(self, pid: int) -> None:
        """Stop every thread of a game that this run launched."""

    def foreign_games(self) -> list[int]:
        """Games that somebody else started. Cheap enough to ask every few seconds."""
        return []

    def hash_saves(self) -> dict[str, str]:
        return hash_saves(self.saves)

    def copy_from_beside(self, log_path: str, target: Path) -> None:
        """Copy the file of the target's name from a log's folder. Raises OSError if it has none."""
        shutil.copyfile(Path(log_path).parent / target.name, target)

    # The next five have work to do only where the games are on other PCs.

    def record_to(self, record: Callable[[Any], None]) -> None:
        """Where to journal what only the rig knows. Called on the run's loop, before any step."""
        return

    async def bring_memory(self, pid: int, spans: Sequence[tuple[int, int]]) -> None:
        """Get ready for direct reads of exactly these addresses and lengths."""
        return

    def age_of_output(self, stream: Stream) -> float | None:
        """How many seconds ago its latest output was written, if that is not just now."""
        return None

    def our_time(self, pid: int, its_time: float) -> float:
        """A time that this game has given, on the rig's clock."""
        return its_time

    async def finish(self) -> None:
        """Bring the last files and records, once the programs have ended."""
        return

    @abstractmethod
    def close(self) -> None:
        """Release everything, and end any process that the run left behind."""
