"""Fold the journal's records into Evidence. The runner feeds it the records as it writes them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from judge.evidence.log import Position
from judge.evidence.model import Evidence
from judge.evidence.records import (
    FORMAT_VERSION,
    JOURNAL,
    Aid,
    Call,
    ClipRecord,
    Digests,
    Header,
    Instant,
    Remark,
    Sample,
    SeatRecord,
    StepRecord,
    Trouble,
)
from judge.finding import Cause, Finding, Status
from scenarios.expressions.errors import Read

Record = Mapping[str, Any]
# Read-only commands are most of the journal, and are there for people: no verdict rests on them.
QUERY = "query"
QUERY_START = f'{{"kind":"{QUERY}",'.encode()
# What reading JSON of the wrong shape can raise.
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


class UnreadableRun(Exception):
    """There is nothing here to judge."""


def finding_to_json(finding: Finding) -> dict[str, Any]:
    return {"status": finding.status, "cause": finding.cause, "message": finding.message}


def _finding(data: Record) -> Finding:
    cause = Cause(data["cause"]) if data["cause"] else None
    return Finding(Status(data["status"]), str(data["message"]), cause)


def _texts(mapping: Mapping[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in mapping.items()}


def _number(value: Any) -> float:
    if not -1e12 < float(value) < 1e12:
        raise ValueError(value)
    return float(value)


class JournalReader:
    def __init__(self) -> None:
        self.header: Header | None = None
        self.log_names: list[str] = []
        self._now = Instant(0.0, {})
        self._cut_short: str | None = "the journal ends before the run does"
        self._seats: list[SeatRecord] = []
        self._marks: dict[str, list[tuple[int, float]]] = {}
        self._steps: dict[int, StepRecord] = {}
        self._calls: list[Call] = []
        self._samples: list[Sample] = []
        self._aids: list[Aid] = []
        self._remarks: list[Remark] = []
        self._troubles: list[Trouble] = []
        self._clips: dict[str, ClipRecord] = {}
        self._digests: dict[str, Digests] = {}

    def read(self, lines: Iterable[bytes]) -> None:
        """Take records for as long as they are whole and make sense."""
        for number, line in enumerate(lines, 1):
            try:
                if line.strip() and not line.startswith(QUERY_START):
                    self.add(json.loads(line))
            except MALFORMED:
                self._cut_short = f"{JOURNAL} is cut short or damaged at line {number}"
                return

    def add(self, record: Record) -> None:
        kind, t = record["kind"], _number(record["t"])
        if (self.header is None) != (kind == "run"):
            raise ValueError("the header comes first, and once")
        step = None if record.get("step") is None else int(record["step"])
        self._now = Instant(t, self._now.logs)
        match kind:
            case "mark":
                self._mark(record["log"], Position(int(record["lines"]), int(record["tail"])))
            case "call":
                args, seat = tuple(map(str, record["args"])), record["seat"]
                seconds, reply = _number(record["seconds"]), dict(record["reply"])
                self._calls.append(Call(t, seconds, step, seat and int(seat), args, reply))
            case "start" | "eval" | "end":
                self._add_to_step(kind, int(record["step"]), record)
            case "sample":
                for what, value in record["changes"].items():
                    self._samples.append(Sample(t, int(record["seat"]), what, value))
            case "run":
                self.header = self._header(record)
            case "seat":
                pid, log = int(record["pid"]), str(record["log"])
                self._seats.append(SeatRecord(pid, log, _texts(record["env"]), t))
            case "log":
                self.log_names.append(str(record["log"]))
                self._marks[record["log"]] = []
            case "aid":
                name, on = str(record["name"]), bool(record["on"])
                self._aids.append(Aid(t, step, name, int(record["seat"]), on))
            case "warning":
                self._remarks.append(Remark(t, step, str(record["message"]), record["derails"]))
            case "trouble":
                bundle = tuple(map(str, record["bundle"]))
                self._troubles.append(Trouble(t, step, _finding(record), record["endsRun"], bundle))
            case "clip" | "filmed":
                self._add_to_clip(kind, step, record)
            case "digests":
                files, earlier = _texts(record["files"]), self._digests.get(record["of"])
                digests = Digests(earlier.before, files) if earlier else Digests(files)
                self._digests[str(record["of"])] = digests
            case "closed":
                self._cut_short = None

    def _header(self, record: Record) -> Header:
        if record["version"] != FORMAT_VERSION:
            raise UnreadableRun(
                f"its journal has format {record['version']!r}, and this twoseat reads format "
                f"{FORMAT_VERSION}; upgrade twoseat"
            )
        return Header(
            scenario=str(record["scenario"]),
            file=str(record["file"]),
            attempt=int(record["attempt"]),
            started=str(record["started"]),
            rig="live" if record["rig"] == "live" else "simulated",
            video=bool(record["video"]),
            build=dict(record["build"]),
            plan=record["plan"],
            foreign_steps=tuple(map(str, record["foreignSteps"])),
        )

    def _mark(self, log: str, position: Position) -> None:
        if not 0 <= min(position) <= max(position) < 2**40:
            raise ValueError(position)
        self._marks[log].append((position.lines, self._now.t))
        self._now = Instant(self._now.t, {**self._now.logs, log: position})

    def _add_to_step(self, kind: str, index: int, record: Record) -> None:
        if kind == "start":
            if index < 0:
                raise ValueError(index)
            self._steps[index] = StepRecord(self._now)
            return
        step = self._steps[index]
        if kind == "eval":
            reads = {Read(*read): value for *read, value in record["reads"]}
            self._steps[index] = replace(step, reads={**step.reads, record["field"]: reads})
            return
        self._steps[index] = replace(
            step,
            end=self._now,
            skipped=bool(record.get("skipped")),
            result=dict(record.get("result", {})),
            stored=dict(record.get("stored", {})),
            observed=record.get("observed"),
            problem=_finding(record["problem"]) if "problem" in record else None,
        )

    def _add_to_clip(self, kind: str, step: int | None, record: Record) -> None:
        file, t = str(record["file"]), self._now.t
        if kind == "clip":
            seat, seconds, fps = int(record["seat"]), _number(record["seconds"]), int(record["fps"])
            self._clips[file] = ClipRecord(file, seat, step, seconds, fps, ordered=t)
        else:
            start = None if record["start"] is None else _number(record["start"])
            error = record["error"] and str(record["error"])
            self._clips[file] = self._clips[file]._replace(start=start, finished=t, error=error)

    def evidence(self) -> Evidence:
        """All that the journal gives. The caller adds the scenario, the logs and the files."""
        return Evidence(
            header=self.header or Header(rig="unknown"),
            seats=self._seats,
            marks=self._marks,
            steps=dict(self._steps),
            calls=self._calls,
            samples=self._samples,
            aids=self._aids,
            remarks=self._remarks,
            troubles=self._troubles,
            clips=dict(self._clips),
            digests=dict(self._digests),
            now=self._now,
            cut_short=self._cut_short,
        )
