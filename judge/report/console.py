"""The verdict on a terminal."""

from collections.abc import Iterator

from judge.evidence.model import Evidence
from judge.finding import Status
from judge.report.pointers import pointer, spell_pointer
from judge.report.terminal import say
from judge.verdict import Entry, Verdict

COLOURS = {
    Status.PASS: "green",
    Status.FAIL: "red",
    Status.CRASH: "red",
    Status.HANG: "red",
    Status.INCONCLUSIVE: "yellow",
    Status.SKIPPED: "dim",
}
MAX_MESSAGE = 400
SHOWN_PROBLEMS = 10
SHOWN_POINTERS = 3


def label(verdict: Verdict) -> str:
    """A simulated result must never read like a live one."""
    simulated = verdict.evidence.header.rig == "simulated"
    return f"{'SIMULATED ' if simulated else ''}{verdict.status.upper()}"


def shorten(text: str, length: int = MAX_MESSAGE) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def headline(verdict: Verdict) -> str:
    evidence, header = verdict.evidence, verdict.evidence.header
    parts = [f"[{label(verdict)}]"]
    if header.scenario:
        parts.append(f"{header.scenario} #{header.attempt}")
    if evidence.scenario:
        parts.append(f"({evidence.now.t:.1f} s)")
    if verdict.ok and verdict.problems:
        parts.append("as expected:")
    if verdict.finding.cause:
        parts.append(f"[{verdict.finding.cause}]")
    if verdict.problems:
        parts.append(shorten(str(verdict.problems[0])))
    return " ".join(parts)


def entry_lines(entry: Entry, evidence: Evidence) -> Iterator[str]:
    finding = entry.finding
    step = "" if entry.step is None else f"(step {entry.step})"
    lead = " ".join(filter(None, [finding.status.upper(), entry.name, step]))
    yield f"{lead}: {shorten(finding.message)}" if finding.message else lead
    spots = () if finding.holds else finding.at[:SHOWN_POINTERS]
    for line in (*finding.details, *(spell_pointer(pointer(evidence, spot)) for spot in spots)):
        yield f"     {line}"


def show_verdict(verdict: Verdict) -> None:
    held = [entry for entry in verdict.checks if entry.finding.holds]
    for entry in (*held, *verdict.problems[:SHOWN_PROBLEMS]):
        say("\n".join(entry_lines(entry, verdict.evidence)), COLOURS[entry.finding.status])
    if (more := len(verdict.problems) - SHOWN_PROBLEMS) > 0:
        say(f"... and {more} more in the report")
    for warning in verdict.warnings:
        say(f"warning: {shorten(warning)}", "yellow")
    say(headline(verdict), f"bold {COLOURS[Status.PASS if verdict.ok else verdict.status]}")
