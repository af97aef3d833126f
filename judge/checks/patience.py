"""When a line that has not come is the mod's fault, and when the record just stops too soon."""

from judge.evidence.log import Line
from judge.evidence.model import Evidence
from judge.finding import Finding, Spots, failed, inconclusive


def was_watched(evidence: Evidence, since: Line, seconds: float) -> bool:
    """Whether the runner went on reading every log for that long. Bare logs never show it."""
    seen = evidence.time_of(since)
    ended = next((trouble.t for trouble in evidence.troubles if trouble.ends_run), evidence.now.t)
    return seen is not None and min(ended, evidence.now.t) - seen >= seconds


def missing(message: str, *, overdue: bool, at: Spots = None) -> Finding:
    if overdue:
        return failed(message, at)
    return inconclusive(f"{message}, as far as the record goes", at=at)
