"""A partial run's logs begin before it does. What came before is not its to pass or fail on."""

from judge.evidence.journal_format import Partial
from judge.evidence.log import Line
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, Spot, passed
from judge.status import Status


def _is_earlier(spot: Spot, part: Partial) -> bool:
    if isinstance(spot, Line):
        return spot.number <= part.lines_before.get(spot.log, 0)
    return spot < part.since


def _is_left_out(spot: Spot, part: Partial) -> bool:
    return isinstance(spot, Line) and any(
        after < spot.number <= last for after, last in part.left_out.get(spot.log, ())
    )


def _is_all_earlier(finding: Finding, part: Partial) -> bool:
    return bool(finding.at) and all(_is_earlier(spot, part) for spot in finding.at)


def unless_earlier(finding: Finding, evidence: Evidence) -> Finding:
    """A standing rule's objection to what came before the run decides nothing."""
    part = evidence.header.partial
    if not part or finding.holds or not _is_all_earlier(finding, part):
        return finding
    if finding.status is Status.FAIL:
        return passed().with_warnings(f"before this partial run began, {finding.message}")
    return passed()


def allowing_for_earlier_lines(finding: Finding, evidence: Evidence) -> Finding:
    """For a step's finding. A whole run would have had the earlier steps' lines, and no others."""
    part = evidence.header.partial
    is_decided = finding.status in (Status.PASS, Status.FAIL)
    if not (part and is_decided and _is_all_earlier(finding, part)):
        return finding
    if any(_is_left_out(spot, part) for spot in finding.at):
        return finding.excused(Cause.SETUP, "it rests on what was logged between two commands")
    return finding.with_warnings("it draws on what came before this partial run")
