"""`clone-motions`: a clone plays what its owner does."""

from typing import NamedTuple

from judge.checks.binding import decide
from judge.checks.encounter.census import births_at_axel
from judge.checks.games import Game, games
from judge.checks.patience import missing, ran_its_course
from judge.checks.rules import Objections, Rulebook, conclude, warning
from judge.checks.spans import Span
from judge.evidence.lines.bodies import PuppetMotion
from judge.evidence.lines.grammar import between, stream
from judge.evidence.log import Line, Log
from judge.evidence.model import Evidence
from judge.finding import Cause, Concluded, Finding, inconclusive, passed
from scenarios.format.checks import CloneMotions
from scenarios.game.objects import address_of
from scenarios.game.pad import BUTTONS
from scenarios.game.places import AXEL_II

ACTIONS = {BUTTONS["circle"]: "jump", BUTTONS["cross"]: "attack"}


class Performance(NamedTuple):
    """A clone over a stretch of its observer's log."""

    game: Game
    clone: int
    log: Log
    times: tuple[float, float]
    is_over: bool
    at_least: int
    at: Line | float


def _performances(check: CloneMotions, game: Game) -> list[Performance]:
    evidence = game.evidence
    if check.window:
        window = evidence.window(check.window)
        span, clones = Span.of(window), map(address_of, game.scene(window.opened).clones)
        log, times = game.log_during(span.start, span.end), (span.start.t, span.end.t)
        found = [Performance(game, c, log, times, True, check.at_least, times[0]) for c in clones]
    else:
        found = [
            Performance(
                game,
                born.clone,
                between(game.log, born.line, visit.following),
                (
                    evidence.time_of(born.line) or 0,
                    (visit.following and evidence.time_of(visit.following)) or evidence.now.t,
                ),
                visit.following is not None or ran_its_course(evidence),
                check.at_least,
                born.line,
            )
            for visit in game.visits(AXEL_II.location)[:1]
            for born in births_at_axel(game, visit)
        ]
    if not found:
        raise Concluded(inconclusive(f"the record shows no clone in the {game.name}'s game there"))
    return found


def _owner_did(performance: Performance) -> set[str]:
    """Which of moving, jumping and attacking the run asked of another seat."""
    (start, end), did = performance.times, set()
    for call in performance.game.evidence.calls:
        if call.seat != performance.game.seat and start <= call.t <= end:
            if call.args[:1] == ("player-input",):
                did.add("move")
            if call.args[:1] == ("player-press",):
                buttons = (BUTTONS.get(word.lower()) for word in call.args)
                did.update(ACTIONS[button] for button in buttons if button in ACTIONS)
    return did


def plays_enough_motions(performance: Performance) -> Objections:
    """The clone's address has enough different motions in its `[puppet]` lines."""
    game, played = performance.game, set()
    for receipt in stream(performance.log, PuppetMotion):
        if receipt.actor == performance.clone and receipt.motion is None:
            yield warning(f"the clone in the {game.name}'s game lacks a motion of its owner's")
        elif receipt.actor == performance.clone:
            played.add(receipt.motion)
        if len(played) >= performance.at_least:
            return
    message = (
        f"the clone in the {game.name}'s game played {len(played)} different motion(s); "
        f"expected {performance.at_least}"
    )
    if game.evidence.steps and len(_owner_did(performance)) < min(performance.at_least, 3):
        message += ", but its owner was not told to move, jump and attack"
        yield inconclusive(message, Cause.SETUP, performance.at)
    else:
        yield missing(message, overdue=performance.is_over, at=performance.at)


def _first_motion(performance: Performance) -> Line | float:
    motions = stream(performance.log, PuppetMotion)
    return next((m.line for m in motions if m.actor == performance.clone), performance.at)


RULES = Rulebook(CloneMotions, plays_enough_motions)


@decide.register
def _(check: CloneMotions, evidence: Evidence) -> Finding:
    watched = games(evidence, check.seats)
    findings = RULES.gather(watched, lambda game: _performances(check, game))
    held = watched if all(finding.holds for finding in findings) else []
    at = [_first_motion(one) for game in held for one in _performances(check, game)]
    return conclude(findings, passed(f"each clone played {check.at_least} or more motions", at))
