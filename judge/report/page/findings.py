"""The problems, checks and steps that a reader can click, and where each one leads."""

from contextlib import suppress
from typing import Any, NamedTuple

from judge.evidence.log import Line
from judge.finding import Concluded, Finding
from judge.report.page import DAMAGED
from judge.report.pointers import pointer
from judge.report.summary import step_subject
from judge.status import Status
from judge.verdict import Entry, Verdict

LISTED_POINTERS = 20


class Item(NamedTuple):
    title: str
    step: int | None
    finding: Finding
    text: str
    expression: str  # its step's, unless the text has it
    t: float | None  # where a click seeks
    span: tuple[float, float] | None  # the stretch of the run that it is about
    pointers: list[dict[str, Any]]

    @property
    def lines(self) -> list[Line]:
        return [spot for spot in self.finding.at if isinstance(spot, Line)]

    @property
    def target(self) -> dict[str, Any]:
        lines = [[line.log, line.number] for line in self.lines]
        return {"t": self.t, "span": self.span, "lines": lines}


class Findings(NamedTuple):
    problems: list[Item]
    waived: list[Item]
    held_checks: list[Item]
    standing: list[Item]  # those that are in neither list above
    steps: list[Item]
    unplayed_steps: int

    def cited_lines(self) -> list[Line]:
        items = (*self.problems, *self.waived, *self.held_checks, *self.standing, *self.steps)
        return list(dict.fromkeys(line for item in items for line in item.lines))


def list_findings(verdict: Verdict) -> Findings:
    scenario = verdict.evidence.scenario
    steps = [Entry(s.finding, s.step.called or s.step.do, s.number) for s in verdict.steps]
    listed = [*verdict.checks, *verdict.problems]
    standing = [
        entry
        for entry in verdict.standing
        if entry not in listed and entry.finding.status is not Status.FAIL
    ]
    return Findings(
        [_item(entry, verdict) for entry in verdict.problems],
        [_item(Entry(broken, broken.rule), verdict) for broken in verdict.waived],
        [_item(entry, verdict) for entry in verdict.checks if entry.finding.holds],
        [_item(entry, verdict) for entry in standing],
        [_item(entry, verdict) for entry in steps],
        len(scenario.all_steps) - len(steps) if scenario else 0,
    )


def _item(entry: Entry, verdict: Verdict) -> Item:
    evidence, finding = verdict.evidence, entry.finding
    pointers = [pointer(evidence, spot) for spot in finding.at[:LISTED_POINTERS]]
    times = [found["t"] for found in pointers if "t" in found]
    text, expression, span = finding.message, "", None
    if evidence.scenario and entry.step is not None and entry.step in evidence.steps:
        step, record = evidence.scenario.all_steps[entry.step], evidence.steps[entry.step]
        text = text or step_subject(step)
        if (written := step.as_written().get("expr", "")) not in text:
            expression = written
        span = (record.start.t, (record.end or evidence.now).t)
        if name := step.named_window:
            with suppress(Concluded, *DAMAGED):
                window = evidence.window(name)
                span = (window.opened.start.t, window.closed.end.t)
        times.append(span[finding.status is not Status.PASS])
    times += [trouble.t for trouble in evidence.troubles if trouble.finding == finding]
    t = next(iter(times), None)
    return Item(entry.name or "the run", entry.step, finding, text, expression, t, span, pointers)
