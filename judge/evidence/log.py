"""A log that is searched by text and addressed by line, and may still be growing.

A repeated question costs only the new lines, and the log is never held in memory whole. A new
question skips the blocks whose outline, their distinct lines without numbers, lacks its text.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import NamedTuple, Self

BLOCK_BYTES = 256 * 1024
LONGEST_OUTLINE = BLOCK_BYTES // 16
NUMERALS = b"0123456789ABCDEF.-"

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
    start: int
    end: int


@dataclass
class _Search:
    scanned: int = 0
    lines_scanned: int = 0
    numbers: "array[int]" = field(default_factory=lambda: array("q"))
    starts: "array[int]" = field(default_factory=lambda: array("q"))


def decode(data: bytes) -> str:
    return data.decode("utf-8", "replace").removeprefix("\ufeff").replace("\r\n", "\n")


class LogFile:
    def __init__(self, name: str, read: ReadBytes) -> None:
        self.name, self.read = name, read
        self._lines = 0
        self._blocks: list[_Block] = []
        self._outlines: dict[_Block, bytes | None] = {}
        self._searches: dict[bytes, _Search] = {}
        self._lock = Lock()  # the runner evaluates expressions off its event loop

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        return cls(name, lambda offset, length: data[offset : offset + length])

    @property
    def _indexed(self) -> int:
        return self._blocks[-1].end if self._blocks else 0

    def end(self) -> Position:
        """Take in whatever has been added, and say how far the log now goes."""
        with self._lock:
            return self._index()

    def _index(self) -> Position:
        wanted = BLOCK_BYTES
        while True:
            start = self._indexed
            data = self.read(start, wanted)
            if length := data.rfind(b"\n") + 1:
                if self._blocks and start - self._blocks[-1].start < BLOCK_BYTES // 2:
                    self._blocks[-1] = self._blocks[-1]._replace(end=start + length)
                else:
                    self._blocks.append(_Block(self._lines, start, start + length))
                self._lines += data.count(b"\n")
            if len(data) < wanted:
                return Position(self._lines, len(data) - length)
            wanted = BLOCK_BYTES if length else 2 * wanted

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
        data = self.read(block.start, block.end - block.start)
        return block.end - len(data.split(b"\n", lines - block.lines_before)[-1])

    def search(self, needle: bytes) -> _Search:
        """The finished lines that hold `needle`."""
        with self._lock:
            return self._scan(needle)

    def _scan(self, needle: bytes) -> _Search:
        search = self._searches.setdefault(needle, _Search())
        first = bisect_right(self._blocks, search.scanned, key=lambda block: block.end)
        outline = needle.translate(None, NUMERALS)
        for block in self._blocks[first:]:
            if not self._may_hold(block, outline):
                continue
            base = max(block.start, search.scanned)
            data = self.read(base, block.end - base)
            number, counted = max(block.lines_before, search.lines_scanned), 0
            hit = data.find(needle)
            while hit >= 0:
                start, end = data.rfind(b"\n", 0, hit) + 1, data.find(b"\n", hit) + 1
                number, counted = number + data.count(b"\n", counted, end), end
                search.numbers.append(number)
                search.starts.append(base + start)
                hit = data.find(needle, end or len(data))
        search.scanned, search.lines_scanned = self._indexed, self._lines
        return search

    def _may_hold(self, block: _Block, outline: bytes) -> bool:
        if block is self._blocks[-1]:  # it may still grow
            return True
        if block not in self._outlines:
            data = self.read(block.start, block.end - block.start)
            shapes = b"\n".join(set(data.translate(None, NUMERALS).split(b"\n")))
            self._outlines[block] = shapes if len(shapes) <= LONGEST_OUTLINE else None
        known = self._outlines[block]
        return known is None or outline in known

    def lines_at(self, starts: "array[int]") -> Iterator[str]:
        data, base = b"", 0
        for start in starts:
            if start >= base + len(data):
                block = self._blocks[bisect_right(self._blocks, start, key=lambda b: b.end)]
                data, base = self.read(start, block.end - start), start
            yield decode(data[start - base : data.find(b"\n", start - base)]).rstrip("\r")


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

    def after(self, line: int) -> Self:
        return replace(self, start=max(self.start, line))

    def until(self, end: Position) -> Self:
        return replace(self, end=min(self.end, end))

    def _hits(self, text: str) -> tuple[_Search, slice]:
        self.file.reaches(self.end)
        if "\n" in text or "\r" in text:
            return _Search(), slice(0, 0)
        search = self.file.search(text.encode("utf-8", "replace"))
        first = bisect_left(search.numbers, self.start + 1)
        return search, slice(first, max(first, bisect_right(search.numbers, self.end.lines)))

    def count(self, text: str) -> int:
        """The lines that hold `text`. An unfinished last line counts."""
        if not text:
            return max(self.end.lines - self.start, 0) + bool(self.end.tail)
        hits = self._hits(text)[1]
        return int(hits.stop - hits.start) + (text in decode(self.file.tail(self.end)))

    def last_number(self, text: str) -> int:
        """The number of the last finished line that holds `text`, or 0."""
        search, hits = self._hits(text)
        return search.numbers[hits.stop - 1] if hits.stop > hits.start else 0

    def find(self, text: str) -> Iterator[Line]:
        """The finished lines that hold `text`, which must not be empty."""
        search, hits = self._hits(text)
        texts = self.file.lines_at(search.starts[hits])
        for number, line in zip(search.numbers[hits], texts, strict=True):
            yield Line(self.name, number, line)

    def text(self) -> str:
        self.file.reaches(self.end)
        start = self.file.offset_after(self.start)
        length = self.file.offset_after(self.end.lines) + self.end.tail - start
        return decode(self.file.read(start, max(length, 0)))
