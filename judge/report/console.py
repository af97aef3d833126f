"""The verdict on a terminal."""

from collections.abc import Iterator

from judge.evidence.model import Evidence
from judge.finding import passed
from judge.report.pointers import pointer, spell_pointer
from judge.report.terminal import say
from judge.status import Status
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
MAX_WAIVER = 80
SHOWN_PROBLEMS = 10
SHOWN_POINTERS = 3


def label(verdict: Verdict) -> str:
    """The status in capitals, after SIMULATED if the rig was."""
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
        parts.append(f"({evidence.seconds:.1f} s)")
    if verdict.ok and verdict.problems:
        parts.append("as expected:")
    if verdict.finding.cause:
        parts.append(f"[{verdict.finding.cause}]")
    if verdict.problems:
        parts.append(shorten(str(verdict.problems[0])))
    return " ".join([*parts, *(f"({caveat})" for caveat in caveats(verdict))])


def caveats(verdict: Verdict) -> Iterator[str]:
    """What a reader of the status alone would get wrong."""
    if part := verdict.evidence.header.partial:
        until = "" if part.stop is None else f" until step {part.stop}"
        yield f"partial: from step {part.first}{until}, on kept games"
    if verdict.asserted_nothing and not verdict.problems:
        yield "nothing was asserted"
    if verdict.status is verdict.expected and not verdict.ok:
        yield f"not the {verdict.expected} that the scenario expects"
    for broken in verdict.waived:
        yield f"waived: {broken.rule}, {shorten(broken.waiver, MAX_WAIVER)}"


def entry_lines(entry: Entry, evidence: Evidence) -> Iterator[str]:
    finding = entry.finding
    step = "(standing)" * entry.standing if entry.step is None else f"(step {entry.step})"
    lead = " ".join(filter(None, [finding.status.upper(), entry.name, step]))
    yield f"{lead}: {shorten(finding.message)}" if finding.message else lead
    spots = () if finding.holds else finding.at[:SHOWN_POINTERS]
    rules = [finding.rule, *finding.other_rules] if finding.status is Status.FAIL else []
    named = [f"rule{'s' * (len(rules) > 1)}: {', '.join(rules)}"] if any(rules) else []
    pointers = (spell_pointer(pointer(evidence, spot)) for spot in spots)
    for line in (*finding.details, *named, *pointers):
        yield f"     {line}"


def show_verdict(verdict: Verdict) -> None:
    held = [entry for entry in verdict.checks if entry.finding.holds]
    if also := [e.name for e in verdict.standing if e.finding.holds and e not in held]:
        held.append(Entry(passed(", ".join(dict.fromkeys(also))), "standing checks"))
    for entry in (*held, *verdict.problems[:SHOWN_PROBLEMS]):
        say("\n".join(entry_lines(entry, verdict.evidence)), COLOURS[entry.finding.status])
    if (more := len(verdict.problems) - SHOWN_PROBLEMS) > 0:
        say(f"... and {more} more in the report")
    for broken in verdict.waived:
        say(f"waived: {shorten(broken.message)}", "yellow")
    for entry in verdict.not_shown:
        say(f"not shown: {shorten(str(entry))}", "dim")
    for warning in verdict.warnings:
        say(f"warning: {shorten(warning)}", "yellow")
    show_headline(verdict)


def show_headline(verdict: Verdict) -> None:
    say(headline(verdict), f"bold {COLOURS[Status.PASS if verdict.ok else verdict.status]}")
