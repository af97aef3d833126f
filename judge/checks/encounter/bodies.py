"""`bodies`: one body for each seat in each game at Axel II."""

from judge.checks.binding import decide
from judge.checks.encounter.census import CENSUS, Look, births_at_axel, encounter_body, moments_in
from judge.checks.games import Game, games
from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import Objections, Rulebook, conclude
from judge.evidence.lines.bodies import BirthFailed, Construction, PrologueOff
from judge.evidence.lines.grammar import read
from judge.evidence.model import Evidence
from judge.evidence.scene import Moment
from judge.finding import Cause, Finding, failed, inconclusive, passed
from scenarios.format.checks import Bodies
from scenarios.game.objects import DUAL_WIELD, Body, address_of
from scenarios.game.places import AXEL_II


def _other_bodies(game: Game) -> list[Body]:
    return [encounter_body(other) for other in games(game.evidence) if other.seat != game.seat]


def mod_builds_prologue_bodies(game: Game) -> Objections:
    """The run has a second seat, and did not switch the prologue's bodies off."""
    if off := read(game.log, PrologueOff):
        yield inconclusive(f"the {game.name} ran with `[prologue] off`", Cause.SETUP, off[0].line)
    if len(game.evidence.seats) < 2:
        yield inconclusive("there is only one seat", Cause.SETUP)


def one_bound_pair_for_each_load(game: Game) -> Objections:
    """Each load of Axel II builds one bound pair of bodies, and none is refused."""
    for failure in read(game.log, BirthFailed):
        if failure.site in (None, AXEL_II.name):
            yield failed(f"the {game.name}'s game could not bind its clone", at=failure.line)
    for visit in game.visits(AXEL_II.location):
        if (count := len(births_at_axel(game, visit))) != 1:
            message = f"the {game.name}'s load of Axel II built {count} bound pairs, not 1"
            yield failed(message, at=visit.load.line)
    for born in births_at_axel(game)[:1]:
        built = read(game.log, Construction)
        if not any(one.bound and one.at == AXEL_II.location[:2] for one in built):
            message = f"the {game.name} logged no bound `[prologue] construction` at Axel II"
            overdue = was_watched(game.evidence, born.line, DELIVERY_SECONDS)
            yield missing(message, overdue=overdue, at=born.line)


def born_as_selected(game: Game) -> Objections:
    """A Roxas seat is built dual-wielding and a Sora seat as Sora, in every game."""
    for born in births_at_axel(game):
        own = encounter_body(game)
        if born.local_key != own.key:
            message = f"the {game.name}'s own body has key {born.local_key}, not {own.key}"
            yield failed(message, at=born.line)
        others = _other_bodies(game)
        if (born.clone_object, born.clone_key) not in [(b.object_id, b.key) for b in others]:
            yield failed(
                f"the clone in the {game.name}'s game is object {born.clone_object} with key "
                f"{born.clone_key}; expected {others[0].object_id} with key {others[0].key}",
                at=born.line,
            )


def clone_has_its_own_status(game: Game) -> Objections:
    """A clone that shared the player's status record would share its HP."""
    for born in births_at_axel(game):
        if born.status == born.local_status or born.clone == born.local:
            yield failed(f"the clone shares the {game.name}'s status record", at=born.line)


def dual_wield_has_its_form(look: Look) -> Objections:
    """Each dual-wield body is in form 10, and has a handle to its drive-form row."""
    for actor in look.scene.actors:
        if actor["name"] != DUAL_WIELD.name:
            continue
        body = f"{look.where} holds {actor['name']} at {actor['address']}"
        if not (state := look.scene.forms.get(address_of(actor))):
            yield inconclusive(f"{body}, whose form was not read", at=look.moment.end.t)
        elif state.form != DUAL_WIELD.form or not state.row_handle:
            seen = f"in form {state.form} with row handle {state.row_handle:#x}"
            yield failed(
                f"{body} {seen}; expected form {DUAL_WIELD.form} and a handle", look.moment.end.t
            )


def _looks(game: Game, name: str | None) -> list[Look]:
    def is_at_axel(moment: Moment) -> bool:
        # The location changes when a load is requested; the bodies come later.
        seen = game.log_during(moment.start, moment.end).end.lines
        loads = [load for load in game.loads if load.line.number <= seen]
        left = max((load.line.number for load in loads), default=0)
        built = any(left < born.line.number <= seen for born in births_at_axel(game))
        loaded = built or (bool(loads) and loads[-1].location == AXEL_II.location)
        return loaded and game.scene(moment).location == AXEL_II.location

    moments = moments_in(game, name, is_at_axel, "at Axel II")
    return [Look(game, moment, [encounter_body(game), *_other_bodies(game)]) for moment in moments]


LOG_RULES = Rulebook(
    Bodies,
    one_bound_pair_for_each_load,
    born_as_selected,
    clone_has_its_own_status,
    preconditions=[mod_builds_prologue_bodies],
)
SCENE_RULES = Rulebook(Bodies, *CENSUS, dual_wield_has_its_form)


@decide.register
def _(check: Bodies, evidence: Evidence) -> Finding:
    chosen = games(evidence, check.seats)
    findings = LOG_RULES.apply(*chosen)
    if all(finding.cause is not Cause.SETUP for finding in findings):
        findings += SCENE_RULES.gather(chosen, lambda game: _looks(game, check.moment))
    return conclude(findings, passed("each game holds one body for each seat, as selected"))
