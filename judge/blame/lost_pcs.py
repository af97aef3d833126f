"""A PC that is lost takes its game, and maybe the relay, from the others, at a time unknown."""

from judge.evidence.journal_format import PcLost
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, inconclusive
from judge.status import Status


def lost_pcs(evidence: Evidence) -> list[Finding]:
    return [
        inconclusive(f"{loss.message}, and its saves were not hashed again", Cause.HARNESS)
        for loss in evidence.recorded(PcLost)
    ]


def unless_a_pc_was_lost(finding: Finding, evidence: Evidence) -> Finding:
    if finding.status is Status.FAIL or finding.status.is_crash_or_hang:
        for loss in evidence.recorded(PcLost):
            return finding.excused(Cause.HARNESS, f"not held against the mod: {loss.pc} was lost")
    return finding
