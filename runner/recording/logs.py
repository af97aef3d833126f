"""Copy each log into the run folder as it grows, and mark its length on the run's clock.

A line's text and its newline are two writes, so a reader can meet a line in mid-write. Such a line
is copied, but no mark covers it until it ends, is 2 s old, or the run is over.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from judge.evidence.files import log_on_disk
from judge.evidence.journal_format import LogFollowed, LogGrew
from judge.evidence.log import Log, LogFile, Position
from runner.control.waiting import pause
from runner.recording.journal import Journal
from runner.rig.interface import Rig, Stream

UNFINISHED_SECONDS = 2


@dataclass
class _Followed:
    source: Stream
    copy: BinaryIO
    copied: Position = field(default_factory=Position)
    marked: Position = field(default_factory=Position)
    held_until: float = 0  # when an unfinished last line starts to count


class Logs:
    def __init__(self, journal: Journal) -> None:
        self.files: dict[str, LogFile] = {}
        self._journal = journal
        self._followed: dict[str, _Followed] = {}
        self._growth = asyncio.Event()

    def follow(self, source: Stream, copy: Path) -> None:
        self._followed[copy.name] = _Followed(source, copy.open("wb"))
        self.files[copy.name] = log_on_disk(copy, copy.name)
        self._journal.write(LogFollowed(copy.name))
        self.catch_up()

    def catch_up(self, *, is_last: bool = False) -> None:
        for name, log in self._followed.items():
            while data := log.source.read():
                self._journal.append(log.copy, data)
                lines, tail = data.count(b"\n"), len(data) - data.rfind(b"\n") - 1
                earlier = log.copied
                log.copied = Position(earlier.lines + lines, tail if lines else earlier.tail + tail)
                if lines or not earlier.tail:
                    log.held_until = self._journal.now() + UNFINISHED_SECONDS
            is_held = not is_last and self._journal.now() < log.held_until
            if (end := Position(log.copied.lines) if is_held else log.copied) > log.marked:
                log.marked = end
                self._journal.write_for_step(None, LogGrew(name, end.lines, end.tail))
                self._growth.set()
                self._growth = asyncio.Event()

    def end_of(self, name: str) -> Position:
        return self._followed[name].marked if name in self._followed else Position()

    async def settled_end(self, name: str) -> Position:
        """An end that covers all that has been written by now."""
        self.catch_up()
        if log := self._followed.get(name):
            written = log.copied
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
        while True:
            await rig.wait_for_output()
            self.catch_up()

    def close(self) -> None:
        for log in self._followed.values():
            with suppress(OSError):
                log.copy.close()
