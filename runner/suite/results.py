"""The files that a suite leaves beside its run folders."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.evidence.files import REPORT
from judge.evidence.loading import RUN_NAME
from judge.finding import Cause
from judge.history.page import ListedRun, SuiteView, index_html
from judge.history.reading import read_run
from judge.history.record import RunRecord
from judge.history.reliability import marks
from judge.history.runs_with_one_name import with_distinct_names
from judge.history.sections import sections_of
from judge.report.console import shorten
from judge.report.data import INDEX, JUNIT, PAGE
from judge.report.junit import junit_xml
from judge.report.terminal import say
from judge.report.writing import as_bytes, replacing
from judge.status import Status
from runner.recording.folder import safe_stem
from runner.suite.job import Run
from runner.suite.outcome import SuiteOutcome
from runner.suite.summary import notices, summary_data, summary_line

SUMMARY = "last_suite.json"
EARLIER_RUNS = 20  # of each scenario, to tell the flaky and the slow by
LIVE_CHECKS_JSON, LIVE_CHECKS_MARKDOWN = LIVE_CHECKS_FILES = "live_checks.json", "live_checks.md"


def withdraw_results(out: Path, *, live_checks: bool = False) -> None:
    """Delete the last suite's results, so that nobody takes them for this command's.

    An incomplete summary stays: it is no pass, and its suite may still be running.
    """
    for path in (out / name for name in (SUMMARY, JUNIT, INDEX, *LIVE_CHECKS_FILES * live_checks)):
        try:
            if path.is_file() and not (path.name == SUMMARY and _is_incomplete(path)):
                path.unlink(missing_ok=True)
        except OSError as error:
            say(f"warning: an earlier suite's results may remain: {error}", error=True)


def _is_incomplete(summary: Path) -> bool:
    with suppress(ValueError, LookupError, TypeError):
        return json.loads(summary.read_bytes())["complete"] is False
    return False


def write_progress(outcome: SuiteOutcome) -> None:
    with suppress(OSError):  # the write at the end reports it
        _write(outcome, SUMMARY, _summary)


def write_results(outcome: SuiteOutcome) -> Path | None:
    """Write each result file, even if another cannot be written. Gives the index page."""
    written = {}
    for name, text in {JUNIT: _junit, INDEX: _index, SUMMARY: _summary}.items():
        try:
            written[name] = _write(outcome, name, text)
        except Exception as error:
            # Programs act on the other two, so without them the suite has not passed.
            notes = outcome.warnings if name == INDEX else outcome.gaps
            notes.append(f"cannot write {outcome.out / name}: {error}")
    return written.get(INDEX)


def _write(outcome: SuiteOutcome, name: str, text: Callable[[SuiteOutcome], str]) -> Path:
    with replacing(outcome.out / name) as file:
        file.write(as_bytes(text(outcome)))
    return outcome.out / name


def _summary(outcome: SuiteOutcome) -> str:
    return json.dumps(summary_data(outcome), indent=1) + "\n"


def _junit(outcome: SuiteOutcome) -> str:
    return junit_xml({"rig": outcome.rig, **case} for case in _junit_cases(outcome))


def _junit_cases(outcome: SuiteOutcome) -> Iterator[Mapping[str, Any]]:
    """A test case for each run, and for whatever else keeps the suite from passing."""
    schedule = outcome.schedule
    suspected = {run.folder for run in schedule.suspected_regressions}
    for run in schedule.runs:
        report = run.report | {"runAgain": schedule.is_superseded(run)}
        if run.folder in suspected:
            report["error"] = f"suspected regression, the same every time: {report['error']}"
        yield report
    unearned = {"status": Status.INCONCLUSIVE, "cause": Cause.HARNESS}
    for job in schedule.unfinished:
        yield unearned | {"scenario": job.case.name, "attempt": job.number, "error": "not finished"}
    for name, why in outcome.refused.items():
        yield {"scenario": name, "status": Status.FAIL, "error": f"refused: {why}"}
    if changed := sorted(outcome.changed_between_runs):
        error = f"changed: {shorten(', '.join(changed))}"
        yield {"scenario": "protected files", "status": Status.FAIL, "error": error}
    for gap in outcome.gaps:
        yield unearned | {"scenario": "the suite", "error": gap}


def _index(outcome: SuiteOutcome) -> str:
    schedule, runs = outcome.schedule, outcome.schedule.runs
    own = [replace(RunRecord.of(r.report, r.verdict.evidence), folder=r.folder) for r in runs]
    earlier = _earlier(outcome)
    listed = [
        _listed(run, marks(record, own, earlier), counts=not schedule.is_superseded(run))
        for run, record in zip(runs, own, strict=True)
    ]
    view = SuiteView(outcome.status, summary_line(outcome), listed, outcome.refused, earlier)
    # With one run of each, the tables would only repeat the list, and pandas is slow to load.
    repeated = len(runs) > len({run.job.case for run in runs})
    sections = sections_of(with_distinct_names(own)) if repeated else []
    return index_html(own, sections, notices(outcome), outcome.out, view)


def _earlier(outcome: SuiteOutcome) -> list[RunRecord]:
    """The latest runs of the suite's scenarios that other suites left in the output folder."""
    own = {run.folder.name for run in outcome.schedule.runs}
    folders: dict[str, list[Path]] = {safe_stem(r.job.case.name): [] for r in outcome.schedule.runs}
    for report in sorted(outcome.out.glob(f"*/{REPORT}")):
        if (named := RUN_NAME.fullmatch(report.parent.name)) and named[0] not in own:
            folders.get(named["scenario"], []).append(report.parent)
    found = (read_run(path)[0] for paths in folders.values() for path in paths[-EARLIER_RUNS:])
    return list(filter(None, found))


def _listed(run: Run, marked: Sequence[str], *, counts: bool) -> ListedRun:
    verdict, seed = run.verdict, run.verdict.evidence.header.build.get("seed")
    remarks = {
        f"cause: {verdict.finding.cause}": verdict.finding.cause,
        "as expected": verdict.ok and verdict.problems,
        f"retry {run.job.retry}": run.job.retry,
        "interrupted": run.interrupted,
        "run again": not counts,
        f"seed {seed}": seed is not None,
        f"on {run.executor}": run.executor and seed is None,
    }
    return ListedRun(
        run.job.name,
        verdict.status,
        f"{run.folder.name}/{PAGE if (run.folder / PAGE).exists() else ''}",
        verdict.evidence.now.t,
        [remark for remark, applies in remarks.items() if applies],
        shorten(str(verdict.problems[0])) if verdict.problems else "",
        verdict.evidence.header.scenario,
        counts,
        marked,
    )
