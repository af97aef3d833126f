"""The stretches of a run that a check is asked about."""

from typing import NamedTuple

from judge.evidence.model import Evidence
from judge.evidence.records import Call, Instant
from judge.evidence.scene import Window
from judge.finding import Concluded, inconclusive
from scenarios.format.steps.evidence import ProgressSnapshot


class Span(NamedTuple):
    name: str
    start: Instant
    end: Instant
    steps: tuple[int, int]  # the first and the last
    window: Window | None = None

    @classmethod
    def of(cls, window: Window) -> Span:
        opened, closed = window.opened, window.closed
        return cls(f'"{window.name}"', opened.start, closed.end, (opened.step, closed.step), window)


def dealt_hits(evidence: Evidence) -> list[Call]:
    return [call for call in evidence.calls if call.args[:2] == ("hit", "damage")]


def _around_the_hits(evidence: Evidence) -> list[Span]:
    """For a file with no windows: its `hit damage` steps, out to the snapshots around them."""
    finished = {index for index, _, _ in evidence.finished_steps()}
    hits = [call.step for call in dealt_hits(evidence) if call.step in finished]
    if not hits:
        return []
    snapshots = {index: step for index, step, _ in evidence.finished_steps_of(ProgressSnapshot)}
    first, last = hits[0], hits[-1]
    before = max((index for index in snapshots if index < first), default=None)
    after = min((index for index in snapshots if index > last), default=None)
    if (
        before is not None
        and after is not None
        and snapshots[after].compare == snapshots[before].as_
    ):
        first, last = before, after
    start, end = evidence.steps[first].start, evidence.steps[last].end or evidence.now
    return [Span(f"the hits (steps {first} to {last})", start, end, (first, last))]


def recorded_spans(evidence: Evidence) -> list[Span]:
    return [Span.of(window) for window in evidence.windows()] or _around_the_hits(evidence)


def spans(evidence: Evidence, window: str | None) -> list[Span]:
    """That window, or all that the run recorded. Concludes inconclusive if there is none."""
    found = recorded_spans(evidence) if window is None else [Span.of(evidence.window(window))]
    if not found:
        raise Concluded(inconclusive("the run recorded no window, and no `hit damage` step"))
    return found
