"""`hold-window`: what a scenario did in a window, it did under the hold."""

from typing import NamedTuple

from judge.checks.admission.lease import Lease, find_leases
from judge.checks.binding import decide
from judge.checks.games import HOST, Game
from judge.checks.rules import Objections, Rulebook, conclude
from judge.checks.spans import Span, spans
from judge.evidence.lines.admission import Deferred
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, inconclusive, passed
from scenarios.format.checks import HoldWindow
from scenarios.game.memory import ADMISSION_HOLD_MASK


class Covered(NamedTuple):
    span: Span
    host: Game

    @property
    def lease(self) -> Lease | None:
        """The latest whose second deferral was logged before the span."""
        opened = self.host.log_during(self.span.start, self.span.end).start
        started = [
            lease
            for lease in find_leases(self.host.evidence)
            if any(d.group == 1 and d.line.number <= opened for d in lease.all(Deferred))
        ]
        return started[-1] if started else None


def hold_began_first(covered: Covered) -> Objections:
    """The host had deferred both groups when the window opened."""
    if not covered.lease:
        message = f"the host was not yet held, or never was, at the start of {covered.span.name}"
        yield inconclusive(message, Cause.SETUP, covered.span.start.t)


def hold_outlasted_the_window(covered: Covered) -> Objections:
    """That hold had not ended when the window closed."""
    span, lease = covered.span, covered.lease
    inside = covered.host.log_during(span.start, span.end)
    if lease and lease.end and lease.end.line.number <= inside.end.lines + bool(inside.end.tail):
        when = "before" if lease.end.line.number <= inside.start else "during"
        message = f"the hold ended {when} {span.name}, after {lease.end.elapsed_ms} ms; rerun"
        yield inconclusive(message, Cause.SETUP, lease.end.line)


def frozen_at_both_ends(covered: Covered) -> Objections:
    """The host's memory showed the party and Axel frozen at each end of the window."""
    window = covered.span.window
    for moment in (window.opened, window.closed) if window else ():
        mask = covered.host.scene(moment).mask
        if mask & ADMISSION_HOLD_MASK != ADMISSION_HOLD_MASK:
            seen = f"the host's freeze mask was {mask:X}, not {ADMISSION_HOLD_MASK:X}"
            yield inconclusive(
                f"{seen}, at an end of {covered.span.name}", Cause.SETUP, moment.end.t
            )


RULES = Rulebook(HoldWindow, hold_began_first, hold_outlasted_the_window, frozen_at_both_ends)


@decide.register
def _(check: HoldWindow, evidence: Evidence) -> Finding:
    asked, host = spans(evidence, check.window), Game(evidence, HOST)
    fine = passed(f"the hold covered {', '.join(span.name for span in asked)}", asked[0].start.t)
    return conclude(RULES.apply(*(Covered(span, host) for span in asked)), fine)
