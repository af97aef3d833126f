"""What a report.json says about a run that has no journal, such as one by the mod's own runner.

That runner passes a step whose bot or clip errored, and leaves the error in the step's result.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from judge.evidence.journal_format import Header
from judge.evidence.records import Aid, Remark, Trouble
from judge.finding import Cause, cause_named_in, inconclusive
from scenarios.format.steps.piloting import STUCK_EXIT

Report = Mapping[str, Any]


def header_of(report: Report) -> Header:
    return Header(
        scenario=str(report.get("scenario", "")),
        file=str(report.get("file", "")),
        attempt=int(report.get("attempt", 1)),
        started=str(report.get("started", "")),
        rig="live" if report.get("rig", "live") == "live" else "simulated",
    )


def aids_of(report: Report) -> list[Aid]:
    """The aids that were used. The report does not say when, so each counts for the whole run."""
    protected = (report.get("standInProtected") or {}).get("instances", ())
    assisted = range(len(report["instances"])) if report.get("assisted") else ()
    aids = [("protect", seat) for seat in protected] + [("hp_assist", seat) for seat in assisted]
    return [Aid(0.0, None, name, int(seat), True) for name, seat in aids]


def troubles_of(report: Report) -> list[Trouble]:
    found = [
        inconclusive(f"{place} errored, though its own runner went on: {error}", Cause.HARNESS)
        for place, result in _results(report)
        if (error := _error_in(result))
    ]
    if report["status"] != "pass":
        error = str(report.get("error", "no reason given"))
        cause = cause_named_in(error.partition("): ")[2]) or Cause.EVIDENCE
        said = f"its own runner reported {report['status']} ({error})"
        found.insert(0, inconclusive(f"{said}, which cannot be judged without a journal", cause))
    return [Trouble(0.0, None, finding, ends_run=False, bundle=()) for finding in found]


def remarks_of(report: Report) -> list[Remark]:
    remarks = []
    for place, result in _results(report):
        if result.get("exit") == STUCK_EXIT:
            remarks.append(f"{place}: the pilot got stuck")
        if result.get("reached") is False:
            remarks.append(f"{place}: its `until` never came")
    return [Remark(0.0, None, remark, derails=True) for remark in remarks]


def _results(report: Report) -> Iterator[tuple[str, Report]]:
    """Each JSON object nested in the result of a step that passed."""
    for step in report.get("steps", ()):
        waiting = [step.get("result")] if step.get("status") == "pass" else []
        while waiting:
            if isinstance(value := waiting.pop(), dict):
                yield f"step {step.get('index')} ({step.get('do')})", value
                waiting += value.values()
            elif isinstance(value, list):
                waiting += value


def _error_in(result: Report) -> str | None:
    if result.get("exit") not in (None, 0, STUCK_EXIT) and not result.get("stopped"):
        return f"exit code {result['exit']}"
    if result.get("error") and ("presses" in result or result.get("ok") is False):
        return str(result["error"])
    return "it was not ok" if result.get("ok") is False else None
