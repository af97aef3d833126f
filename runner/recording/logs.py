"""Copy each log into the run folder as it grows, and mark its length on the run's clock."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from judge.evidence.files import log_on_disk
from judge.evidence.log import Log, LogFile, Position
from runner.recording.journal import Journal
from runner.rig.interface import Rig, Stream

LINE_SECONDS = 0.05


@dataclass
class _Followed:
    source: Stream
    copy: BinaryIO
    end: Position


class Logs:
    def __init__(self, journal: Journal) -> None:
        self.files: dict[str, LogFile] = {}
        self._journal = journal
        self._followed: dict[str, _Followed] = {}
        self._unfinished: dict[str, Position] = {}
        self._growth = asyncio.Event()

    def follow(self, source: Stream, copy: Path) -> None:
        self._followed[copy.name] = _Followed(source, copy.open("wb"), Position())
        self.files[copy.name] = log_on_disk(copy, copy.name)
        self._journal.write("log", log=copy.name)
        self.catch_up()

    def catch_up(self) -> None:
        for name, log in self._followed.items():
            while data := log.source.read():
                self._journal.append(log.copy, data)
                lines, tail = data.count(b"\n"), len(data) - data.rfind(b"\n") - 1
                log.end = Position(log.end.lines + lines, tail if lines else log.end.tail + tail)
                self._journal.write("mark", step=None, log=name, **log.end._asdict())
                self._growth.set()
                self._growth = asyncio.Event()

    def end_of(self, name: str) -> Position:
        return self._followed[name].end if name in self._followed else Position()

    async def settled_end(self, name: str) -> Position:
        """A line's text and its newline are two writes, so one in mid-write is given a moment."""
        self.catch_up()
        if (end := self.end_of(name)).tail and self._unfinished.get(name) != end:
            self._unfinished[name] = end
            await asyncio.sleep(LINE_SECONDS)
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
