"""A log that is searched by text and addressed by line, and may still be growing.

It is kept as an index of blocks, never whole. A question skips each block whose outline rules
the text out, and a block is searched once for each text.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from threading import Lock
from typing import NamedTuple, Self

from judge.evidence.outline import Outline, clue_to, outline_of
from scenarios.game.log_marks import EXCEPTION

BLOCK_BYTES = 256 * 1024
MAX_LINE_BYTES = 16 * 2**20

RENAMED: dict[str, str] = {}  # the new start of each line that a user says the mod has renamed

ReadBytes = Callable[[int, int], bytes]  # offset and length; short at the end of the log


class Position(NamedTuple):
    """How far a log had got: its finished lines, and the bytes of an unfinished one."""

    lines: int = 0
    tail: int = 0


@dataclass(frozen=True)
class Line:
    log: str
    number: int  # from 1
    text: str


class _Block(NamedTuple):
    lines_before: int
    last_line: int
    start: int
    end: int
    outline: Outline

    @property
    def has_room(self) -> bool:
        return self.end - self.start < BLOCK_BYTES // 2


class _Hits(NamedTuple):
    """The lines of a block that hold some text, and where in the block each starts."""

    block: _Block
    numbers: array[int]
    starts: array[int]


def decode(data: bytes) -> str:
    return data.decode("utf-8", "replace").removeprefix("\ufeff").replace("\r\n", "\n")


class LogFile:
    def __init__(self, name: str, read: ReadBytes) -> None:
        self.name, self.read = name, read
        self._lines = self._indexed = 0
        self.overlong_line: int | None = None  # its number; nothing from there on is read
        self.edited = False  # it differs from what the run recorded; set when a run is loaded
        self._blocks: list[_Block] = []
        self._candidates: dict[bytes, tuple[int, list[_Block]]] = {}
        self._hits: dict[tuple[bytes, int], _Hits] = {}
        self._last_read: tuple[_Block | None, bytes] = None, b""
        self._lock = Lock()  # the runner evaluates expressions off its event loop

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        return cls(name, lambda offset, length: data[offset : offset + length])

    def end(self) -> Position:
        """Take in whatever has been added, and say how far the log now goes."""
        wanted = BLOCK_BYTES
        with self._lock:
            while not self.overlong_line:
                data = self.read(self._indexed, wanted)
                if length := data.rfind(b"\n") + 1:
                    self._index(data[:length])
                if len(data) < wanted:
                    return Position(self._lines, len(data) - length)
                if not length and wanted >= MAX_LINE_BYTES:
                    self.overlong_line = self._lines + 1
                wanted = BLOCK_BYTES if length else 2 * wanted
            return Position(self._lines)

    def _index(self, data: bytes) -> None:
        end = self._indexed + len(data)
        if self._blocks and self._blocks[-1].has_room:
            lines = data.count(b"\n")
            block = self._blocks.pop()._replace(last_line=self._lines + lines, end=end)
            # A block that grows line by line is outlined once, when it is full.
            outline = Outline() if block.has_room else outline_of(self.data_of(block))[0]
            self._blocks.append(block._replace(outline=outline))
        else:
            outline, lines = outline_of(data)
            block = _Block(self._lines, self._lines + lines, self._indexed, end, outline)
            self._blocks.append(block)
            # Every verdict looks for it, and with no tag it would have the log read twice.
            self._search(EXCEPTION.encode(), block, data)
        self._lines += lines
        self._indexed = end

    def as_logged(self, text: str) -> str:
        """The text to search for, if this log has a renamed line by its new name."""
        for old, new in RENAMED.items():
            needle = new.encode()
            if old in text and any(self.hits(needle, b).numbers for b in self.blocks_for(needle)):
                return text.replace(old, new)
        return text

    def data_of(self, block: _Block) -> bytes:
        """A search and the reading of its lines follow each other, so the last block is kept."""
        kept, data = self._last_read
        if kept is not block:
            data = self.read(block.start, block.end - block.start)
            self._last_read = block, data
        return data

    def reaches(self, position: Position) -> bool:
        if position.lines > self._lines and position.lines > self.end().lines:
            return False
        return not position.tail or len(self.tail(position)) == position.tail

    def tail(self, position: Position) -> bytes:
        return self.read(self.offset_after(position.lines), position.tail) if position.tail else b""

    def offset_after(self, lines: int) -> int:
        with self._lock:
            if lines >= self._lines:
                return self._indexed
            block = self._blocks[
                bisect_right(self._blocks, lines, key=lambda b: b.lines_before) - 1
            ]
        data = self.data_of(block)
        return block.end - len(data.split(b"\n", lines - block.lines_before)[-1])

    def blocks_for(self, needle: bytes) -> list[_Block]:
        """The blocks that may hold `needle`."""
        clue = clue_to(needle)
        with self._lock:
            settled, known = self._candidates.get(needle, (0, []))
            found = known + [b for b in self._blocks[settled:-1] if b.outline.may_hold(clue)]
            # The last block may still grow, so it is looked at each time.
            self._candidates[needle] = max(len(self._blocks) - 1, 0), found
            return found + [b for b in self._blocks[-1:] if b.outline.may_hold(clue)]

    def hits(self, needle: bytes, block: _Block) -> _Hits:
        hits = self._hits.get((needle, block.start))
        if hits and hits.block is block:
            return hits
        return self._search(needle, block, self.data_of(block))

    def _search(self, needle: bytes, block: _Block, data: bytes) -> _Hits:
        hits = _Hits(block, array("q"), array("q"))
        number, end = block.lines_before, 0
        # One byte is sought ten times faster, and a capital is often missing from a whole block.
        could_hold = all(byte in data for byte in needle if chr(byte).isupper())
        while could_hold and (hit := data.find(needle, end)) >= 0:
            counted, end = end, data.find(b"\n", hit) + 1 or len(data)
            number += data.count(b"\n", counted, end)
            hits.numbers.append(number)
            hits.starts.append(data.rfind(b"\n", 0, hit) + 1)
        self._hits[needle, block.start] = hits
        return hits


@dataclass(frozen=True)
class Log:
    """The lines of a log after line `start`, up to `end`."""

    file: LogFile
    end: Position
    start: int = 0

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def is_whole(self) -> bool:
        """False if the file has lost lines that the run saw."""
        return self.file.reaches(self.end)

    @property
    def overlong_line(self) -> int | None:
        """The number of a line past the limit, if the log has got as far as that."""
        if self.end.tail >= MAX_LINE_BYTES:
            return self.end.lines + 1
        self.file.reaches(Position(self.end.lines))
        number = self.file.overlong_line
        return number if number and self.end.lines >= number - 1 else None

    def after(self, line: int) -> Self:
        return replace(self, start=max(self.start, line))

    def until(self, end: Position) -> Self:
        return replace(self, end=min(self.end, end))

    def _blocks_for(self, needle: bytes) -> list[_Block]:
        if not needle or b"\n" in needle or b"\r" in needle:
            return []
        blocks = self.file.blocks_for(needle)
        return [b for b in blocks if self.start < b.last_line and b.lines_before < self.end.lines]

    def _hits(self, text: str, order: int = 1) -> Iterator[_Hits]:
        self.file.reaches(self.end)
        needle = self.file.as_logged(text).encode("utf-8", "replace")
        for block in self._blocks_for(needle)[::order]:
            _, numbers, starts = self.file.hits(needle, block)
            own = slice(bisect_right(numbers, self.start), bisect_right(numbers, self.end.lines))
            if own.start < own.stop:
                yield _Hits(block, numbers[own], starts[own])

    def count(self, text: str) -> int:
        """The lines that hold `text`. An unfinished last line counts."""
        if not text:
            return max(self.end.lines - self.start, 0) + bool(self.end.tail)
        finished = sum(len(hits.numbers) for hits in self._hits(text))
        return finished + (text in decode(self.file.tail(self.end)))

    def last_number(self, text: str) -> int:
        """The number of the last finished line that holds `text`, or 0."""
        return next((hits.numbers[-1] for hits in self._hits(text, order=-1)), 0)

    def find(self, text: str) -> Iterator[Line]:
        """The finished lines that hold `text`."""
        for block, numbers, starts in self._hits(text):
            data = self.file.data_of(block)
            for number, start in zip(numbers, starts, strict=True):
                yield Line(
                    self.name, number, decode(data[start : data.find(b"\n", start)]).rstrip("\r")
                )

    def unfinished_line(self) -> Line | None:
        """The last line, if it has no newline yet. A game that dies may never write one."""
        if not self.end.tail or self.start > self.end.lines:
            return None
        return Line(self.name, self.end.lines + 1, decode(self.file.tail(self.end)).rstrip("\r"))

    def _pieces(self, needle: bytes) -> Iterator[tuple[int, bytes]]:
        """The finished lines of each block that may hold `needle`, and how many precede them."""
        blocks = self._blocks_for(needle)
        first, last = map(self.file.offset_after, (self.start, self.end.lines))
        for block in blocks:
            start = max(block.start, first)
            data = self.file.read(start, max(min(block.end, last) - start, 0))
            yield max(block.lines_before, self.start), data

    def blocks(self) -> Iterator[tuple[int, bytes]]:
        """All finished lines, a block at a time, and how many lines precede each block."""
        self.file.reaches(self.end)
        return self._pieces(b"0")  # text with no tag rules no block out

    def skim(self, text: str) -> Iterator[list[bytes]]:
        """What follows each `text` on its finished line, in batches. Quicker than `find`."""
        self.file.reaches(self.end)
        needle = self.file.as_logged(text).encode()
        for _, data in self._pieces(needle):
            yield [rest[: rest.find(b"\n") + 1 or None] for rest in data.split(needle)[1:]]

    def text(self) -> str:
        self.file.reaches(self.end)
        start = self.file.offset_after(self.start)
        length = self.file.offset_after(self.end.lines) + self.end.tail - start
        return decode(self.file.read(start, max(length, 0)))


class LogWithoutRepeats(Log):
    """Its `find` skips each line that repeats an earlier one in all but its `frame`."""

    def find(self, text: str) -> Iterator[Line]:
        self.file.reaches(self.end)
        needle, seen = self.file.as_logged(text).encode(), set[object]()
        pattern = re.compile(re.escape(needle) + rb"(\S*+)(?: frame=\d++|)(.*)")
        for number, data in self._pieces(needle):
            new, counted = set(pattern.findall(data)) - seen, 0
            seen |= new
            matches = pattern.finditer(data)
            while new:
                if (match := next(matches)).groups() in new:
                    new.remove(match.groups())
                    number, counted = number + data.count(b"\n", counted, match.end()), match.end()
                    yield Line(self.name, number + 1, decode(match[0]).rstrip("\r"))
