"""`owner-downs`: each owner goes down, and another seat revives it."""

from collections.abc import Iterator, Mapping
from typing import Any

from judge.checks.games import RecordedGame, chosen_games, games, games_that_log
from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import (
    Objections,
    asked,
    precondition,
    shown,
    standing,
    summary,
)
from judge.evidence.lines.downs import (
    Down,
    ReviveFaulted,
    ReviveRequest,
    ReviveReturned,
    ReviveStarted,
)
from judge.evidence.lines.grammar import between, read
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, failed, inconclusive, passed
from scenarios.format.checks import OwnersRevived
from scenarios.format.steps.downing import OwnerDowns
from scenarios.game.log_marks import REVIVED


def _records(owner: RecordedGame) -> list[tuple[float, Mapping[str, Any]]]:
    """What each finished `owner_downs` step that names this owner stored, and when."""
    return [
        (record.ended.t, record.stored[step.as_])
        for _, step, record in owner.evidence.finished_steps_of(OwnerDowns)
        if owner.seat in step.owners
    ]


@precondition(chosen_games, OwnersRevived)
def no_wipe_cut_the_step_short(owner: RecordedGame) -> Objections:
    """No party wipe ended `owner_downs` before this owner was tried."""
    for t, stored in _records(owner):
        if stored.get("fullParty") and not stored["owners"].get(str(owner.seat)):
            message = f"both seats went down before the {owner.name} could be revived; rerun"
            yield inconclusive(message, Cause.SETUP, t)


@asked(chosen_games, OwnersRevived)
def step_recorded_the_down(owner: RecordedGame) -> Objections:
    """An `owner_downs` step has a down, forced or natural, for each of its owners."""
    for t, stored in _records(owner):
        if not stored["owners"].get(str(owner.seat)):
            yield failed(f"`owner_downs` recorded no down of the {owner.name}", at=t)


@asked(chosen_games, OwnersRevived)
def went_down_and_stood_up(owner: RecordedGame) -> Objections:
    """The owner's log has a down, then a revive."""
    downs, overdue = read(owner.log, Down), bool(_records(owner))
    if not downs:
        yield missing(f"the {owner.name} never went down", overdue=overdue)
    elif not read(owner.log.after(downs[0].line.number), ReviveReturned):
        yield missing(f"the {owner.name} was never revived", overdue=overdue, at=downs[0].line)


@standing(chosen_games, OwnersRevived)
def revives_heal(owner: RecordedGame) -> Objections:
    """A revive ends with no fault, with the player ready, and with a quarter of full HP."""
    for fault in read(owner.log, ReviveFaulted):
        yield failed(f"the {owner.name}'s revive faulted", at=fault.line)
    previous = None
    for revive in read(owner.log, ReviveReturned):
        ended = f"the {owner.name}'s revive ended with"
        started = read(between(owner.log, previous, revive.line), ReviveStarted)[-1:]
        due = started[0].target if started else revive.hp
        if revive.hp != due or revive.hp < max(revive.max_hp // 4, 1):
            due = max(due, revive.max_hp // 4, 1)
            yield failed(f"{ended} {revive.hp} HP; expected {due}", at=revive.line)
        elif not revive.is_ready:
            yield failed(f"{ended} a fault, or with the player not ready", at=revive.line)
        previous = revive.line


@asked(chosen_games, OwnersRevived)
def another_seat_asked_for_it(owner: RecordedGame) -> Objections:
    """The revive is a partner's: another seat's log has the request."""
    for revive in read(owner.log, ReviveReturned)[:1]:
        partners = (game for game in games(owner.evidence) if game.seat != owner.seat)
        requests = (request for game in partners for request in read(game.log, ReviveRequest))
        if not any(request.sent and request.target == owner.slot for request in requests):
            overdue = was_watched(owner.evidence, revive.line, DELIVERY_SECONDS)
            message = f"no other seat asked to revive the {owner.name}"
            yield missing(message, overdue=overdue, at=revive.line)


@summary(OwnersRevived)
def _(check: OwnersRevived, evidence: Evidence) -> Finding:
    """Logs alone can pass it. It is inconclusive while an owner has not yet gone down and been
    revived, and no `owner_downs` step has ended.
    """
    owners = games(evidence, check.seats)
    downs = [read(owner.log, Down)[0].line for owner in owners]
    downs.sort(key=lambda line: evidence.time_of(line) or 0)
    return passed("each owner went down and was revived by another seat", downs)


@shown(OwnersRevived)
def _(evidence: Evidence) -> Iterator[OwnersRevived]:
    """a game revives its player"""
    if revived := games_that_log(evidence, REVIVED, "[downed] revive FAULT"):
        yield OwnersRevived([game.seat for game in revived])
