"""Decide whether a failure is the mod's."""

from contextlib import suppress

from judge.evidence.model import Evidence
from judge.evidence.records import Instant
from judge.finding import Cause, Concluded, Finding, Status, cause_named_in
from scenarios.format.step import Step
from scenarios.format.steps.downing import DownedKill, OwnerDowns, PressContinue
from scenarios.game.log_marks import PARTY_WIPE
from scenarios.game.objects import Team

# The game over follows the last down by about a second.
ORDERED_WITHIN_SECONDS = 5


def apportion(finding: Finding, step: Step, derailment: str | None) -> Finding:
    if finding.status is not Status.FAIL:
        return finding
    if cause := cause_named_in(finding.message):
        return finding.excused(cause)
    if step.setup:
        return finding.excused(Cause.SETUP)
    # That step fails only for a game over while a seat stands, which nothing excuses.
    if derailment and not isinstance(step, OwnerDowns):
        return finding.excused(Cause.SETUP, f"the run was already derailed: {derailment}")
    return finding


def recorded_derailment(evidence: Evidence, index: int, now: Instant) -> str | None:
    """What had put the run off its course before that step ended, if anything."""
    for remark in evidence.remarks:
        if remark.derails and remark.t <= now.t:
            return remark.message
    with suppress(Concluded):
        return _unordered_wipe(evidence.as_of(now, index))
    return None


def _unordered_wipe(evidence: Evidence) -> str | None:
    wipes = list(evidence.game_log(0).find(PARTY_WIPE))
    if not wipes or (when := evidence.time_of(wipes[-1])) is None:
        return None
    orders = [call.t for call in evidence.calls if call.args[:1] == ("hit",)]
    for _, step, record in evidence.finished_steps():
        ended = (record.end or record.start).t
        if isinstance(step, PressContinue) and ended >= when:
            return None
        if isinstance(step, DownedKill):
            orders.append(record.start.t)
        elif isinstance(step, OwnerDowns) and step.full_party:
            orders.append(min(ended, when))
    if any(0 <= when - order <= ORDERED_WITHIN_SECONDS for order in orders):
        return None
    return f"the whole party went down unasked ({wipes[-1].log}:{wipes[-1].number})"


def seats_on_team_zero(evidence: Evidence, now: Instant) -> list[int]:
    """Switching `protect` off does not restore the team, which has misled before."""
    teams = {
        sample.seat: sample.value
        for sample in evidence.samples
        if sample.what == "team" and sample.value is not None and sample.t <= now.t
    }
    protected = {aid.seat for aid in evidence.aids if aid.name == "protect" and aid.t <= now.t}
    return sorted(seat for seat in protected if teams.get(seat) == Team.UNHITTABLE)
