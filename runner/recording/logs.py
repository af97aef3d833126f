"""Copy each log into the run folder as it grows, and mark its length on the run's clock.

A line's text and its newline are two writes, so a reader can meet a line in mid-write. Such a line
is copied, but no mark covers it until it ends, is 2 s old, or the run is over.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple

from msgspec import UNSET

from judge.evidence.checksum import checksum
from judge.evidence.files import log_on_disk
from judge.evidence.journal_format import LogDeleted, LogFollowed, LogGrew
from judge.evidence.log import Log, LogFile, Position
from runner.control.waiting import pause
from runner.recording.journal import Journal
from runner.rig.interface import Rig, RigError, Stream

UNFINISHED_SECONDS = 2


class _Mark(NamedTuple):
    end: Position = Position()
    crc: int = 0


@dataclass
class _Followed:
    source: Stream
    path: Path
    copy: BinaryIO
    copied: _Mark = field(default_factory=_Mark)
    finished: _Mark = field(default_factory=_Mark)  # the same, less an unfinished last line
    marked: Position = field(default_factory=Position)
    held_until: float = 0  # when an unfinished last line starts to count

    def count(self, data: bytes, now: float) -> None:
        lines, newline, tail = data.rpartition(b"\n")
        if newline or not self.copied.end.tail:
            self.held_until = now + UNFINISHED_SECONDS
        if newline:
            end = Position(self.copied.end.lines + data.count(b"\n"))
            self.copied = self.finished = _Mark(end, checksum(lines + newline, self.copied.crc))
        end, crc = self.copied
        self.copied = _Mark(Position(end.lines, end.tail + len(tail)), checksum(tail, crc))


class Logs:
    def __init__(
        self, journal: Journal, age_of: Callable[[Stream], float | None] = lambda _: None
    ) -> None:
        self._age_of = age_of
        self.files: dict[str, LogFile] = {}
        self._journal = journal
        self._followed: dict[str, _Followed] = {}
        self._deleted: dict[str, LogDeleted] = {}
        self._growth = asyncio.Event()

    def follow(self, source: Stream, copy: Path) -> None:
        self._followed[copy.name] = _Followed(source, copy, copy.open("wb"))
        self.files[copy.name] = log_on_disk(copy, copy.name)
        self._journal.write(LogFollowed(copy.name))
        self.catch_up()

    def catch_up(self, *, is_last: bool = False) -> None:
        for name, log in self._followed.items():
            while data := self._read(name, log.source):
                self._journal.append(log.copy, data)
                log.count(data, self._journal.now())
            if is_last and not log.path.exists():
                self._record_deletion(name)
            is_held = not is_last and self._journal.now() < log.held_until
            end, crc = log.finished if is_held else log.copied
            if end > log.marked:
                log.marked = end
                age = self._age_of(log.source)
                written = UNSET if age is None else round(self._journal.now() - age, 4)
                self._journal.write_for_step(None, LogGrew(name, end.lines, end.tail, crc, written))
                self._growth.set()
                self._growth = asyncio.Event()

    def _read(self, name: str, source: Stream) -> bytes:
        try:
            return source.read()
        except FileNotFoundError:
            self._record_deletion(name)
            return b""

    def _record_deletion(self, name: str) -> None:
        if name not in self._deleted:
            self._deleted[name] = LogDeleted(name)
            self._journal.write_for_step(None, self._deleted[name])

    def end_of(self, name: str) -> Position:
        return self._followed[name].marked if name in self._followed else Position()

    async def settled_end(self, name: str) -> Position:
        """The log's end, after waiting for any line that is in mid-write."""
        self.catch_up()
        if log := self._followed.get(name):
            written = log.copied.end
            while log.marked < written:
                await pause(self._growth, UNFINISHED_SECONDS / 10)
                self.catch_up()
        return self.end_of(name)

    def current(self, name: str) -> Log:
        self.catch_up()
        return Log(self.files[name], self.end_of(name))

    def next_growth(self) -> asyncio.Event:
        """Take this before looking at the logs, and wait on it after, to miss nothing."""
        return self._growth

    async def keep_following(self, rig: Rig) -> None:
        """Raises RigError once a log is deleted: every later wait for a line would time out."""
        while not self._deleted:
            await rig.wait_for_output()
            self.catch_up()
        raise RigError(next(iter(self._deleted.values())).message)

    def close(self) -> None:
        for log in self._followed.values():
            with suppress(OSError):
                log.copy.close()
