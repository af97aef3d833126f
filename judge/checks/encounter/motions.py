"""`clone-motions`: a clone plays what its owner does."""

from collections.abc import Iterator
from typing import NamedTuple

from judge.checks.encounter.census import births_at_axel
from judge.checks.games import RecordedGame, games
from judge.checks.overdue import missing, ran_its_course
from judge.checks.rules import (
    Objections,
    asked,
    each,
    summary,
    warning,
)
from judge.checks.spans import Span
from judge.evidence.lines.bodies import PuppetMotion
from judge.evidence.lines.downs import SatOut
from judge.evidence.lines.grammar import between, read, stream
from judge.evidence.log import Log
from judge.evidence.model import Evidence
from judge.evidence.records import Instant
from judge.evidence.scene import Window
from judge.finding import Cause, Concluded, Finding, Spot, inconclusive, passed
from scenarios.format.checks import CloneMotions
from scenarios.game.log_marks import DOWN, LOAD_COMPLETE, REVIVED, STOOD_UP
from scenarios.game.objects import address_of
from scenarios.game.pad import BUTTONS
from scenarios.game.places import AXEL_II

ACTIONS = {BUTTONS["circle"]: "jump", BUTTONS["cross"]: "attack"}


class CloneInView(NamedTuple):
    """A clone over a stretch of its observer's log."""

    game: RecordedGame
    clone: int
    at_least: int
    log: Log
    times: tuple[float, float]
    at: Spot
    is_over: bool = True
    window: Span | None = None


def _in_window(game: RecordedGame, window: Window, at_least: int) -> Iterator[CloneInView]:
    span = Span.of(window)
    log, times = game.log_during(span.start, span.end), (span.start.t, span.end.t)
    for clone in game.scene(window.opened).clones:
        yield CloneInView(game, address_of(clone), at_least, log, times, times[0], window=span)


def _in_first_stay(game: RecordedGame, at_least: int) -> Iterator[CloneInView]:
    evidence = game.evidence
    for visit in game.visits(AXEL_II.location)[:1]:
        left = (visit.following and evidence.time_of(visit.following)) or evidence.now.t
        is_over = visit.following is not None or ran_its_course(evidence)
        for born in births_at_axel(game, visit):
            log = between(game.log, born.line, visit.following)
            times = evidence.time_of(born.line) or 0, left
            yield CloneInView(game, born.clone, at_least, log, times, born.line, is_over)


def _clones_in_view(check: CloneMotions, game: RecordedGame) -> list[CloneInView]:
    if check.window:
        found = list(_in_window(game, game.evidence.window(check.window), check.at_least))
    else:
        found = list(_in_first_stay(game, check.at_least))
    if not found:
        raise Concluded(inconclusive(f"the record shows no clone in the {game.name}'s game there"))
    return found


def _clones(check: CloneMotions, evidence: Evidence) -> Iterator[CloneInView | Finding]:
    return each(games(evidence, check.seats), lambda game: _clones_in_view(check, game))


def _lay_down_in(span: Span | None, owner: RecordedGame) -> bool:
    """Whether the owner was down during the span. With no span, whether it entered a room down."""
    if not span:
        return bool(read(owner.log, SatOut))
    before = owner.log_during(Instant(0, {}), span.start)
    stood_up = max(before.last_number(mark) for mark in (REVIVED, STOOD_UP, LOAD_COMPLETE))
    since = owner.log_during(Instant(0, {}), span.end).after(stood_up)
    return bool(since.count(DOWN) or read(since, SatOut))


def _owner_did(view: CloneInView) -> set[str]:
    """Which of moving, jumping and attacking the run asked of another seat."""
    (start, end), did = view.times, set()
    for call in view.game.evidence.calls:
        if call.seat != view.game.seat and start <= call.t <= end:
            if call.args[:1] == ("player-input",):
                did.add("move")
            if call.args[:1] == ("player-press",):
                buttons = (BUTTONS.get(word.lower()) for word in call.args)
                did.update(ACTIONS[button] for button in buttons if button in ACTIONS)
    return did


@asked(_clones, CloneMotions)
def plays_enough_motions(view: CloneInView) -> Objections:
    """The clone's address has enough different motions in its `[puppet]` lines."""
    game, played = view.game, set()
    for receipt in stream(view.log, PuppetMotion):
        if receipt.actor == view.clone and receipt.motion is None:
            yield warning(f"the clone in the {game.name}'s game lacks a motion of its owner's")
        elif receipt.actor == view.clone:
            played.add(receipt.motion)
        if len(played) >= view.at_least:
            return
    message = (
        f"the clone in the {game.name}'s game played {len(played)} different motion(s); "
        f"expected {view.at_least}"
    )
    owners = (owner for owner in games(game.evidence) if owner.seat != game.seat)
    if game.evidence.steps and len(_owner_did(view)) < min(view.at_least, 3):
        message += ", but its owner was not told to move, jump and attack"
        yield inconclusive(message, Cause.SETUP, view.at)
    elif any(_lay_down_in(view.window, owner) for owner in owners):
        yield inconclusive(f"{message}, but its owner was down", Cause.SETUP, view.at)
    else:
        yield missing(message, overdue=view.is_over, at=view.at)


def _first_motion(view: CloneInView) -> Spot:
    motions = stream(view.log, PuppetMotion)
    return next((m.line for m in motions if m.actor == view.clone), view.at)


@summary(CloneMotions)
def _(check: CloneMotions, evidence: Evidence) -> Finding:
    """Without a window, it judges the first stay at Axel II. Logs alone can pass it.

    Too few motions are inconclusive (setup) if the run did not have the owner move, jump and
    attack, or if the owner was down. Bare logs cannot show what the owner was told, so ask for it
    only on a run in which it did all three. It warns of a motion that the clone's banks lack.
    """
    watched = games(evidence, check.seats)
    at = [_first_motion(one) for game in watched for one in _clones_in_view(check, game)]
    return passed(f"each clone played {check.at_least} or more motions", at)
