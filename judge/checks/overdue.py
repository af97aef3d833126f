"""When a line that has not come is the mod's fault, and when the record just stops too soon."""

from judge.evidence.log import Line
from judge.evidence.model import Evidence
from judge.finding import Finding, Spots, failed, unreadable

# Ample for a message to cross a bad link, and for both logs to show it.
DELIVERY_SECONDS = 5


def ran_its_course(evidence: Evidence) -> bool:
    """Whether a journal shows the scenario played this far as written."""
    stopped = evidence.cut_short or any(
        t.ends_run and t.t <= evidence.now.t for t in evidence.troubles
    )
    steps = evidence.steps.values()
    return bool(steps) and not stopped and not any(step.problem for step in steps)


def was_watched(evidence: Evidence, since: Line, seconds: float) -> bool:
    """Whether the runner went on reading every log for that long. Bare logs never show it."""
    seen = evidence.time_of(since)
    ended = next((trouble.t for trouble in evidence.troubles if trouble.ends_run), evidence.now.t)
    return seen is not None and min(ended, evidence.now.t) - seen >= seconds


def missing(message: str, *, overdue: bool, at: Spots = None) -> Finding:
    if overdue:
        return failed(message, at)
    return unreadable(f"{message}, as far as the record goes", at=at)
