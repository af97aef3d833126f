"""report.md, for pasting into a ticket."""

import re

from judge.report.console import entry_lines, label, shorten
from judge.verdict import Verdict


def _text(text: object) -> str:
    """Users' text stays text."""
    return re.sub(r"[\\`*_\[\]<>|#&~!@]", r"\\\g<0>", " ".join(str(text).split()))


def report_markdown(verdict: Verdict) -> str:
    evidence, header = verdict.evidence, verdict.evidence.header
    lines = [f"# {label(verdict)}: {_text(header.scenario)}", ""]
    if header.rig == "simulated":
        lines += ["This ran on the simulated rig. It says nothing about the real game or mod.", ""]
    lines += [
        f"Attempt {header.attempt}, started {_text(header.started)}, {evidence.now.t:.1f} s.",
        "",
    ]
    for entry in verdict.problems:
        shown = "\n".join(entry_lines(entry, evidence)).splitlines()
        lines += [*(f"    {line}" for line in shown), ""]
    if verdict.warnings:
        lines += ["## Warnings", "", *(f"- {_text(warning)}" for warning in verdict.warnings), ""]
    lines += ["## Steps", "", "| # | Step | Status | Finding |", "|---|---|---|---|"]
    for step in verdict.steps:
        name, message = step.step.called or step.step.do, shorten(step.finding.message)
        lines.append(
            f"| {step.number} | {_text(name)} | {step.finding.status} | {_text(message)} |"
        )
    return "\n".join(lines) + "\n"
