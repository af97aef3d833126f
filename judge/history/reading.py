"""Read a run folder for history: its status from its report, its holds from its host's log."""

import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.evidence.files import REPORT, open_log
from judge.evidence.journal import MALFORMED, UnreadableRun
from judge.evidence.loading import RUN_NAME, from_logs, game_log_name, load_run, open_run
from judge.evidence.model import Evidence, Files
from judge.evidence.records import JOURNAL, SeatRecord
from judge.finding import Cause
from judge.history.record import UNRECORDED, RunRecord
from judge.report.data import report_data
from judge.status import Status
from judge.verdict import judge_run

CLOSING_RECORD = b'{"kind":"closed",'
PARTIAL = "it is a partial run, and is left out"
TAIL_BYTES = 256
DAMAGE = (UnreadableRun, OSError, *MALFORMED)


def read_run(path: Path) -> tuple[RunRecord | None, str | None]:
    """The record, and what is wrong with the folder if anything is."""
    record, problem = _read(path)
    return record and replace(record, folder=path), problem


def _read(path: Path) -> tuple[RunRecord | None, str | None]:
    with suppress(*DAMAGE):
        return _from_report(open_run(path))
    problem = f"its {REPORT} is missing or damaged"
    with suppress(*DAMAGE):
        evidence = load_run(path)
        if evidence.header.partial:
            return None, PARTIAL
        if evidence.scenario:
            return _never_a_pass(RunRecord.of(report_data(judge_run(evidence)), evidence)), problem
    named = RUN_NAME.fullmatch(path.name)
    # Our runs have a journal before they have a log, so logs alone are the mod's own runner's.
    is_live = any(path.glob("kh2coop_inject_*.log")) and not (path / JOURNAL).exists()
    scenario = named["scenario"] if named else path.name
    record = RunRecord("live" if is_live else "unknown", scenario, UNRECORDED, Status.PASS)
    return _never_a_pass(record), problem


def _from_report(files: Files) -> tuple[RunRecord | None, str | None]:
    with files.open(REPORT) as file:
        report = json.loads(file.read())
    if "rejudged" in report:
        return None, "it is a later judgement of a run, and is left out"
    if report.get("partial"):
        return None, PARTIAL
    record = RunRecord.of(report, _host_log(files, report))
    # Only our own reports name a rig, and our runs always have a journal.
    if record.passed and "rig" in report and not _journal_is_closed(files):
        return _never_a_pass(record), f"its {JOURNAL} is missing or cut short"
    return record, None


def _never_a_pass(record: RunRecord) -> RunRecord:
    """An incomplete folder can still show a fail or a crash, but never a pass."""
    if record.passed or record.status is Status.PASS:
        return replace(record, status=Status.INCONCLUSIVE, passed=False, cause=Cause.EVIDENCE)
    return record


def _host_log(files: Files, report: Any) -> Evidence:
    with suppress(OSError, ValueError, LookupError, TypeError):
        pid = int(report["instances"][0])
        name = game_log_name(pid)
        return from_logs([SeatRecord(pid, name, {})], {name: open_log(files, name)})
    return Evidence()


def _journal_is_closed(files: Files) -> bool:
    with suppress(OSError), files.open(JOURNAL) as journal:
        journal.seek(max(journal.seek(0, os.SEEK_END) - TAIL_BYTES, 0))
        tail = journal.read()
        return CLOSING_RECORD in tail and tail.rstrip().endswith(b"}")
    return False
