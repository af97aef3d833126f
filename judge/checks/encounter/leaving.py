"""`encounter-exit`: Continue gives each seat its selected body back, and nothing else."""

from collections.abc import Iterator

from judge.checks.encounter.census import births_at_axel, returns_from_axel, selected_body
from judge.checks.games import RecordedGame, Visit, chosen_games, games_that_log
from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import (
    Objections,
    asked,
    shown,
    standing,
    summary,
)
from judge.evidence.lines.bodies import BodyRestored, Born, PuppetMotion
from judge.evidence.lines.grammar import between, read, stream
from judge.evidence.model import Evidence
from judge.finding import Finding, failed, inconclusive, passed
from scenarios.format.checks import EncounterExit
from scenarios.game.log_marks import BODIES_BORN, FRIEND_ARRIVED, HOST_ARRIVED
from scenarios.game.objects import ROXAS


@asked(chosen_games, EncounterExit)
def came_back_from_axel(game: RecordedGame) -> Objections:
    """The seat loaded the Computer Room straight after Axel II."""
    if not returns_from_axel(game):
        yield inconclusive(f"the {game.name}'s log has no Computer Room load after Axel II")


@standing(chosen_games, EncounterExit)
def exit_is_logged_for_sora_alone(game: RecordedGame) -> Objections:
    """A Sora seat logs `encounter exit`, restoring Sora. A Roxas seat logs none."""
    for _, back in returns_from_axel(game):
        body = selected_body(game)
        exits = read(between(game.log, back.previous, back.following), BodyRestored)
        if body is ROXAS and exits:
            yield failed(
                f"the {game.name} selected Roxas, yet logged `encounter exit`", exits[0].line
            )
        elif body is not ROXAS and not exits:
            message = f"the {game.name} selected Sora, and logged no `encounter exit`"
            yield missing(message, overdue=_has_settled(game, back), at=back.load.line)
        elif exits and exits[0].body != body.object_id:
            message = f"the {game.name} restored body {exits[0].body:#x}, not {body.object_id:#x}"
            yield failed(message, at=exits[0].line)


def _has_settled(game: RecordedGame, back: Visit) -> bool:
    """Whether `encounter exit` is due by now: the seat has arrived, or was watched long enough."""
    later = game.log.after(back.load.line.number)
    arrived = later.count(HOST_ARRIVED if game.is_host else FRIEND_ARRIVED)
    return bool(arrived) or was_watched(game.evidence, back.load.line, DELIVERY_SECONDS)


@standing(chosen_games, EncounterExit)
def old_clone_is_never_driven(game: RecordedGame) -> Objections:
    """No motion is played on the Axel II clone's address until another clone is born."""
    for fight, back in returns_from_axel(game):
        if not (old := {born.clone for born in births_at_axel(game, fight)}):
            yield inconclusive(f"the {game.name}'s log does not name its clone", at=fight.load.line)
        later = between(game.log, back.load.line, back.following)
        later = between(later, None, next((born.line for born in read(later, Born)), None))
        if driven := next((m for m in stream(later, PuppetMotion) if m.actor in old), None):
            message = (
                f"the {game.name}'s game drove its old clone, {driven.actor:X}, after Continue"
            )
            yield failed(message, at=driven.line)


@summary(EncounterExit)
def _(check: EncounterExit, evidence: Evidence) -> Finding:
    """It judges the Computer Room that follows Axel II. With no moment in that room it is
    inconclusive, so logs alone can fail it, and cannot pass it when it is asked for.
    """
    return passed("after Continue each seat holds only its selected body")


@shown(EncounterExit)
def _(evidence: Evidence) -> Iterator[EncounterExit]:
    """a game that had a clone at Axel II loads the Computer Room next"""
    built = games_that_log(evidence, BODIES_BORN)
    if seats := [game.seat for game in built if births_at_axel(game) and returns_from_axel(game)]:
        yield EncounterExit(seats=seats)
