"""One run that a suite plans, and its result."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from judge.report.data import report_data
from judge.status import Status
from judge.verdict import Verdict
from runner.play.run import Attempt, MainSteps
from scenarios.declaration import to_json
from scenarios.format.loading import ScenarioFile


@dataclass(frozen=True, eq=False)
class SuiteScenario:
    """A scenario as it was when the suite began. Editing its file later changes nothing."""

    file: ScenarioFile
    source: bytes

    @classmethod
    def of(cls, file: ScenarioFile) -> SuiteScenario:
        return cls(file, file.path.read_bytes())

    @property
    def name(self) -> str:
        return self.file.scenario.name

    @cached_property
    def digest(self) -> str:
        routes = [(to_json(r), [s.called for s in r.steps]) for r in self.file.routes.values()]
        content = [str(self.file.path.resolve()), self.file.document, routes]
        return hashlib.sha256(json.dumps(content, default=repr).encode()).hexdigest()


@dataclass(frozen=True)
class Job:
    """One planned run of a scenario."""

    case: SuiteScenario
    repeat: int = 1
    retry: int = 0
    number: int = 1  # no other repeat or retry of this case has it
    is_last: bool = True
    main_steps: MainSteps | None = None

    @property
    def name(self) -> str:
        return f"{self.case.name}#{self.number}"

    def attempt(self, folder: Path, *warnings: str) -> Attempt:
        file, source = self.case.file, self.case.source
        return Attempt(
            file,
            self.number,
            warnings,
            self.is_last,
            folder=folder,
            source=source,
            main_steps=self.main_steps,
        )


@dataclass(frozen=True)
class Run:
    """A job that has been played and judged."""

    job: Job
    folder: Path
    verdict: Verdict
    executor: str = ""
    setup: str = ""  # that executor's `RigIdentity.setup`
    interrupted: bool = False  # it showed nothing, because we stopped it or were killed

    @cached_property
    def report(self) -> dict[str, Any]:
        return report_data(self.verdict)


def is_unexpectedly_inconclusive(verdict: Verdict) -> bool:
    """Whether a run may be retried. A failure must never be replaced by a lucky pass."""
    return verdict.status is Status.INCONCLUSIVE and not verdict.ok
