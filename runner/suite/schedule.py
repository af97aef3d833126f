"""Which run comes next, and which runs count."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

from runner.suite.job import Job, Run, SuiteScenario, is_unexpectedly_inconclusive

NUMBER = re.compile(r"0x[0-9a-f]+|\d+(\.\d+)?", re.IGNORECASE)


class Schedule:
    def __init__(
        self, cases: Sequence[SuiteScenario], repeat: int, retries: int, earlier: Iterable[Run]
    ) -> None:
        self._repeat, self._retries = repeat, retries
        self._planned = [Job(case, n, number=n) for n in range(1, repeat + 1) for case in cases]
        self._runs: dict[tuple[SuiteScenario, int], list[Run]] = {
            _slot(job): [] for job in self._planned
        }
        for run in earlier:
            self._runs[_slot(run.job)].append(run)
        self._waiting = deque(self.unfinished)

    def take(self) -> Job | None:
        if not self._waiting:
            return None
        job = self._waiting.popleft()
        return replace(job, is_last=not self._waiting)

    def give_back(self, job: Job) -> None:
        """Put a job that could not be started back at the front of the queue."""
        self._waiting.appendleft(job)

    def record(self, run: Run) -> Job | None:
        """Store a finished run. If it is to be retried, queue the retry next and give it."""
        self._runs[_slot(run.job)].append(run)
        retry = None if run.interrupted else self._retry_of(run)
        if retry:
            self._waiting.appendleft(retry)
        return retry

    def _retry_of(self, run: Run) -> Job | None:
        job = run.job
        if not is_unexpectedly_inconclusive(run.verdict) or job.retry >= self._retries:
            return None
        return replace(job, retry=job.retry + 1, number=job.number + self._repeat)

    def _latest_finished(self, job: Job) -> Run | None:
        runs = reversed(self._runs[_slot(job)])
        return next((run for run in runs if not run.interrupted), None)

    @property
    def unfinished(self) -> list[Job]:
        latest = ((job, self._latest_finished(job)) for job in self._planned)
        return list(filter(None, (self._retry_of(run) if run else job for job, run in latest)))

    @property
    def runs(self) -> list[Run]:
        """Every attempt, in the order of the plan, whichever ended first."""
        return [run for runs in self._runs.values() for run in runs]

    def is_superseded(self, run: Run) -> bool:
        return (
            is_unexpectedly_inconclusive(run.verdict) and run is not self._runs[_slot(run.job)][-1]
        )

    @property
    def suspected_regressions(self) -> list[Run]:
        """The last run of each case that was inconclusive in the same way every time."""
        attempts = defaultdict(list)
        for run in self.runs:
            if not run.interrupted:
                attempts[run.job.case].append(run)
        return [
            runs[-1]
            for runs in attempts.values()
            if len(runs) > 1
            and all(is_unexpectedly_inconclusive(run.verdict) for run in runs)
            and len(set(map(_symptom, runs))) == 1
        ]


def _slot(job: Job) -> tuple[SuiteScenario, int]:
    return job.case, job.repeat


def _symptom(run: Run) -> object:
    """What went wrong, without the pids, times and positions that differ between runs."""
    entry = run.verdict.problems[0]
    message = entry.finding.message.replace(run.folder.name, "")
    return entry.subject, entry.finding.cause, NUMBER.sub("#", message)
