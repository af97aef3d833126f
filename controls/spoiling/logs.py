"""Change a log's lines, and keep every recorded position in it on the line that it meant."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Protocol
from weakref import WeakKeyDictionary

from controls.spoiling.not_applicable import need
from judge.evidence.log import Line, Log, LogFile, Position, decode
from judge.evidence.model import Evidence
from judge.evidence.records import Instant, StepRecord
from judge.functions.sources import LOG_END

Move = Callable[[Position, int | None], Position]  # a position, and the step that recorded it

_ROWS: WeakKeyDictionary[LogFile, list[bytes]] = WeakKeyDictionary()


class Logged(Protocol):
    @property
    def line(self) -> Line: ...


def rows_of(file: LogFile) -> list[bytes]:
    """Item n is line n, less its LF. The last item is the unfinished line, or empty."""
    if file not in _ROWS:
        end = file.end()
        _ROWS[file] = [b"", *file.read(0, file.offset_after(end.lines) + end.tail).split(b"\n")]
    return _ROWS[file]


def line_at(log: Log, number: int) -> Line:
    return Line(log.name, number, decode(rows_of(log.file)[number]).rstrip("\r"))


def with_rows(
    evidence: Evidence, name: str, rows: Sequence[bytes], move: Move, unmoved: int = 0
) -> Evidence:
    """Replace a log's rows, and `move` each recorded position in it.

    Positions before line `unmoved` are left alone, which saves time on a long run.
    """

    def instant(at: Instant, step: int | None) -> Instant:
        if name not in at.logs:
            return at
        return Instant(at.t, {**at.logs, name: move(at.logs[name], step)})

    def record(old: StepRecord, step: int) -> StepRecord:
        if old.end and old.end.logs.get(name, (0,))[0] < unmoved:
            return old
        reads = {
            field: {
                read: move(Position(*value), step)
                if (read.what, read.detail) == (LOG_END, name)
                else value
                for read, value in made.items()
            }
            for field, made in old.reads.items()
        }
        end = old.end and instant(old.end, step)
        return replace(old, start=instant(old.start, step - 1), end=end, reads=reads)

    marks = list(evidence.marks.get(name, ()))
    first = bisect_left(marks, (unmoved,))
    marks[first:] = [(move(Position(lines), None).lines, t) for lines, t in marks[first:]]
    return replace(
        evidence,
        logs={**evidence.logs, name: LogFile.of(name, b"\n".join(rows))},
        marks={**evidence.marks, name: marks} if marks else evidence.marks,
        steps={step: record(old, step) for step, old in evidence.steps.items()},
        now=instant(evidence.now, None),
    )


def spliced(
    evidence: Evidence, name: str, edits: Mapping[int, Sequence[str]], since_step: int = 0
) -> Evidence:
    """Replace each numbered line with its texts.

    Steps before `since_step` do not see text that is added after the last line that they saw.
    """
    rows, numbers = rows_of(evidence.logs[name])[:], sorted(need(edits))
    for number in reversed(numbers):
        rows[number : number + 1] = [f"{text}\r".encode() for text in edits[number]]
    shifts = [0, *accumulate(len(edits[number]) - 1 for number in numbers)]

    def move(position: Position, step: int | None) -> Position:
        lines = position.lines
        too_early = step is not None and step < since_step and edits.get(lines)
        moved = lines + shifts[bisect_right(numbers, lines - 1 if too_early else lines)]
        return Position(moved, 0 if too_early or edits.get(lines + 1) == [] else position.tail)

    return with_rows(evidence, name, rows[1:], move, unmoved=numbers[0] - 1)


def edited(
    evidence: Evidence, records: Iterable[Logged | Line], edit: Callable[[str], Sequence[str]]
) -> Evidence:
    """Replace each of these lines, which must be in one log, with what `edit` makes of it."""
    lines = need([record if isinstance(record, Line) else record.line for record in records])
    return spliced(evidence, lines[0].log, {line.number: edit(line.text) for line in lines})


def without(evidence: Evidence, records: Iterable[Logged | Line]) -> Evidence:
    return edited(evidence, records, lambda text: [])


def doubled(evidence: Evidence, record: Logged) -> Evidence:
    return edited(evidence, [record], lambda text: [text, text])


def reworded(evidence: Evidence, records: Iterable[Logged], pattern: str, new: str) -> Evidence:
    return edited(evidence, records, lambda text: [re.sub(pattern, new, text, count=1)])


def set_fields(text: str, **fields: object) -> str:
    for key, value in fields.items():
        text = re.sub(rf"(?<= ){key}=\S*", f"{key}={value}", text, count=1)
    return text


def with_fields(evidence: Evidence, records: Iterable[Logged], **fields: object) -> Evidence:
    return edited(evidence, records, lambda text: [set_fields(text, **fields)])


def inserted(evidence: Evidence, after: Line, *texts: str, since_step: int = 0) -> Evidence:
    return spliced(evidence, after.log, {after.number: [after.text, *texts]}, since_step)


def appended(evidence: Evidence, log: Log, *texts: str, since_step: int = 0) -> Evidence:
    """Add lines at the end of that stretch of a log."""
    return inserted(evidence, line_at(log, need(log.end.lines)), *texts, since_step=since_step)


def moved(evidence: Evidence, line: Line, after: Line, since_step: int = 0) -> Evidence:
    need(line.number != after.number)
    edits = {line.number: [], after.number: [after.text, line.text]}
    return spliced(evidence, line.log, edits, since_step)


def ending_at(evidence: Evidence, line: Line) -> Evidence:
    """As if the runner had stopped reading this log at that line."""
    logs = {**evidence.now.logs, line.log: Position(line.number)}
    return replace(evidence, now=Instant(evidence.time_of(line) or 0.0, logs))
