"""Take a suite from its files to its summary."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from judge.report.console import show_headline, show_verdict
from judge.report.terminal import say
from runner.play.stage import RunSettings, finding_for
from runner.recording.folder import TRACEBACKS, RunFolder, keep_traceback
from runner.rig.interface import RigUnavailable
from runner.stop_request import StopRequest
from runner.suite.dispatch import Work, ask_each, keep_busy
from runner.suite.executor import Executor, ExecutorLost, RigIdentity
from runner.suite.file_guard import FileGuard
from runner.suite.job import Job, Run, SuiteScenario, is_unexpectedly_inconclusive
from runner.suite.judging import judge_folder, record_loss, try_reports
from runner.suite.outcome import SuiteOutcome
from runner.suite.results import write_progress
from runner.suite.resume_log import ResumeLog
from runner.suite.resuming import EarlierRuns, build_identity, earlier_runs
from runner.suite.schedule import Schedule


@dataclass(frozen=True)
class SuiteRequest:
    names: Sequence[str]
    cases: Sequence[SuiteScenario]
    refused: Mapping[str, str]
    settings: RunSettings
    repeat: int
    retries: int
    resume: bool
    live_checks: bool
    stop_on_fail: bool = False
    quiet: bool = False


class PlayedJob(NamedTuple):
    executor: Executor
    job: Job
    folder: Path | None
    error: Exception | None


class Suite:
    def __init__(
        self, request: SuiteRequest, executors: Sequence[Executor], stop: StopRequest
    ) -> None:
        self._request, self._executors, self._stop = request, executors, stop
        self._out = request.settings.out
        self._resume_log = ResumeLog(self._out, request.names, request.repeat)
        self._rigs: dict[Executor, RigIdentity] = {}
        self._retired: dict[Executor, str] = {}
        self._started = self._has_failed = False

    def run(self) -> SuiteOutcome:
        """Raises RigUnavailable if no run could be started."""
        with self._stop.handled_by(self._interrupt):
            self._open_executors()
            self._outcome = outcome = self._begin()
            write_progress(outcome)
            for played in keep_busy(list(self._rigs), self._next_work):
                self._take_result(played)
            none_started = outcome.schedule.unfinished and not self._started
            if self._retired and none_started and not self._stop.reason:
                raise RigUnavailable("\n".join(self._retired.values()))
            outcome.gaps += self._guard.read_protected_paths(interrupted=bool(self._stop.reason))
            outcome.warnings += [f"a rig left the suite: {why}" for why in self._retired.values()]
        self._resume_log.note_changes(outcome.changed_between_runs)
        outcome.ended = True
        return outcome

    def _interrupt(self, reason: str) -> None:
        for executor in self._executors:
            executor.interrupt(reason)

    def _open_executors(self) -> None:
        for executor, answer in ask_each(self._executors, lambda executor: executor.open()):
            if isinstance(answer, Exception):
                self._retire(executor, answer)
            else:
                self._rigs[executor] = answer
        if not self._rigs:
            raise RigUnavailable("\n".join(self._retired.values()))

    def _retire(self, executor: Executor, error: Exception) -> None:
        self._retired[executor] = why = f"{executor.name}: {error}" if executor.name else str(error)
        if len(self._executors) > 1:
            say(why, error=True)

    def _begin(self) -> SuiteOutcome:
        request, rigs = self._request, self._rigs.values()
        earlier = EarlierRuns()
        if request.resume:
            earlier = earlier_runs(self._resume_log, self._out, request.cases, rigs)
        schedule = Schedule(request.cases, request.repeat, request.retries, earlier.standing)
        outcome = SuiteOutcome(self._out, schedule, request.refused, next(iter(rigs)).kind)
        outcome.warnings += earlier.set_aside
        if request.settings.until_step is not None:
            outcome.gaps.append("--until plays only part of a scenario, which is never a pass")
        outcome.changed_between_runs |= self._resume_log.changed_files
        if len({repr(build_identity(rig.build)) for rig in rigs}) > 1:
            outcome.warnings.append("the rigs differ in their builds or KH2COOP_* switches")
        self._guard = FileGuard(outcome, self._rigs)
        for run in earlier.standing:
            self._guard.note(run, before_resuming=True)
        # Only a resumed suite has anything to compare yet. What is unreadable is said at the end.
        self._guard.read_protected_paths(interrupted=bool(self._stop.reason))
        return outcome

    def _next_work(self, executor: Executor) -> Work[PlayedJob] | None:
        if self._stop.reason or self._outcome.changed_files or executor in self._retired:
            return None
        if self._request.stop_on_fail and self._has_failed:
            return None
        job = self._outcome.schedule.take()
        if job and executor.name and not self._request.quiet:
            say(f"{job.name} starts on {executor.name}: {job.case.file.path}", "dim")
        return partial(self._play, executor, job) if job else None

    def _play(self, executor: Executor, job: Job) -> PlayedJob:
        """Runs in the executor's thread."""
        folder = None

        def new_folder() -> Path:
            nonlocal folder
            folder = RunFolder.create(self._out, job.case.name, job.number, datetime.now()).path
            self._resume_log.note_start(job, folder, executor.name, self._rigs[executor].setup)
            return folder

        try:
            executor.play(job, new_folder)
        except Exception as error:
            return PlayedJob(executor, job, folder, error)
        return PlayedJob(executor, job, folder, None)

    def _take_result(self, played: PlayedJob) -> None:
        executor, job, folder, error = played
        if isinstance(error, ExecutorLost):
            self._retire(executor, error)
        if folder and not isinstance(error, RigUnavailable):
            self._started = True
            self._conclude(executor, job, folder, error)
            return
        self._outcome.schedule.give_back(job)
        if isinstance(error, OSError):
            error = RigUnavailable(f"cannot write to {self._out}: {error}")
        self._retire(executor, error or RigUnavailable("it made no run folder"))
        if folder:
            with suppress(OSError):
                folder.rmdir()

    def _conclude(
        self, executor: Executor, job: Job, folder: Path, error: Exception | None
    ) -> None:
        rig = self._rigs[executor]
        if error:
            lost = isinstance(error, ExecutorLost)
            finding = finding_for(error)
            keep_traceback(folder, finding)
            why = f"{executor.name} was lost: {error}" if lost else finding.message
            with suppress(OSError):  # it is inconclusive without the reason too
                record_loss(job, folder, rig, self._request.settings, why)
        verdict = judge_folder(folder, job, rig.kind)
        for problem in verdict.problems:
            keep_traceback(folder, problem.finding)
        interrupted = bool(self._stop.reason) and is_unexpectedly_inconclusive(verdict)
        run = Run(job, folder, verdict, executor.name, rig.setup, interrupted)
        self._guard.note(run)
        retry = self._outcome.schedule.record(run)
        self._has_failed |= not (verdict.ok or retry)
        if not interrupted:
            with suppress(OSError):  # a resumed suite then plays it again, in plain sight
                self._resume_log.note_finish(folder)
        page = try_reports(verdict, folder)
        if not page:
            self._outcome.warnings.append(f"{folder.name} lacks a report; `judge` can read it")
        self._show(run, page, retry)
        write_progress(self._outcome)

    def _show(self, run: Run, page: Path | None, retry: Job | None) -> None:
        if self._request.quiet:
            show_headline(run.verdict)
            return
        show_verdict(run.verdict)
        if page:
            say(f"report: {page}")
        if (run.folder / TRACEBACKS).exists():
            say(f"traceback: {run.folder / TRACEBACKS}")
        if retry:
            say(f"retry {retry.retry} of {self._request.retries}, as {retry.name}", "yellow")
