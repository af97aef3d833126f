"""Whether the build of a recorded run could have logged a line."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import NamedTuple

from judge.evidence.journal_format import LinesKnown
from judge.evidence.lines.grammar import forms_of, needed_kinds
from judge.evidence.log import Log
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, inconclusive
from scenarios.expressions.functions import LogCount, LogMatches
from scenarios.log_lines.build import Build, UnknownLine
from scenarios.log_lines.form import VALUE, LineForm
from scenarios.log_lines.known import KnownLines
from scenarios.log_lines.search import GAP, SoughtLine

MOST_LINES_TRIED = 500
CANNOT_APPEAR = "this depends on a line that cannot appear: "


def build_of(evidence: Evidence) -> Build:
    known = next(iter(evidence.recorded(LinesKnown)), LinesKnown())
    declared = (*known.declared, *(evidence.scenario.lines if evidence.scenario else ()))
    return Build(known.formats, declared, evidence.header.rig == "simulated")


def was_seen(evidence: Evidence, sought: SoughtLine) -> bool:
    """Whether any seat's log has a line of that form."""
    keys = (f"{key.removeprefix(GAP)}=" for key in sought.keys)
    parts = [sought.tag and f"[{sought.tag}", *sought.head.split(VALUE), *keys]
    for name in (seat.log for seat in evidence.seats if seat.log in evidence.now.logs):
        if name in evidence.logs:
            log = Log(evidence.logs[name], evidence.now.logs[name])
            rarest = min(filter(None, map(str.strip, parts)), key=log.count)
            lines = islice(log.find(rarest), MOST_LINES_TRIED)
            if KnownLines(LineForm.of(line.text) for line in lines).has(sought):
                return True
    return False


class Search(NamedTuple):
    pattern: str
    is_regex: bool

    @classmethod
    def of(cls, call: LogCount | LogMatches) -> Search:
        return cls(call.pattern, isinstance(call, LogMatches))


def unknown_line_of(search: Search, evidence: Evidence) -> UnknownLine | None:
    return build_of(evidence).cannot_match(*search, partial(was_seen, evidence))


def undecided_without(line: UnknownLine) -> Finding:
    cause = Cause.HARNESS if line.only_unmodelled else Cause.EVIDENCE
    return inconclusive(CANNOT_APPEAR + line.message, cause)


def allowing_for_the_build(
    findings: list[Finding], consulted: Iterable[type], evidence: Evidence
) -> list[Finding]:
    """A rule's findings, or inconclusive if the DLL lacks a line that the rule consulted."""
    build = build_of(evidence)
    if build.is_simulator or not build.formats:
        return findings
    for kind in (kind for base in consulted for kind in needed_kinds(base)):
        ways = [[form._replace(keys=())] for form in forms_of(kind) if form.tag]
        if line := build.cannot_log(ways, partial(was_seen, evidence)):
            undecided = undecided_without(line)
            objections = [f"unjudged: {each.message}" for each in findings if not each.holds]
            return [undecided.with_details(*objections[:1])]
    return findings
