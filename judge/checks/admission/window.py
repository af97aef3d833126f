"""`hold-window`: what a scenario did in a window, it did under the hold."""

from typing import NamedTuple

from judge.checks.admission.lease import Lease, find_leases
from judge.checks.games import RecordedGame, host_game
from judge.checks.rules import Objections, asked, summary
from judge.checks.spans import Span, spans
from judge.evidence.lines.admission import Deferred
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, inconclusive, passed
from scenarios.format.checks import HoldWindow
from scenarios.game.memory import ADMISSION_HOLD_MASK


class SpanInAHold(NamedTuple):
    """A span that should lie inside one of the host's holds."""

    span: Span
    host: RecordedGame

    @property
    def lease(self) -> Lease | None:
        """The last lease that had deferred both groups when the span began."""
        opened = self.host.log_during(self.span.start, self.span.end).start
        started = [
            lease
            for lease in find_leases(self.host.evidence)
            if any(d.group == 1 and d.line.number <= opened for d in lease.all(Deferred))
        ]
        return started[-1] if started else None


def _windows(check: HoldWindow, evidence: Evidence) -> list[SpanInAHold]:
    return [SpanInAHold(span, host_game(evidence)) for span in spans(evidence, check.window)]


@asked(_windows, HoldWindow)
def hold_began_first(covered: SpanInAHold) -> Objections:
    """The host had deferred both groups when the window opened."""
    if not covered.lease:
        message = f"the host was not yet held, or never was, at the start of {covered.span.name}"
        yield inconclusive(message, Cause.SETUP, covered.span.start.t)


@asked(_windows, HoldWindow)
def hold_outlasted_the_window(covered: SpanInAHold) -> Objections:
    """That hold had not ended when the window closed."""
    span, lease = covered.span, covered.lease
    inside = covered.host.log_during(span.start, span.end)
    if lease and lease.end and lease.end.line.number <= inside.end.lines + bool(inside.end.tail):
        when = "before" if lease.end.line.number <= inside.start else "during"
        message = f"the hold ended {when} {span.name}, after {lease.end.elapsed_ms} ms; rerun"
        yield inconclusive(message, Cause.SETUP, lease.end.line)


@asked(_windows, HoldWindow)
def frozen_at_both_ends(covered: SpanInAHold) -> Objections:
    """The host's memory showed the party and Axel frozen at each end of the window."""
    window = covered.span.window
    for moment in (window.opened, window.closed) if window else ():
        mask = covered.host.scene(moment).mask
        if mask & ADMISSION_HOLD_MASK != ADMISSION_HOLD_MASK:
            seen = f"the host's freeze mask was {mask:X}, not {ADMISSION_HOLD_MASK:X}"
            yield inconclusive(
                f"{seen}, at an end of {covered.span.name}", Cause.SETUP, moment.end.t
            )


@summary(HoldWindow)
def _(check: HoldWindow, evidence: Evidence) -> Finding:
    """It never fails. A missed hold is inconclusive (setup)."""
    covered = spans(evidence, check.window)
    return passed(f"the hold covered {', '.join(s.name for s in covered)}", covered[0].start.t)
