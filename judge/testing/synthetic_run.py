"""Build a run by hand: write down what happened, in order."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, BinaryIO, NamedTuple, Self

from judge.evidence.journal_format import Header, LinesKnown
from judge.evidence.loading import from_logs
from judge.evidence.log import LogFile, Position
from judge.evidence.model import Evidence
from judge.evidence.records import (
    RELAY_LOG,
    Aid,
    Call,
    ClipRecord,
    Digests,
    Instant,
    Sample,
    SeatRecord,
    StepRecord,
)
from judge.evidence.scene import Scene
from judge.testing.spoilable_run import RELAY, Source, SpoilableRun
from scenarios.format.scenario import Scenario
from scenarios.format.step import Step
from scenarios.format.steps.control import Wait
from scenarios.format.steps.evidence import CloseWindow, Observe, OpenWindow

TICK_SECONDS = 0.01

type EnvBySeat = Mapping[int, Mapping[str, str]]


class _WrittenStep(NamedTuple):
    step: Step
    start: float
    end: float
    record: dict[str, Any]  # the other fields of its StepRecord


class _MemoryFiles:
    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self.contents = contents

    def names(self) -> list[str]:
        return sorted(self.contents)

    def open(self, name: str) -> BinaryIO:
        if name not in self.contents:
            raise FileNotFoundError(name)
        return io.BytesIO(self.contents[name])


class SyntheticRun(SpoilableRun):
    """A run with a clock. Whatever is added happens 10 ms after the last thing.

    `can_log` is what a scenario's `lines` is: new lines that the build can log.
    """

    def __init__(
        self, seats: int = 2, env: EnvBySeat | None = None, can_log: Sequence[str] = ()
    ) -> None:
        self.t = 0.0
        self._known = [LinesKnown(declared=tuple(can_log))]
        self.seats = [
            SeatRecord(100 + n, f"seat{n}.log", (env or {}).get(n, {})) for n in range(seats)
        ]
        self.lines: dict[Source, list[tuple[float, str]]] = {seat: [] for seat in range(seats)}
        self.lines[RELAY] = []
        self.steps: list[_WrittenStep] = []
        self.calls: list[Call] = []
        self.samples: list[Sample] = []
        self.aids: list[Aid] = []
        self.files: dict[str, bytes] = {}
        self.clips: dict[str, ClipRecord] = {}
        self.digests: dict[str, Digests] = {}

    def _tick(self) -> float:
        self.t += TICK_SECONDS
        return self.t

    def log(self, source: Source, *lines: str) -> Self:
        self.lines[source] += [(self._tick(), line) for line in lines]
        return self

    def step(self, step: Step, seconds: float = 0.0, **record: Any) -> Self:
        start = self._tick()
        self.t += seconds + TICK_SECONDS
        self.steps.append(_WrittenStep(step, start, self.t, record))
        return self

    def wait(self, seconds: float) -> Self:
        return self.step(Wait(seconds * 1000), seconds)

    def _look(self, step: Step, scenes: Sequence[Scene]) -> Self:
        return self.step(step, observed=[scene.to_json() for scene in scenes])

    def observe(self, name: str, scenes: Sequence[Scene]) -> Self:
        """A moment, with a scene for each seat."""
        return self._look(Observe(name), scenes)

    @contextmanager
    def window(
        self, name: str, before: Sequence[Scene], after: Sequence[Scene] = ()
    ) -> Iterator[Self]:
        yield self._look(OpenWindow(name), before)
        self._look(CloseWindow(name), after or before)

    def call(self, seat: int, *args: object, **reply: Any) -> Self:
        """A kh2ctl command, in a step of its own."""
        self.wait(TICK_SECONDS)
        when = self.t - TICK_SECONDS, TICK_SECONDS, len(self.steps) - 1
        self.calls.append(Call(*when, seat, tuple(map(str, args)), {"ok": True, **reply}))
        return self

    def sample(self, seat: int, **changes: Any) -> Self:
        self.samples += [Sample(self._tick(), seat, *change) for change in changes.items()]
        return self

    def aid(self, name: str, seat: int, on: bool = True) -> Self:
        self.aids.append(Aid(self._tick(), None, name, seat, on))
        return self

    def texts(self, source: Source) -> list[str]:
        return [line for _, line in self.lines[source]]

    def _splice(self, source: Source, edits: Mapping[int, Sequence[str]]) -> None:
        old = enumerate(self.lines[source])
        self.lines[source] = [(t, new) for n, (t, line) in old for new in edits.get(n, [line])]

    def _set_observed(self, step: int, observed: Any) -> None:
        self.steps[step].record["observed"] = observed

    def _name(self, source: Source) -> str:
        return RELAY_LOG if source == RELAY else self.seats[source].log

    def data(self) -> dict[str, bytes]:
        """Each log's bytes, by its name."""
        return {
            self._name(source): "".join(f"{line}\r\n" for _, line in lines).encode()
            for source, lines in self.lines.items()
            if lines
        }

    def _instant(self, t: float) -> Instant:
        counts = {self._name(s): sum(at <= t for at, _ in rows) for s, rows in self.lines.items()}
        return Instant(t, {name: Position(count) for name, count in counts.items()})

    def bare(self, data: Mapping[str, bytes] | None = None) -> Evidence:
        """The logs alone, as `--log` gives them. `data` takes the place of their bytes."""
        logs = {name: LogFile.of(name, text) for name, text in (data or self.data()).items()}
        evidence = from_logs([seat._replace(env={}) for seat in self.seats], logs)
        return replace(evidence, other_records=self._known)

    def evidence(self, until: float | None = None) -> Evidence:
        """As its journal gives it; cut short at the time `until`, if there is one."""
        now = self.t if until is None else until
        whole = Evidence(
            header=Header("synthetic", rig="unknown"),
            scenario=Scenario([written.step for written in self.steps]),
            seats=self.seats,
            logs=self.bare().logs,
            marks={
                self._name(source): [(n, t) for n, (t, _) in enumerate(lines, 1) if t <= now]
                for source, lines in self.lines.items()
            },
            steps={
                index: StepRecord(self._instant(start), self._instant(end), **record)
                for index, (_, start, end, record) in enumerate(self.steps)
                if end <= now
            },
            calls=self.calls,
            samples=self.samples,
            aids=self.aids,
            clips=self.clips,
            digests=self.digests,
            other_records=self._known,
            files=_MemoryFiles(self.files),
        )
        known = whole.as_of(self._instant(now), len(self.steps))
        return replace(known, cut_short=None if until is None else "the journal is cut short")
