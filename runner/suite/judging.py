"""Judge a suite's run and write its reports. Whatever goes wrong here, the suite goes on."""

from contextlib import closing
from pathlib import Path

from judge.evidence.journal import finding_to_json
from judge.evidence.loading import load_run
from judge.evidence.model import Evidence
from judge.evidence.records import JOURNAL, Header
from judge.finding import Cause, Status, inconclusive
from judge.report.terminal import say
from judge.report.writing import write_reports
from judge.verdict import Entry, Verdict, judge_run
from runner.play.run import start_journal
from runner.play.stage import RunSettings
from runner.recording.journal import Journal
from runner.suite.job import Job
from runner.suite.station import Identity


def judge_folder(folder: Path, job: Job, rig: str = "unknown") -> Verdict:
    try:
        return judge_run(load_run(folder))
    except Exception as error:
        message = f"the run cannot be judged: {type(error).__name__}: {error}"
        file = job.case.file
        evidence = Evidence(Header(file.scenario.name, str(file.path), job.number, rig=rig))
        problems = [Entry(inconclusive(message, Cause.HARNESS))]
        return Verdict(evidence, [], [], problems, [], [], Status.PASS, ok=False)


def report(verdict: Verdict, folder: Path) -> Path | None:
    try:
        return write_reports(verdict, folder)
    except Exception as error:
        say(f"cannot write the reports in {folder}: {type(error).__name__}: {error}", error=True)
        return None


def record_loss(job: Job, folder: Path, rig: Identity, settings: RunSettings, why: str) -> None:
    """Say in the run's own journal why it has no end. What the journal had is kept."""
    path = folder / JOURNAL
    if not (path.exists() and path.stat().st_size):
        start_journal(job.attempt(folder), folder, rig.kind, rig.build, settings, float).close()
    last = judge_folder(folder, job).evidence.now.t
    clock = iter((0.0, last))
    with closing(Journal(path.open("ab"), clock.__next__)) as journal:
        journal.reader.header = Header()
        finding = finding_to_json(inconclusive(why, Cause.HARNESS))
        journal.write("trouble", **finding, endsRun=True, bundle=[])
