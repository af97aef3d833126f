"""The facts that history keeps about one run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple, Self

from judge.checks.admission.lease import DEADLINE, DEADLINE_MS, Lease, find_leases
from judge.evidence.lines.admission import Released
from judge.evidence.model import Evidence
from judge.finding import Cause, Concluded
from judge.status import Status

UNRECORDED = "unrecorded"
FAULTY = (Status.FAIL, Status.CRASH, Status.HANG)
MOD_PARTS = ("dll", "relay", "runtime")


class StepTaken(NamedTuple):
    name: str
    status: Status
    seconds: float | None


class HoldTiming(NamedTuple):
    outcome: str
    ms: int
    late_ms: int | None  # past the deadline, if that is what released it


class NamedMeasure(NamedTuple):
    name: str
    unit: str
    value: float


@dataclass(frozen=True)
class RunRecord:
    rig: str
    scenario: str
    build: str
    status: Status
    passed: bool = False  # it ended as its scenario expects
    cause: Cause | None = None
    steps: Sequence[StepTaken] = ()
    holds: Sequence[HoldTiming] = ()
    file: str = ""  # the scenario's, as that PC's command line named it
    digest: str = ""  # of that file; the mod's own runner records none
    steps_digest: str = ""
    started: str = ""
    seconds: float = 0.0
    measures: Sequence[NamedMeasure] = ()
    folder: Path | None = field(default=None, compare=False)

    @property
    def failed(self) -> bool:
        return not self.passed and self.status in FAULTY

    @classmethod
    def of(cls, report: Mapping[str, Any], evidence: Evidence) -> Self:
        """`report` is a report.json object; only the host's log is taken from `evidence`."""
        rig, status = str(report.get("rig", "live")), Status(report["status"])
        checks = {check["step"]: check["name"] for check in report.get("checks", ())}
        build = report.get("build", {})
        steps = [
            StepTaken(
                f"step {step['index']} ({checks.get(step['index'], step['do'])})",
                Status(step["status"]),
                float(step["seconds"]) if step.get("seconds") is not None else None,
            )
            for step in report["steps"]
        ]
        return cls(
            rig,
            str(report["scenario"]),
            _build_name(rig, build),
            status,
            passed=report.get("asExpected", status is Status.PASS) is True,
            cause=Cause(report["cause"]) if report.get("cause") else None,
            steps=steps,
            holds=_holds_in(evidence),
            file=str(report.get("file", "")),
            digest=str(build.get("scenarioSha256", "")),
            steps_digest=str(report.get("stepsSha256", build.get("scenarioSha256", ""))),
            started=str(report.get("started", "")),
            seconds=float(report.get("seconds") or 0),
            measures=[
                NamedMeasure(name, str(one["unit"]), float(one["value"]))
                for name, one in report.get("measures", {}).items()
                if isfinite(one["value"])
            ],
        )


def _build_name(rig: str, build: Mapping[str, Any]) -> str:
    if rig == "simulated":
        return f"fault {build['fault']}" if build.get("fault") else "no fault"
    digests = {part: build.get("files", {}).get(part, {}).get("sha256") for part in MOD_PARTS}
    return " ".join(f"{part} {sha[:8]}" for part, sha in digests.items() if sha) or UNRECORDED


def _holds_in(evidence: Evidence) -> list[HoldTiming]:
    try:
        return list(filter(None, map(_hold, find_leases(evidence))))
    except Concluded:
        return []


def _hold(lease: Lease) -> HoldTiming | None:
    end = lease.end
    if end is None:
        return None
    if not isinstance(end, Released):
        return HoldTiming(f"{end.outcome}, retired", end.elapsed_ms, None)
    if lease.met_a_freezing_event:  # it may wait past the deadline, and is not late for it
        return HoldTiming(f"{end.outcome}, after an event", end.elapsed_ms, None)
    late = end.elapsed_ms - DEADLINE_MS if end.outcome == DEADLINE else None
    return HoldTiming(end.outcome, end.elapsed_ms, late)
