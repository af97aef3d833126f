"""Fold the journal's records into Evidence. The runner feeds it the records as it writes them."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import ClassVar

from judge.evidence.journal_format import (
    FORMAT_VERSION,
    QUERY_START,
    AidSwitched,
    ClipFilmed,
    ClipOrdered,
    Closed,
    Evaluated,
    FilesHashed,
    Header,
    LogFollowed,
    LogGrew,
    Record,
    Replanned,
    Sampled,
    SeatLaunched,
    StepEnded,
    StepProblem,
    StepStarted,
    ToolCalled,
    TroubleMet,
    Warned,
    from_json,
)
from judge.evidence.log import Position
from judge.evidence.model import Evidence
from judge.evidence.records import (
    JOURNAL,
    Aid,
    Call,
    ClipRecord,
    Digests,
    Instant,
    Remark,
    Sample,
    SeatRecord,
    StepRecord,
    Trouble,
)
from judge.finding import Finding
from scenarios.expressions.errors import Read

# What reading JSON of the wrong shape can raise.
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


class UnreadableRun(Exception):
    """There is nothing here to judge."""


def _finding(record: StepProblem | TroubleMet) -> Finding:
    return Finding(record.status, record.message, record.cause)


def _step_of(record: Record) -> int:
    if record.step is None:
        raise ValueError("the record names no step")
    return record.step


class JournalReader:
    def __init__(self) -> None:
        self.header: Header | None = None
        self.growth: dict[str, list[LogGrew]] = {}  # by log
        self._now = Instant(0.0, {})
        self._cut_short: str | None = "the journal ends before the run does"
        self._seats: list[SeatRecord] = []
        self._marks: dict[str, list[tuple[int, float]]] = {}
        self._steps: dict[int, StepRecord] = {}
        self._calls: list[Call] = []
        self._samples: list[Sample] = []
        self._aids: list[Aid] = []
        self._remarks: list[Remark] = []
        self._troubles: list[Trouble] = []
        self._clips: dict[str, ClipRecord] = {}
        self._digests: dict[str, Digests] = {}
        self._others: list[Record] = []

    def read(self, lines: Iterable[bytes]) -> None:
        """Take records up to the first line that is cut or damaged."""
        for number, line in enumerate(lines, 1):
            try:
                self.add(line)
            except MALFORMED:
                self._cut_short = f"{JOURNAL} is cut short or damaged at line {number}"
                return

    def add(self, line: bytes) -> None:
        if line.startswith(QUERY_START) or not line.strip():
            return
        data = json.loads(line)
        if (self.header is None) != (data["kind"] == "run"):
            raise ValueError("the header comes first, and once")
        if self.header is None and data["version"] != FORMAT_VERSION:
            raise UnreadableRun(
                f"its journal has format {data['version']!r}, and this twoseat reads format "
                f"{FORMAT_VERSION}; upgrade twoseat"
            )
        if record := from_json(data):
            self._now = Instant(record.t, self._now.logs)
            self._FOLDS.get(type(record), JournalReader._keep)(self, record)

    def _keep(self, record: Record) -> None:
        self._others.append(record)

    def _open(self, record: Header) -> None:
        self.header = record

    def _replan(self, record: Replanned) -> None:
        self.header, steps = record.header, self._steps
        numbers: dict[int | None, int] = {old: new for new, old in record.carried if old in steps}
        self._steps = {numbers[old]: steps[old] for old in steps if old in numbers}
        self._calls = [each._replace(step=numbers.get(each.step)) for each in self._calls]
        self._aids = [each._replace(step=numbers.get(each.step)) for each in self._aids]
        self._remarks = [each._replace(step=numbers.get(each.step)) for each in self._remarks]

    def _close(self, record: Closed) -> None:
        self._cut_short = None
        self._others.append(record)

    def _add_seat(self, record: SeatLaunched) -> None:
        seat = len(self._seats) if record.seat is None else record.seat
        self._seats[seat : seat + 1] = [SeatRecord(record.pid, record.log, record.env, record.t)]

    def _add_log(self, record: LogFollowed) -> None:
        self._marks[record.log], self.growth[record.log] = [], []

    def _add_mark(self, record: LogGrew) -> None:
        written = record.written if isinstance(record.written, float) else record.t
        self._marks[record.log].append((record.lines, written))
        self.growth[record.log].append(record)
        ends = {**self._now.logs, record.log: Position(record.lines, record.tail)}
        self._now = Instant(record.t, ends)

    def _start_step(self, record: StepStarted) -> None:
        self._steps[_step_of(record)] = StepRecord(self._now)

    def _add_reads(self, record: Evaluated) -> None:
        step = self._steps[index := _step_of(record)]
        reads = {Read(what, seat, detail): value for what, seat, detail, value in record.reads}
        self._steps[index] = replace(step, reads={**step.reads, record.field: reads})

    def _end_step(self, record: StepEnded) -> None:
        index = _step_of(record)
        self._steps[index] = replace(
            self._steps[index],
            end=self._now,
            skipped=bool(record.skipped),
            result=record.result or {},
            stored=record.stored,
            observed=record.observed,
            problem=_finding(record.problem) if record.problem else None,
        )

    def _add_call(self, call: ToolCalled) -> None:
        self._calls.append(Call(call.t, call.seconds, call.step, call.seat, call.args, call.reply))

    def _add_samples(self, record: Sampled) -> None:
        for what, value in record.changes.items():
            self._samples.append(Sample(record.t, record.seat, what, value))

    def _add_aid(self, record: AidSwitched) -> None:
        aid = Aid(record.t, record.step, record.name, record.seat, record.on, record.resting)
        self._aids.append(aid)

    def _add_warning(self, record: Warned) -> None:
        self._remarks.append(Remark(record.t, record.step, record.message, record.derails))

    def _add_trouble(self, record: TroubleMet) -> None:
        trouble = Trouble(record.t, record.step, _finding(record), record.ends_run, record.bundle)
        self._troubles.append(trouble)

    def _order_clip(self, clip: ClipOrdered) -> None:
        self._clips[clip.file] = ClipRecord(
            clip.file, clip.seat, clip.step, clip.seconds, clip.fps, ordered=clip.t
        )

    def _finish_clip(self, clip: ClipFilmed) -> None:
        self._clips[clip.file] = self._clips[clip.file]._replace(
            start=clip.start, finished=clip.t, error=clip.error
        )

    def _add_digests(self, record: FilesHashed) -> None:
        earlier, files = self._digests.get(record.of), record.files
        self._digests[record.of] = Digests(earlier.before, files) if earlier else Digests(files)

    # A kind that is not listed here is kept as it is, for `Evidence.recorded`.
    _FOLDS: ClassVar[Mapping[type[Record], Callable[..., None]]] = {
        Header: _open,
        Replanned: _replan,
        SeatLaunched: _add_seat,
        LogFollowed: _add_log,
        LogGrew: _add_mark,
        StepStarted: _start_step,
        Evaluated: _add_reads,
        StepEnded: _end_step,
        ToolCalled: _add_call,
        Sampled: _add_samples,
        AidSwitched: _add_aid,
        Warned: _add_warning,
        TroubleMet: _add_trouble,
        ClipOrdered: _order_clip,
        ClipFilmed: _finish_clip,
        FilesHashed: _add_digests,
        Closed: _close,
    }

    def evidence(self) -> Evidence:
        """All that the journal gives. The caller adds the scenario, the logs and the files."""
        header = self.header or Header()
        since = header.partial.since if header.partial else 0
        return Evidence(
            header=header,
            seats=self._seats,
            marks=self._marks,
            steps=dict(self._steps),
            calls=self._calls,
            samples=self._samples,
            aids=self._aids,
            remarks=[r for r in self._remarks if r.t >= since or r.step is not None],
            troubles=[each for each in self._troubles if each.t >= since or each.ends_run],
            clips={name: clip for name, clip in self._clips.items() if clip.ordered >= since},
            digests=dict(self._digests),
            other_records=self._others,
            now=self._now,
            cut_short=self._cut_short,
        )
