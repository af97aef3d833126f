"""`encounter-exit`: Continue gives each seat its selected body back, and nothing else."""

from judge.checks.admission.retry import CONTINUE_RULES
from judge.checks.binding import decide
from judge.checks.encounter.census import CENSUS, Look, births_at_axel, moments_in, selected_body
from judge.checks.games import HOST, Game, Visit, games
from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import Objections, Rulebook, conclude
from judge.evidence.lines.bodies import BodyRestored, Born, PuppetMotion
from judge.evidence.lines.grammar import between, read, stream
from judge.evidence.model import Evidence
from judge.evidence.scene import Moment
from judge.finding import Finding, failed, inconclusive, passed
from scenarios.format.checks import EncounterExit
from scenarios.game.log_marks import FRIEND_ARRIVED, HOST_ARRIVED
from scenarios.game.objects import ROXAS
from scenarios.game.places import AXEL_II, COMPUTER_ROOM


def _returns(game: Game) -> list[tuple[Visit, Visit]]:
    """Each stay at Axel II that the Computer Room follows, with that stay."""
    fights = {visit.load.line: visit for visit in game.visits(AXEL_II.location)}
    returns = game.visits(COMPUTER_ROOM)
    return [(fights[back.previous], back) for back in returns if back.previous in fights]


def came_back_from_axel(game: Game) -> Objections:
    """The seat loaded the Computer Room straight after Axel II."""
    if not _returns(game):
        yield inconclusive(f"the {game.name}'s log has no Computer Room load after Axel II")


def exit_is_logged_for_sora_alone(game: Game) -> Objections:
    """A Sora seat logs `encounter exit`, restoring Sora. A Roxas seat logs none."""
    body = selected_body(game)
    for _, back in _returns(game):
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


def _has_settled(game: Game, back: Visit) -> bool:
    """The exit belongs to the load, so it precedes the seat's arrival."""
    later = game.log.after(back.load.line.number)
    arrived = later.count(HOST_ARRIVED if game.seat == HOST else FRIEND_ARRIVED)
    return bool(arrived) or was_watched(game.evidence, back.load.line, DELIVERY_SECONDS)


def old_clone_is_never_driven(game: Game) -> Objections:
    """No motion is played on the Axel II clone's address until another clone is born."""
    for fight, back in _returns(game):
        if not (old := {born.clone for born in births_at_axel(game, fight)}):
            yield inconclusive(f"the {game.name}'s log does not name its clone", at=fight.load.line)
        later = between(game.log, back.load.line, back.following)
        later = between(later, None, next((born.line for born in read(later, Born)), None))
        if driven := next((m for m in stream(later, PuppetMotion) if m.actor in old), None):
            message = (
                f"the {game.name}'s game drove its old clone, {driven.actor:X}, after Continue"
            )
            yield failed(message, at=driven.line)


def _looks(game: Game, name: str | None) -> list[Look]:
    def is_back(moment: Moment) -> bool:
        seen = game.log_during(moment.start, moment.end).end.lines
        loaded = any(back.load.line.number <= seen for _, back in _returns(game))
        return loaded and game.scene(moment).location == COMPUTER_ROOM

    moments = moments_in(game, name, is_back, "in the Computer Room after Continue")
    return [Look(game, moment, [selected_body(game)]) for moment in moments]


HOST_RULES = Rulebook(EncounterExit, *CONTINUE_RULES)
LOG_RULES = Rulebook(
    EncounterExit,
    exit_is_logged_for_sora_alone,
    old_clone_is_never_driven,
    preconditions=[came_back_from_axel],
)
SCENE_RULES = Rulebook(EncounterExit, *CENSUS)


@decide.register
def _(check: EncounterExit, evidence: Evidence) -> Finding:
    chosen = games(evidence, check.seats)
    findings = HOST_RULES.apply(Game(evidence, HOST)) + LOG_RULES.apply(*chosen)
    findings += SCENE_RULES.gather(chosen, lambda game: _looks(game, check.moment))
    return conclude(findings, passed("after Continue each seat holds only its selected body"))
