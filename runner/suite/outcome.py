"""What a suite's runs add up to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from judge.finding import Status
from judge.verdict import EXIT_CODES
from runner.suite.job import Run
from runner.suite.schedule import Schedule


@dataclass
class Outcome:
    out: Path
    schedule: Schedule
    refused: Mapping[str, str]
    rig: str = "unknown"
    changed_between_runs: set[str] = field(default_factory=set)
    # What keeps the suite from passing, though no run is to blame.
    gaps: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    ended: bool = False

    @property
    def counted(self) -> list[Run]:
        return [run for run in self.schedule.runs if not self.schedule.is_superseded(run)]

    @property
    def changed_files(self) -> list[str]:
        in_runs = (name for run in self.schedule.runs for name in run.verdict.changed_files)
        return sorted({*in_runs, *self.changed_between_runs})

    @property
    def complete(self) -> bool:
        return self.ended and not self.gaps and not self.schedule.unfinished

    @property
    def status(self) -> Status:
        if self.changed_files:
            return Status.FAIL
        statuses = {run.verdict.status for run in self.counted if not run.verdict.ok}
        if self.refused:
            statuses.add(Status.FAIL)
        statuses.add(Status.PASS if self.complete else Status.INCONCLUSIVE)
        return next(status for status in Status if status in statuses)

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]
