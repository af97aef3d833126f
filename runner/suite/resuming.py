"""For `--resume`: which runs of the earlier suite can be kept."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from judge.evidence.records import JOURNAL
from judge.report.console import headline
from judge.report.data import PAGE
from judge.report.terminal import say
from runner.suite.executor import RigIdentity
from runner.suite.job import Job, Run, SuiteScenario, is_unexpectedly_inconclusive
from runner.suite.judging import judge_folder, try_reports
from runner.suite.resume_log import ResumeLog


def build_identity(build: Mapping[str, Any]) -> object:
    """What must match for two runs to count as one build: files and switches, not the commit."""
    files = {name: file["sha256"] for name, file in build.get("files", {}).items()}
    return files, build.get("inheritedEnv")


@dataclass
class EarlierRuns:
    standing: list[Run] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)  # which, and why


def earlier_runs(
    resume_log: ResumeLog, out: Path, cases: Sequence[SuiteScenario], rigs: Collection[RigIdentity]
) -> EarlierRuns:
    """The earlier suite's runs, each judged again in case its evidence has been lost since."""
    by_digest = {case.digest: case for case in cases}
    builds = {rig.setup: build_identity(rig.build) for rig in rigs}
    earlier, started_runs = EarlierRuns(), resume_log.take_over_latest()
    if not started_runs:
        say(f"there is no suite of these files to resume in {out}; starting one")
    for started, finished in started_runs:
        folder, case = out / started.folder, by_digest.get(started.case)
        if not (folder / JOURNAL).exists():
            if finished:
                earlier.set_aside.append(f"set aside {folder.name}: its journal is gone")
            continue
        job = Job(case or cases[0], started.repeat, started.retry, started.number)
        verdict = judge_folder(folder, job)
        if not case or builds.get(started.setup) != build_identity(verdict.evidence.header.build):
            what = "build, rig or options" if case else "scenario or a route"
            earlier.set_aside.append(
                f"set aside {folder.name} ({verdict.status}): its {what} changed"
            )
            continue
        if not (folder / PAGE).exists():
            try_reports(verdict, folder)
        interrupted = not finished and is_unexpectedly_inconclusive(verdict)
        say(f"earlier: {headline(verdict)}")
        run = Run(job, folder, verdict, started.executor, started.setup, interrupted)
        earlier.standing.append(run)
    return earlier
