"""What a suite's runs add up to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from judge.finding import failed, inconclusive, passed, protected_files_changed
from judge.status import ExitCode, Status
from judge.verdict import overall_status
from runner.suite.job import Run
from runner.suite.schedule import Schedule


@dataclass
class SuiteOutcome:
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
        return overall_status(
            (run.verdict for run in self.counted),
            *map(failed, self.refused.values()),
            passed() if self.complete else inconclusive("the suite did not finish"),
            protected_files_changed(changed) if (changed := self.changed_files) else passed(),
        )

    @property
    def exit_code(self) -> ExitCode:
        return self.status.exit_code
