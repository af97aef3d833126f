"""Which runs of an earlier suite still stand."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from judge.evidence.files import REPORT
from judge.evidence.records import JOURNAL
from judge.finding import Status
from judge.report.console import headline
from judge.report.terminal import say
from runner.suite.job import Case, Job, Run
from runner.suite.judging import judge_folder, report
from runner.suite.ledger import Ledger
from runner.suite.station import Identity


def tested(build: Mapping[str, Any]) -> object:
    """A new commit is no new build: the programs are what is tested."""
    files = {name: file["sha256"] for name, file in build.get("files", {}).items()}
    return files, build.get("inheritedEnv")


def standing_runs(
    ledger: Ledger, out: Path, cases: Sequence[Case], rigs: Collection[Identity]
) -> Iterator[tuple[Run, str]]:
    """Each with the setup that it ran on. They are judged again, so lost evidence shows."""
    by_digest = {case.digest: case for case in cases}
    builds = {rig.setup: tested(rig.build) for rig in rigs}
    started_runs = ledger.take_over_latest()
    if not started_runs:
        say(f"there is no suite of these files to resume in {out}; starting one")
    for started, finished in started_runs:
        folder = out / started.folder
        if not (folder / JOURNAL).exists():
            continue
        if started.case not in by_digest:
            say(f"set aside, because its scenario or a route has changed: {folder.name}", "yellow")
            continue
        job = Job(by_digest[started.case], started.repeat, started.retry, started.number)
        verdict = judge_folder(folder, job)
        if builds.get(started.setup) != tested(verdict.evidence.header.build):
            say(f"set aside, as a run of another build, rig or options: {folder.name}", "yellow")
            continue
        if not (folder / REPORT).exists():
            report(verdict, folder)
        interrupted = not finished and verdict.status is Status.INCONCLUSIVE
        say(f"earlier: {headline(verdict)}")
        yield Run(job, folder, verdict, started.station, interrupted), started.setup
