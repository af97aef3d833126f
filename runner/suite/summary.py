"""last_suite.json, and the last lines on the console."""

from pathlib import Path
from typing import Any

from judge.report.console import COLOURS, headline, shorten
from judge.report.terminal import say
from runner.suite.job import Run
from runner.suite.outcome import SuiteOutcome


def summary_data(outcome: SuiteOutcome, *, with_reports: bool = False) -> dict[str, Any]:
    schedule, runs = outcome.schedule, outcome.schedule.runs
    digests = [run.verdict.evidence.digests for run in runs]
    return {
        "ok": outcome.exit_code == 0,
        "runs": len(runs),
        "passed": sum(run.verdict.ok for run in outcome.counted),
        "failed": [_name_and_status(run) for run in outcome.counted if not run.verdict.ok],
        "saveFilesChecked": max(
            (len(d["saves"].before) for d in digests if "saves" in d), default=0
        ),
        "saveFilesChanged": outcome.changed_files,
        "saveViolation": bool(outcome.changed_files),
        "reports": [str(run.folder / "report.md") for run in runs],
        "assisted": [
            run.job.name
            for run in runs
            if any(aid.name == "hp_assist" for aid in run.verdict.evidence.aids)
        ],
        "rig": outcome.rig,
        "complete": outcome.complete,
        "refused": list(outcome.refused),
        "retried": [_name_and_status(run) for run in runs if schedule.is_superseded(run)],
        "notRun": [job.name for job in schedule.unfinished],
        "suspectedRegressions": [run.job.case.name for run in schedule.suspected_regressions],
        "warnings": [*outcome.gaps, *outcome.warnings],
        "attempts": [
            _attempt(run, counts=not schedule.is_superseded(run))
            | ({"report": run.report} if with_reports else {})
            for run in runs
        ],
    }


def _name_and_status(run: Run) -> str:
    return f"{run.job.name}: {run.verdict.status}"


def _attempt(run: Run, *, counts: bool) -> dict[str, Any]:
    job, verdict = run.job, run.verdict
    return {
        "scenario": job.case.name,
        "file": str(job.case.file.path),
        "attempt": job.number,
        "repeat": job.repeat,
        "retry": job.retry,
        "seed": verdict.evidence.header.build.get("seed"),
        "station": run.executor or None,
        "status": verdict.status,
        "cause": verdict.finding.cause,
        "error": str(verdict.problems[0]) if verdict.problems else None,
        "interrupted": run.interrupted,
        "counts": counts,
        "folder": str(run.folder),
    }


def notices(outcome: SuiteOutcome) -> list[str]:
    """Warnings about the suite as a whole."""
    schedule = outcome.schedule
    lines = [
        f"suspected regression: {run.job.case.name} was inconclusive in the same way every time: "
        f"{shorten(str(run.verdict.problems[0]))}"
        for run in schedule.suspected_regressions
    ]
    if changed := outcome.changed_files:
        lines.append(
            f"protected files changed, which stops the suite: {shorten(', '.join(changed))}"
        )
    if left := [job.name for job in schedule.unfinished]:
        advice = "" if changed else "; repeat the command with --resume"
        lines.append(f"not finished: {shorten(', '.join(left), 200)}{advice}")
    return [*lines, *outcome.gaps, *outcome.warnings]


def summary_line(outcome: SuiteOutcome) -> str:
    counted = outcome.counted
    kind = "simulated runs" if outcome.rig == "simulated" else "runs"
    others = {
        "run again": len(outcome.schedule.runs) - len(counted),
        "refused": len(outcome.refused),
        "not finished": len(outcome.schedule.unfinished),
    }
    parts = [f"{count} {what}" for what, count in others.items() if count]
    held = f"{sum(run.verdict.ok for run in counted)} of {len(counted)} {kind} as expected"
    return "; ".join([held, *parts])


def show_summary(outcome: SuiteOutcome, index: Path | None, *, quiet: bool) -> None:
    if len(outcome.schedule.runs) + len(outcome.refused) > 1:
        if not quiet:
            _show_recap(outcome, index)
        say(summary_line(outcome), f"bold {COLOURS[outcome.status]}")
    for notice in notices(outcome):
        say(notice, "yellow")


def _show_recap(outcome: SuiteOutcome, index: Path | None) -> None:
    say("")
    for run in outcome.schedule.runs:
        if not run.verdict.ok:
            note = "run again: " if outcome.schedule.is_superseded(run) else ""
            say(f"{note}{headline(run.verdict)}", COLOURS[run.verdict.status])
    for name in outcome.refused:
        say(f"refused: {name}", "red")
    if index:
        say(f"index: {index}")
