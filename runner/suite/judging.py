"""Judge a suite's run and write its reports. Whatever goes wrong here, the suite goes on."""

from contextlib import closing
from pathlib import Path

from judge.evidence.journal_format import Header, TroubleMet
from judge.evidence.loading import load_run
from judge.evidence.model import Evidence
from judge.evidence.records import JOURNAL
from judge.finding import Cause, harness_error
from judge.report.terminal import say
from judge.report.writing import write_reports
from judge.status import Status
from judge.verdict import Entry, Verdict, judge_run
from runner.play.run import start_journal
from runner.play.stage import RunSettings
from runner.recording.folder import keep_traceback
from runner.recording.journal import Journal
from runner.suite.executor import RigIdentity
from runner.suite.job import Job


def judge_folder(folder: Path, job: Job, rig: str = "unknown") -> Verdict:
    try:
        return judge_run(load_run(folder))
    except Exception as error:
        message = f"the run cannot be judged: {type(error).__name__}: {error}"
        evidence = Evidence(Header(job.case.name, str(job.case.file.path), job.number, rig=rig))
        problems = [Entry(harness_error(message, error))]
        return Verdict(evidence, problems)


def try_reports(verdict: Verdict, folder: Path) -> Path | None:
    """Gives the report page, if all could be written."""
    try:
        return write_reports(verdict, folder)
    except Exception as error:
        message = f"cannot write the reports in {folder}: {type(error).__name__}: {error}"
        say(message, error=True)
        keep_traceback(folder, harness_error(message, error))
        return None


def record_loss(job: Job, folder: Path, rig: RigIdentity, settings: RunSettings, why: str) -> None:
    """Append to the run's journal why it was cut short."""
    path = folder / JOURNAL
    if not (path.exists() and path.stat().st_size):
        attempt = job.attempt(folder)
        start_journal(attempt, folder, rig.kind, rig.build, settings, lambda: 0.0).close()
    # A journal reads its clock once to start, and once for the record: at the last known time.
    clock = iter((0.0, judge_folder(folder, job).evidence.now.t))
    with closing(Journal(path.open("ab"), clock.__next__)) as journal:
        journal.reader.header = Header()
        journal.write(TroubleMet(Status.INCONCLUSIVE, Cause.HARNESS, why, ends_run=True))
