"""report.json."""

import json
from hashlib import sha256
from typing import Any

from judge.evidence.manifest import MANIFEST, PACK_NOTE
from judge.evidence.model import Evidence
from judge.evidence.records import JOURNAL, THORN_FLOOR
from judge.finding import Finding
from judge.measures import measures_of
from judge.replay import StepVerdict
from judge.report.plain_json import json_text, plain
from judge.report.pointers import pointer
from judge.report.provenance import Rejudged, not_shown
from judge.status import Status
from judge.verdict import Entry, Verdict
from scenarios.declaration import to_json
from scenarios.format.scenario import Scenario
from scenarios.format.steps.games import Protect

DESYNC_REPORTS = "desync-reports/"
PAGE, MARKDOWN, JUNIT = "report.html", "report.md", "junit.xml"
INDEX = "index.html"  # a suite's page, beside its run folders
SUITE_PAGE = f"../{INDEX}"
WORDING = ("description", "note", "message")
REJUDGED = "rejudged"  # starts the name of each folder of later judgements


def _artifacts(evidence: Evidence) -> list[str]:
    names = evidence.files.names() if evidence.files else []
    return [
        name
        for name in names
        if not name.startswith("report.")
        and name not in (JUNIT, MANIFEST, PACK_NOTE)
        and not (name.startswith(REJUDGED) and name.endswith((PAGE, MARKDOWN)))
    ]


def media_files(evidence: Evidence) -> list[str]:
    return [name for name in _artifacts(evidence) if name.lower().endswith((".mp4", ".png"))]


def linked_files(evidence: Evidence) -> list[str]:
    """What the page links to and does not show: a crash's files, and the suite's page."""
    names = _artifacts(evidence)
    kept = [name for trouble in evidence.troubles for name in trouble.bundle if name in names]
    return [*kept, SUITE_PAGE] if JOURNAL in names else kept


def report_data(verdict: Verdict, rejudged: Rejudged | None = None) -> dict[str, Any]:
    evidence, header = verdict.evidence, verdict.evidence.header
    artifacts = _artifacts(evidence)
    report = {
        "scenario": header.scenario,
        "file": header.file,
        "attempt": header.attempt,
        "started": header.started,
        "rig": header.rig,
        "status": verdict.status,
        "cause": verdict.finding.cause,
        "partial": header.partial is not None,
        "seconds": round(evidence.seconds, 3),
        "instances": [seat.pid for seat in evidence.seats if seat.pid],
        "build": header.build,
        "warnings": verdict.warnings,
        "notShown": not_shown(verdict),
        "waived": [_waived(broken, evidence) for broken in verdict.waived],
        "assertedNothing": verdict.asserted_nothing,
        "checks": [_check(entry, evidence) for entry in verdict.checks],
        "standingChecks": [_check(entry, evidence) for entry in verdict.standing],
        "steps": [_step(step) for step in verdict.steps],
        "saved": plain(evidence.saved),
        "measures": {name: one._asdict() for name, one in measures_of(verdict).items()},
        "aids": [aid._asdict() for aid in evidence.aids],
        "artifacts": artifacts,
        "desyncCollection": _desync_collection(artifacts),
    }
    if evidence.scenario:
        report["stepsSha256"] = _steps_digest(evidence.scenario)
    if rejudged:
        report["rejudged"] = rejudged._asdict()
    if verdict.problems:
        report["error"] = str(verdict.problems[0])
    if verdict.expected is not Status.PASS:
        report |= {"expected": verdict.expected, "asExpected": verdict.ok}
    if verdict.changed_files:
        report["protectedFilesChanged"] = verdict.changed_files
    if bundle := [name for trouble in evidence.troubles for name in trouble.bundle]:
        report["bundle"] = bundle
    return report | _segments(verdict) | _conditions(verdict)


def report_json(verdict: Verdict, rejudged: Rejudged | None = None) -> str:
    return json_text(report_data(verdict, rejudged))


def _steps_digest(scenario: Scenario) -> str:
    """It changes with what is played or required, and not with the file's layout or wording."""
    parts = [to_json(scenario), *(step.as_written() for step in scenario.all_steps)]
    parts[0] |= {"name": None, "steps": len(scenario.steps), "cleanup": None}
    meant = [{key: value for key, value in part.items() if key not in WORDING} for part in parts]
    return sha256(json.dumps(plain(meant), sort_keys=True).encode()).hexdigest()


def _check(entry: Entry, evidence: Evidence) -> dict[str, Any]:
    finding = entry.finding
    return {
        "name": entry.name,
        "status": finding.status,
        "message": finding.message,
        "evidence": [pointer(evidence, spot) for spot in finding.at],
        "cause": finding.cause,
        "details": finding.details,
        "step": entry.step,
        "standing": entry.standing,
        "rules": [rule for rule in (finding.rule, *finding.other_rules) if rule],
    }


def _waived(broken: Finding, evidence: Evidence) -> dict[str, Any]:
    return {
        "rule": broken.rule,
        "why": broken.waiver,
        "message": broken.message,
        "evidence": [pointer(evidence, spot) for spot in broken.at],
    }


def _step(verdict: StepVerdict) -> dict[str, Any]:
    finding, record = verdict.finding, verdict.record
    status = Status.CRASH if finding.status is Status.HANG else finding.status
    step: dict[str, Any] = {"index": verdict.number, "do": verdict.step.do, "status": status}
    if record.end:
        step["seconds"] = round(record.end.t - record.start.t, 3)
    step["result"] = verdict.result
    if not finding.holds:
        step |= {"error": finding.message, "cause": finding.cause, "details": finding.details}
    if verdict.step.skip_if is not None:
        step["skipIf"] = verdict.step.skip_if
    return step


def _desync_collection(artifacts: list[str]) -> dict[str, Any]:
    files = [name for name in artifacts if name.startswith("desync-")]
    reports = [name for name in files if name.startswith(DESYNC_REPORTS)]
    return {
        "collectionStatus": "collected" if reports else "none",
        "reports": reports,
        "suppressionSummaries": [],
        "errors": [],
        "filesystemEvidence": files,
    }


def _segments(verdict: Verdict) -> dict[str, Any]:
    scenario = verdict.evidence.scenario
    planned = [step for step in scenario.steps if step.opens_segment] if scenario else []
    if not scenario or not planned:
        return {}
    segments: list[dict[str, Any]] = []
    for step in verdict.steps:
        if name := step.step.opens_segment:
            opened = {"startedAt": round(step.record.start.t, 3), "firstStep": step.number}
            segments.append({"name": name, "status": Status.PASS, **opened})
        in_segment = segments and step.number < len(scenario.steps)
        if in_segment and not step.finding.holds and "error" not in segments[-1]:
            error = str(Entry(step.finding, step.step.do, step.number))
            segments[-1] |= {"status": step.finding.status, "error": error}
    passes = [segment["name"] for segment in segments if segment["status"] is Status.PASS]
    route = {
        "segments": len(planned),
        "entered": len(segments),
        "passed": len(passes),
        "reached": segments[-1]["name"] if segments else None,
        "furthestPass": passes[-1] if passes else None,
        "failures": [segment["name"] for segment in segments if "error" in segment],
    }
    return {"segments": segments, "route": route}


def _conditions(verdict: Verdict) -> dict[str, Any]:
    evidence, scenario = verdict.evidence, verdict.evidence.scenario
    conditions: dict[str, Any] = {"env": [seat.env for seat in evidence.seats]}
    if scenario and scenario.player_defaults:
        overrides = evidence.header.build.get("settings", {}).get("player_defaults", {})
        conditions["playerEnv"] = scenario.player_env(overrides)
    if protected := sorted({aid.seat for aid in evidence.aids if aid.name == "protect" and aid.on}):
        steps = (step.step for step in verdict.steps)
        conditions["standInProtected"] = {
            "label": "kept on team 0 by the runner",
            "instances": protected,
            "actors": "the followed actor, while it is a player",
            "afterPilot": [s.instance for s in steps if isinstance(s, Protect) and s.after_pilot],
        }
    if any(aid.name == "hp_assist" for aid in evidence.aids):
        conditions["assisted"] = True
    if falls := [sample for sample in evidence.samples if sample.what == THORN_FLOOR]:
        conditions[THORN_FLOOR] = [{"instance": f.seat, "t": f.t, "at": f.value} for f in falls]
    return conditions
