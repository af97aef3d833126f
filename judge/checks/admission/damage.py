"""`hold-no-damage`: nothing hurts the host while it is held."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from judge.checks.admission.admitted import shows_a_hold
from judge.checks.admission.lease import Lease, holds
from judge.checks.aids import unassisted, unprotected
from judge.checks.rules import Objections, asked, shown, standing, summary, warning
from judge.evidence.budgets import BOSS_HITS, HP_LOSSES, is_spent
from judge.evidence.lines.admission import LossInHold, TracedLoss
from judge.evidence.lines.downs import Down, DownForced
from judge.evidence.lines.grammar import between, read
from judge.evidence.lines.hits import DealtHit, Hit
from judge.evidence.log import Line
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, failed, inconclusive, passed
from scenarios.format.checks import Admission, AdmissionRetry, HoldNoDamage

SAMPLE_LAG_SECONDS = 0.25


class Loss(NamedTuple):
    line: Line
    actor: int
    delta: int


def _losses(lease: Lease) -> list[Loss]:
    held = lease.held
    losses = [Loss(loss.line, loss.actor, loss.delta) for loss in lease.all(LossInHold)]
    losses += [Loss(loss.line, loss.actor, loss.delta) for loss in lease.host.losses(held)]
    return losses + [Loss(row.line, row.arg, row.value) for row in read(held, TracedLoss)]


def _was_dealt(lease: Lease, loss: Loss) -> bool:
    """Whether `kh2ctl hit` caused the loss: [apply] follows it, and no enemy's [hit] is logged."""
    later = read(lease.held.after(loss.line.number), DealtHit)
    if not later or later[0].victim != loss.actor:
        return False
    return not any(
        hit.victim == loss.actor for hit in read(between(lease.held, None, later[0].line), Hit)
    )


def _was_forced(lease: Lease, line: Line) -> bool:
    """Whether the run had forced a down during the hold, before that line."""
    return bool(read(between(lease.held, None, line), DownForced))


def _own_losses(lease: Lease, *, dealt: bool) -> Iterator[Loss]:
    for loss in _losses(lease):
        is_own = loss.actor == lease.host.own_body_at(loss.line)
        if is_own and _was_dealt(lease, loss) == dealt and not _was_forced(lease, loss.line):
            yield loss


def _downs(lease: Lease, *, dealt: bool) -> Iterator[Down]:
    """The host's downs in the hold: those that the run caused (`dealt`), or the others."""
    for down in read(lease.held, Down):
        own = lease.host.own_body_at(down.line)
        killed = any(
            own in (None, hit.victim) for hit in read(lease.held.after(down.line.number), DealtHit)
        )
        if (_was_forced(lease, down.line) or killed) == dealt:
            yield down


@standing(holds, HoldNoDamage, Admission, AdmissionRetry)
def host_takes_no_damage(lease: Lease) -> Objections:
    """The host's own body loses no HP between the deferral and the release."""
    if loss := next(_own_losses(lease, dealt=False), None):
        yield failed(f"the host's player lost {-loss.delta} HP during {lease.name}", at=loss.line)
    elif down := next(_downs(lease, dealt=False), None):
        yield failed(f"the host's player went down during {lease.name}", at=down.line)


@asked(holds, HoldNoDamage, Admission, AdmissionRetry)
def no_dealt_hit_lands_on_the_host(lease: Lease) -> Objections:
    """No `kh2ctl hit` or forced down hurts the host's player in the hold. Its clone may be hit."""
    forced = read(lease.held, DownForced)
    if loss := next(_own_losses(lease, dealt=True), None):
        message = f"`kh2ctl hit` took {-loss.delta} HP from the host's player during {lease.name}"
        yield failed(message, at=loss.line)
    elif down := next(_downs(lease, dealt=True), None) or next(iter(forced), None):
        message = f"the run itself downed the host's player during {lease.name}"
        yield inconclusive(message, Cause.SETUP, down.line)


def _unlogged_losses(lease: Lease) -> Objections:
    """Inconclusive if a loss after the decision could be hidden by the spent [hp] budget."""
    if not lease.decision or not is_spent(lease.held, HP_LOSSES):
        return
    waiting, host = lease.held.after(lease.decision.line.number), lease.host
    spent = f"between the decision and the release of {lease.name}, with the [hp] budget spent"
    if hits := [
        hit for hit in read(waiting, Hit) if host.own_body_at(hit.line) in (None, hit.victim)
    ]:
        yield inconclusive(f"{hits[0].attacker} may have hurt the host {spent}", at=hits[0].line)
    elif lease.met_a_freezing_event and is_spent(waiting, BOSS_HITS) and not host.samples_of("hp"):
        yield inconclusive(f"no line would show a hit {spent}", at=lease.decision.line)


@standing(holds, HoldNoDamage, Admission, AdmissionRetry)
def every_loss_is_someone_elses(lease: Lease) -> Objections:
    """If an actor lost HP in the hold, the log shows that it is not the host's player."""
    yield from _unlogged_losses(lease)
    for loss in _losses(lease):
        lost = f"actor {loss.actor:X} lost {-loss.delta} HP during {lease.name}"
        if (own := lease.host.own_body_at(loss.line)) is None:
            yield inconclusive(f"{lost}, and no line says which body is the host's", at=loss.line)
        elif loss.actor != own and not _was_dealt(lease, loss):
            yield warning(f"{lost}; it is not the host's player, and no `kh2ctl hit` did it")


@asked(holds, HoldNoDamage, AdmissionRetry)
def sampled_hp_never_falls(lease: Lease) -> Objections:
    """The host's HP in memory does not fall during the hold, whatever the log says."""
    evidence, start = lease.evidence, lease.evidence.time_of(lease.start)
    if start is None:
        return
    marks = evidence.marks[lease.start.log]
    end = max((t for lines, t in marks if lines <= lease.held.end.lines), default=start)
    for forced in read(lease.held, DownForced)[:1]:
        end = min(end, (evidence.time_of(forced.line) or end) - SAMPLE_LAG_SECONDS)
    samples = lease.host.samples_of("hp")
    for before, after in pairwise(samples):
        if start + SAMPLE_LAG_SECONDS < after.t <= end and after.value < before.value:
            message = f"the host's HP fell from {before.value} to {after.value} during {lease.name}"
            yield failed(message, at=after.t)


@standing(holds, HoldNoDamage, AdmissionRetry)
def host_could_have_been_hurt(lease: Lease) -> Objections:
    """The host was neither on team 0 nor assisted during the hold."""
    yield from unprotected(lease.host, lease.host.own_body_at(lease.start), *lease.times)
    yield from unassisted(lease.host, *lease.times)


@summary(HoldNoDamage)
def _(check: HoldNoDamage, evidence: Evidence) -> Finding:
    """Live check 2. The host's own body is known by its address: from the `born` line, or else
    from an `[hp]` line that no `kh2ctl hit` caused.

    It is inconclusive if the host was on team 0 or assisted (setup), or if an actor lost HP and
    nothing says which body is the host's. So is a down that the run forced (setup), and a hit on
    the host after the decision once the `[hp]` budget is spent. It warns when another actor loses
    HP that no `kh2ctl hit` took.
    """
    held = holds(check, evidence)
    return passed(f"the host's player lost no HP in {len(held)} hold(s)", at=held[-1].start)


@shown(HoldNoDamage)
def _(evidence: Evidence) -> Iterator[HoldNoDamage]:
    """a log shows a hold"""
    if shows_a_hold(evidence):
        yield HoldNoDamage()
