"""`owner-downs`: each owner goes down, and another seat revives it."""

from collections.abc import Mapping
from typing import Any

from judge.checks.binding import decide
from judge.checks.games import Game, games
from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import Objections, Rulebook, conclude
from judge.evidence.lines.downs import Down, ReviveRequest, ReviveReturned
from judge.evidence.lines.grammar import read
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, failed, inconclusive, passed
from scenarios.format.checks import OwnersRevived
from scenarios.format.steps.downing import OwnerDowns


def _records(owner: Game) -> list[tuple[float, Mapping[str, Any]]]:
    """What each finished `owner_downs` step that names this owner stored, and when."""
    return [
        (record.end.t, record.stored[step.as_])
        for _, step, record in owner.evidence.finished_steps()
        if isinstance(step, OwnerDowns) and owner.seat in step.owners and record.end
    ]


def no_wipe_cut_the_step_short(owner: Game) -> Objections:
    """A party wipe that ends `owner_downs` early leaves an owner untried."""
    for t, stored in _records(owner):
        if stored.get("fullParty") and not stored["owners"].get(str(owner.seat)):
            message = f"both seats went down before the {owner.name} could be revived; rerun"
            yield inconclusive(message, Cause.SETUP, t)


def step_recorded_the_down(owner: Game) -> Objections:
    """An `owner_downs` step has a down, forced or natural, for each of its owners."""
    for t, stored in _records(owner):
        if not stored["owners"].get(str(owner.seat)):
            yield failed(f"`owner_downs` recorded no down of the {owner.name}", at=t)


def went_down_and_stood_up(owner: Game) -> Objections:
    """The owner's log has a down, then a revive."""
    downs, overdue = read(owner.log, Down), bool(_records(owner))
    if not downs:
        yield missing(f"the {owner.name} never went down", overdue=overdue)
    elif not read(owner.log.after(downs[0].line.number), ReviveReturned):
        yield missing(f"the {owner.name} was never revived", overdue=overdue, at=downs[0].line)


def revives_heal(owner: Game) -> Objections:
    """A revive ends with no fault, and with at least a quarter of full HP."""
    for revive in read(owner.log, ReviveReturned):
        due = max(revive.max_hp // 4, 1)
        if revive.fault or revive.hp < due:
            seen = f"the {owner.name}'s revive ended with {revive.hp} HP and fault={revive.fault}"
            yield failed(f"{seen}; expected {due} HP and no fault", at=revive.line)


def another_seat_asked_for_it(owner: Game) -> Objections:
    """The revive is a partner's: another seat's log has the request."""
    for revive in read(owner.log, ReviveReturned)[:1]:
        partners = (game for game in games(owner.evidence) if game.seat != owner.seat)
        requests = (request for game in partners for request in read(game.log, ReviveRequest))
        if not any(request.sent and request.target == owner.seat for request in requests):
            overdue = was_watched(owner.evidence, revive.line, DELIVERY_SECONDS)
            message = f"no other seat asked to revive the {owner.name}"
            yield missing(message, overdue=overdue, at=revive.line)


RULES = Rulebook(
    OwnersRevived,
    step_recorded_the_down,
    went_down_and_stood_up,
    revives_heal,
    another_seat_asked_for_it,
    preconditions=[no_wipe_cut_the_step_short],
)


@decide.register
def _(check: OwnersRevived, evidence: Evidence) -> Finding:
    owners = games(evidence, check.seats)
    finding = conclude(RULES.apply(*owners), passed())
    if not finding.holds:
        return finding
    downs = [read(owner.log, Down)[0].line for owner in owners]
    downs.sort(key=lambda line: evidence.time_of(line) or 0)
    return passed("each owner went down and was revived by another seat", downs)
