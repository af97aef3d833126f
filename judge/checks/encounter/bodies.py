"""`bodies`: one body for each seat in each game at Axel II."""

from collections.abc import Iterator

from judge.checks.coop.session import came_together
from judge.checks.encounter.census import (
    BodyCensus,
    births_at_axel,
    censuses,
    encounter_body,
    games_with_clones,
    other_bodies,
)
from judge.checks.games import RecordedGame, games_that_log
from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import (
    Objections,
    asked,
    shown,
    standing,
    summary,
)
from judge.checks.waivers import unless_a_seat_left
from judge.evidence.lines.bodies import BirthFailed, Born, Construction
from judge.evidence.lines.grammar import read
from judge.evidence.model import Evidence
from judge.finding import Finding, failed, inconclusive, passed
from scenarios.format.checks import Bodies
from scenarios.game import log_marks
from scenarios.game.objects import DUAL_WIELD, address_of
from scenarios.game.places import AXEL_II


@standing(games_with_clones, Bodies)
def one_bound_pair_for_each_load(game: RecordedGame) -> Objections:
    """No clone fails to bind, and each load of Axel II with a partner builds one bound pair."""
    everyone = range(len(game.evidence.seats))
    in_pair = len(everyone) == 2  # what a third seat should be given is not documented
    unbound = [
        missing(f"the {game.name}'s game could not bind its clone", overdue=in_pair, at=one.line)
        for one in read(game.log, BirthFailed)
    ]
    for visit in game.visits(AXEL_II.location):
        if (count := len(births_at_axel(game, visit))) != 1:
            message = f"the {game.name}'s load of Axel II built {count} bound pairs, not 1"
            overdue = in_pair and (count > 1 or came_together(game, visit))
            unbound.append(missing(message, overdue=overdue, at=visit.load.line))
    yield from (unless_a_seat_left(finding, game.evidence, everyone) for finding in unbound)
    for born in births_at_axel(game):
        built = read(game.log.after(game.room_around(born.line).start), Construction)
        if not any(one.bound and one.at == AXEL_II.location[:2] for one in built):
            message = f"the {game.name} logged no bound `[prologue] construction` at Axel II"
            overdue = was_watched(game.evidence, born.line, DELIVERY_SECONDS)
            yield missing(message, overdue=overdue, at=born.line)


@standing(games_with_clones, Bodies)
def born_as_selected(game: RecordedGame) -> Objections:
    """A Roxas seat is built dual-wielding and a Sora seat as Sora, in every game."""
    for born in births_at_axel(game):
        own = encounter_body(game)
        if born.local_key != own.key:
            message = f"the {game.name}'s own body has key {born.local_key}, not {own.key}"
            yield failed(message, at=born.line)
        others = other_bodies(game)
        if (born.clone_object, born.clone_key) not in [(b.object_id, b.key) for b in others]:
            yield failed(
                f"the clone in the {game.name}'s game is object {born.clone_object} with key "
                f"{born.clone_key}; expected {others[0].object_id} with key {others[0].key}",
                at=born.line,
            )


@standing(games_with_clones, Bodies)
def clone_has_its_own_status(game: RecordedGame) -> Objections:
    """The clone has a status record of its own. With the player's, it would share its HP."""
    for born in read(game.log, Born):
        if born.status == born.local_status or born.clone == born.local:
            yield failed(f"the clone shares the {game.name}'s status record", at=born.line)


@asked(censuses, Bodies)
def dual_wield_has_its_form(census: BodyCensus) -> Objections:
    """Each dual-wield body is in form 10, and has a handle to its drive-form row."""
    for actor in census.scene.actors:
        if actor["name"] != DUAL_WIELD.name:
            continue
        body = f"{census.where} holds {actor['name']} at {actor['address']}"
        if not (state := census.scene.forms.get(address_of(actor))):
            yield inconclusive(f"{body}, whose form was not read", at=census.moment.end.t)
        elif state.form != DUAL_WIELD.form or not state.row_handle:
            seen = f"in form {state.form} with row handle {state.row_handle:#x}"
            yield failed(
                f"{body} {seen}; expected form {DUAL_WIELD.form} and a handle", census.moment.end.t
            )


@summary(Bodies)
def _(check: Bodies, evidence: Evidence) -> Finding:
    """A seat's selection is its `KH2COOP_PROFILE`. Without a journal, it is the body that the
    seat's own game built.

    It is inconclusive with one seat or `[prologue] off` (setup), and with no moment at Axel II. So
    logs alone can fail it, and cannot pass it when it is asked for.
    """
    return passed("each game holds one body for each seat, as selected")


@shown(Bodies)
def _(evidence: Evidence) -> Iterator[Bodies]:
    """a game builds the prologue's bodies"""
    if games_that_log(evidence, log_marks.BODIES_BORN, "[prologue] construction "):
        yield Bodies()
