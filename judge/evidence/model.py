"""Everything that a verdict may depend on."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, BinaryIO, Protocol, Self

from judge.evidence.journal_format import Header, LogDeleted, Record
from judge.evidence.log import MAX_LINE_BYTES, Line, Log, LogFile, Position
from judge.evidence.records import (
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
from judge.evidence.scene import Moment, Scene, Window
from judge.finding import Cause, Concluded, inconclusive
from scenarios.format.scenario import Scenario
from scenarios.format.step import Step


class Files(Protocol):
    """The files of a run, by their names relative to its folder."""

    def names(self) -> list[str]: ...

    def open(self, name: str) -> BinaryIO:
        """Raises OSError if there is no such file."""


def seat_name(seat: int) -> str:
    names = ("host", "friend", "second friend")
    return names[seat] if 0 <= seat < len(names) else f"seat {seat}"


@dataclass(frozen=True)
class Evidence:
    """Bare logs have only `seats`, `logs` and `now`. What is missing is never guessed."""

    header: Header = field(default_factory=Header)
    scenario: Scenario | None = None
    applied: Scenario | None = None  # a file that is applied to bare logs, and was never played
    seats: Sequence[SeatRecord] = ()
    logs: Mapping[str, LogFile] = field(default_factory=dict)
    # When each log reached each length, in order.
    marks: Mapping[str, Sequence[tuple[int, float]]] = field(default_factory=dict)
    steps: Mapping[int, StepRecord] = field(default_factory=dict)
    calls: Sequence[Call] = ()
    samples: Sequence[Sample] = ()
    aids: Sequence[Aid] = ()
    remarks: Sequence[Remark] = ()
    troubles: Sequence[Trouble] = ()
    clips: Mapping[str, ClipRecord] = field(default_factory=dict)
    digests: Mapping[str, Digests] = field(default_factory=dict)
    other_records: Sequence[Record] = ()  # those that none of the above is made from
    saved: Mapping[str, Any] = field(default_factory=dict)  # as a check finds it
    files: Files | None = None
    now: Instant = field(default_factory=lambda: Instant(0.0, {}))
    # Why the record stops before the run's end, if it does.
    cut_short: str | None = None

    @property
    def seconds(self) -> float:
        """How long the run lasted. A partial one shares its clock with what came before."""
        return self.now.t - (self.header.partial.since if self.header.partial else 0)

    def as_of(self, now: Instant, step: int) -> Self:
        """What was known when that step ended."""
        if self.applied:
            return replace(self, scenario=None, steps={})
        return replace(
            self,
            now=now,
            cut_short=None,
            seats=[seat for seat in self.seats if seat.launched <= now.t],
            steps={index: record for index, record in self.steps.items() if index <= step},
            calls=[call for call in self.calls if call.t <= now.t],
            samples=[sample for sample in self.samples if sample.t <= now.t],
            aids=[aid for aid in self.aids if aid.t <= now.t],
            clips={name: clip for name, clip in self.clips.items() if (clip.step or 0) <= step},
            other_records=[record for record in self.other_records if record.t <= now.t],
        )

    def recorded[Kind: Record](self, kind: type[Kind]) -> list[Kind]:
        """The records of a kind that has no field of its own here, in order."""
        return [record for record in self.other_records if isinstance(record, kind)]

    def log(self, name: str, end: Position | None = None) -> Log:
        """A log up to `end`. Concludes inconclusive if it is missing, empty, cut or edited."""
        latest = self.now.logs.get(name, Position())
        end = latest if end is None else end
        for deletion in self.recorded(LogDeleted):
            # A view that ended before the log's last growth was taken while it still existed.
            if deletion.log == name and (end >= latest or name not in self.logs):
                raise Concluded(inconclusive(deletion.message, Cause.HARNESS))
        if name not in self.logs:
            raise Concluded(inconclusive(f"{name} is missing"))
        log = Log(self.logs[name], end)
        if log.file.edited:
            raise Concluded(inconclusive(f"{name} was edited after the run"))
        if number := log.overlong_line:
            limit = f"the limit of {MAX_LINE_BYTES // 2**20} MB"
            raise Concluded(inconclusive(f"line {number} of {name} is longer than {limit}"))
        if log.end == Position():
            raise Concluded(inconclusive(f"{name} is missing or empty"))
        if not log.is_whole:
            lines = f"{log.file.end().lines} of the {log.end.lines} lines that the run saw"
            raise Concluded(inconclusive(f"{name} is cut short: it has {lines}"))
        return log

    def game_log(self, seat: int, end: Position | None = None) -> Log:
        if not 0 <= seat < len(self.seats):
            raise Concluded(inconclusive(f"there is no log of the {seat_name(seat)}"))
        return self.log(self.seats[seat].log, end)

    def seat_of(self, line: Line) -> int | None:
        return next((index for index, seat in enumerate(self.seats) if seat.log == line.log), None)

    def time_of(self, line: Line) -> float | None:
        """When the runner first saw a line."""
        marks = self.marks.get(line.log, ())
        index = bisect_left(marks, (line.number,))
        return marks[index][1] if index < len(marks) else None

    def finished_steps(self, name: str | None = None) -> Iterator[tuple[int, Step, StepRecord]]:
        """The steps that ran to their end without a problem, in order: all, or those so named."""
        if not self.scenario:
            return
        plan = self.scenario.all_steps
        for index in self.steps if name is None else self.scenario.numbers_by_name.get(name, ()):
            record = self.steps.get(index) if index < len(plan) else None
            if record and record.end and not record.skipped and not record.problem:
                yield index, plan[index], record

    def finished_steps_of[Kind: Step](
        self, kind: type[Kind], name: str | None = None
    ) -> list[tuple[int, Kind, StepRecord]]:
        finished = self.finished_steps(name)
        return [(n, step, record) for n, step, record in finished if isinstance(step, kind)]

    def moments(self, name: str | None = None) -> list[Moment]:
        """The observed moments, or those of one name. Both edges of a window are included."""
        return [moment for _, moment in self._moments(name)]

    def _moments(self, name: str | None) -> Iterator[tuple[Step, Moment]]:
        for index, step, record in self.finished_steps(name):
            if (called := step.observes_moment or step.closes_window) and record.end:
                scenes = [Scene.from_json(scene) for scene in record.observed]
                yield step, Moment(called, index, record.start, record.end, scenes)

    def moment(self, name: str) -> Moment:
        """The moment of that name. For a window, it is the opening."""
        for step, moment in self._moments(name):
            if step.observes_moment:
                return moment
        raise Concluded(inconclusive(f"the run never observed {name!r}"))

    def windows(self, name: str | None = None) -> list[Window]:
        moments = list(self._moments(name))
        opened = {moment.name: moment for step, moment in moments if step.opens_window}
        closings = (moment for step, moment in moments if step.closes_window in opened)
        return [Window(end.name, opened[end.name], end) for end in closings]

    def window(self, name: str) -> Window:
        for window in self.windows(name):
            return window
        raise Concluded(inconclusive(f"the run did not record both ends of window {name!r}"))
