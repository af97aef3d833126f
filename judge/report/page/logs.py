"""The logs as the page holds them: whole, or their two ends and the lines that are cited."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from judge.evidence.log import Line, Log, LogFile, Position
from judge.evidence.model import Evidence, seat_name

MOST_LINES = 150_000  # of each log
MOST_BYTES = 32 * 2**20
CONTEXT_LINES = 20  # either side of a cited line
CONTEXT_BYTES = 64 * 1024
MOST_CONTEXTS = 200
LONGEST_CITED_LINE = 4000

Piece = tuple[int, str]  # the number of its first line, and its text


def embedded_logs(evidence: Evidence, cited: Sequence[Line]) -> list[dict[str, Any]]:
    seats = {seat.log: number for number, seat in enumerate(evidence.seats)}
    logs = []
    for name in sorted(evidence.logs, key=lambda name: seats.get(name, len(seats))):
        file, seat = evidence.logs[name], seats.get(name)
        end = file.end()
        logs.append(
            {
                "name": name,
                "label": _program(name) if seat is None else seat_name(seat),
                "seat": seat,
                "lines": Log(file, end).count(""),
                "marks": evidence.marks.get(name, ()),
                "pieces": sorted(_pieces(file, end, [line for line in cited if line.log == name])),
            }
        )
    return logs


def _program(log: str) -> str:
    runtime = re.match(r"runtime_(\d)", log)
    name = f"{seat_name(int(runtime[1]))} runtime{log[runtime.end() :]}" if runtime else log
    return name.removesuffix(".log")


def _pieces(file: LogFile, end: Position, cited: Sequence[Line]) -> Iterator[Piece]:
    """The stretches of a log to embed, which may overlap."""
    if end.lines <= MOST_LINES and _size(file, 0, end) <= MOST_BYTES:
        yield 1, Log(file, end).text()
        return
    head = tail = min(MOST_LINES // 2, end.lines)
    while _size(file, 0, Position(head)) > MOST_BYTES // 2:
        head //= 2
    yield 1, Log(file, Position(head)).text()
    end = end._replace(tail=min(end.tail, LONGEST_CITED_LINE))
    while _size(file, end.lines - tail, end) > MOST_BYTES // 2:
        tail //= 2
    yield end.lines - tail + 1, Log(file, end, end.lines - tail).text()
    elided = [line for line in cited if head < line.number <= end.lines - tail]
    for place, line in enumerate(elided):
        after = max(line.number - CONTEXT_LINES - 1, 0)
        upto = Position(min(line.number + CONTEXT_LINES, end.lines))
        if place < MOST_CONTEXTS and _size(file, after, upto) <= CONTEXT_BYTES:
            yield after + 1, Log(file, upto, after).text()
        else:
            yield line.number, line.text[:LONGEST_CITED_LINE]


def _size(file: LogFile, after: int, end: Position) -> int:
    return file.offset_after(end.lines) + end.tail - file.offset_after(after)
