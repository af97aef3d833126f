"""Spoil the bodies at Axel II, their motions, and what Continue leaves of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from controls.catalogue import forgeries
from controls.catalogue.control import ANY_RULE, INCONCLUSIVE, Case, control
from controls.spoiling.logs import appended, doubled, inserted, reworded, with_fields, without
from controls.spoiling.not_applicable import need
from controls.spoiling.records import (
    SPARE_ADDRESS,
    ActorChange,
    new_actor,
    steps_between,
    watched_for_longer,
    with_actors,
    with_calls,
    with_scenes,
)
from judge.checks.encounter import bodies, census, leaving, motions
from judge.checks.encounter.census import births_at_axel, selected_body
from judge.checks.games import Visit
from judge.evidence.lines.bodies import BodyRestored, Born, Construction, PuppetMotion
from judge.evidence.lines.grammar import read
from judge.evidence.model import Evidence
from judge.evidence.records import Call
from judge.evidence.scene import Scene
from scenarios.format.checks import Bodies, EncounterExit
from scenarios.game.objects import DUAL_WIELD, KEYBLADES, ROXAS, SORA, Actor, ObjectType
from scenarios.game.places import AXEL_II, COMPUTER_ROOM

EXIT = "encounter exit"


def _born(case: Case) -> Born:
    return need(births_at_axel(case.game))[-1]


def _steps_at_axel(case: Case) -> list[int]:
    game = case.game
    stays = ((b, v) for v in game.visits(AXEL_II.location) for b in births_at_axel(game, v))
    return [
        s for born, stay in stays for s in steps_between(game.evidence, born.line, stay.following)
    ]


def _returns(case: Case) -> list[Visit]:
    fights = [visit.load.line for visit in case.game.visits(AXEL_II.location)]
    return need([back for back in case.game.visits(COMPUTER_ROOM) if back.previous in fights])


def _at_axel(case: Case, change: ActorChange) -> Evidence:
    return with_actors(case.evidence, case.seat, _steps_at_axel(case), change)


def _steps_back(case: Case) -> list[int]:
    stays = (steps_between(case.evidence, b.load.line, b.following) for b in _returns(case))
    return [step for stay in stays for step in stay]


def _after_continue(case: Case, change: ActorChange) -> Evidence:
    return with_actors(case.evidence, case.seat, _steps_back(case), change)


def _scenes_at_axel(case: Case, change: Callable[[Scene], Scene]) -> Evidence:
    spoiled = with_scenes(case.evidence, case.seat, _steps_at_axel(case), change)
    need(spoiled is not case.evidence)
    return spoiled


def _less_one(name: str, actors: Sequence[Actor]) -> list[Actor]:
    lost = next((actor for actor in actors if actor["name"] == name), None)
    return [actor for actor in actors if actor is not lost]


def _renamed(old: str, new: str, actors: Sequence[Actor]) -> list[Actor]:
    return [{**actor, "name": new} if actor["name"] == old else actor for actor in actors]


@control("the {seat} runs with the prologue off", ANY_RULE, INCONCLUSIVE, checks=[Bodies])
def _(case: Case) -> Evidence:
    return appended(case.evidence, case.game.log, "[prologue] off (control)")


@control(
    "the {seat}'s pair is not bound",
    bodies.one_bound_pair_for_each_load,
    asserts=f"born site={AXEL_II.name} bound=1",
)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, births_at_axel(case.game), bound=0)


@control("the {seat}'s pair is built twice", bodies.one_bound_pair_for_each_load)
def _(case: Case) -> Evidence:
    return doubled(case.evidence, _born(case))


@control("the {seat} logs no construction", bodies.one_bound_pair_for_each_load)
def _(case: Case) -> Evidence:
    return watched_for_longer(without(case.evidence, read(case.game.log, Construction)))


@control("the {seat}'s own body has another key", bodies.born_as_selected, asserts=r"localKey=\d")
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, births_at_axel(case.game), localKey=0)


@control("the {seat}'s clone is a plain Roxas", bodies.born_as_selected, asserts=r"cloneObject=\d")
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, births_at_axel(case.game), cloneObject=ROXAS.object_id)


@control("the {seat} shares its status with the clone", bodies.clone_has_its_own_status)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, [_born(case)], status=f"{_born(case).local_status:X}")


@control(
    "the {seat}'s game lacks a dual-wield body",
    census.holds_just_the_due_bodies,
    asserts=DUAL_WIELD.name,
    checks=[Bodies],
)
def _(case: Case) -> Evidence:
    return _at_axel(case, partial(_less_one, DUAL_WIELD.name))


@control(
    "the {seat}'s game has a dual-wield body in Sora's place",
    census.holds_just_the_due_bodies,
    asserts=SORA.name,
    checks=[Bodies],
)
def _(case: Case) -> Evidence:
    return _at_axel(case, partial(_renamed, SORA.name, DUAL_WIELD.name))


def _blade_lost(blade: str, case: Case) -> Evidence:
    return _at_axel(case, partial(_less_one, blade))


def _blade_left(blade: str, case: Case) -> Evidence:
    return _after_continue(case, lambda actors: [*actors, new_actor(blade, ObjectType.WEAPON)])


for _blade in KEYBLADES:
    _lost, _left = partial(_blade_lost, _blade), partial(_blade_left, _blade)
    control(
        f"the {{seat}}'s game is one {_blade} short",
        census.holds_just_their_keyblades,
        asserts=_blade,
        checks=[Bodies],
    )(_lost)
    control(
        f"a stray {_blade} stays with the {{seat}}",
        census.holds_just_their_keyblades,
        asserts=_blade,
        checks=[EncounterExit],
    )(_left)


@control("the {seat}'s member 0 is a plain Roxas", census.plays_its_own_body, checks=[Bodies])
def _(case: Case) -> Evidence:
    return _scenes_at_axel(case, lambda scene: replace(scene, member0=ROXAS.object_id))


def _forms_with(case: Case, **fields: int) -> Evidence:
    def change(scene: Scene) -> Scene:
        need(any(actor["name"] == DUAL_WIELD.name for actor in scene.actors))
        return replace(
            scene, forms={a: state._replace(**fields) for a, state in scene.forms.items()}
        )

    return _scenes_at_axel(case, change)


@control("a dual-wield body is in form 0 for the {seat}", bodies.dual_wield_has_its_form)
def _(case: Case) -> Evidence:
    return _forms_with(case, form=0)


@control("a dual-wield body has no form row for the {seat}", bodies.dual_wield_has_its_form)
def _(case: Case) -> Evidence:
    return _forms_with(case, row_handle=0)


@control("the {seat} never loads the Computer Room", leaving.came_back_from_axel, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return without(case.evidence, [back.load for back in _returns(case)])


@control(
    "the Sora {seat} is still Roxas after Continue",
    census.holds_just_the_due_bodies,
    asserts=SORA.name,
    checks=[EncounterExit],
)
def _(case: Case) -> Evidence:
    return _after_continue(case, partial(_renamed, SORA.name, ROXAS.name))


@control(
    "a dual-wield body stays with the {seat}",
    census.holds_just_the_due_bodies,
    asserts=DUAL_WIELD.name,
    checks=[EncounterExit],
)
def _(case: Case) -> Evidence:
    return _after_continue(case, lambda actors: [*actors, new_actor(DUAL_WIELD.name)])


@control("the {seat}'s member 0 is not restored", census.plays_its_own_body, checks=[EncounterExit])
def _(case: Case) -> Evidence:
    unrestored = partial(replace, member0=DUAL_WIELD.object_id)
    return with_scenes(case.evidence, case.seat, _steps_back(case), unrestored)


@control(
    "the Sora {seat} logs no `encounter exit`", leaving.exit_is_logged_for_sora_alone, asserts=EXIT
)
def _(case: Case) -> Evidence:
    return watched_for_longer(without(case.evidence, read(case.game.log, BodyRestored)))


@control("the Sora {seat} restores another body", leaving.exit_is_logged_for_sora_alone)
def _(case: Case) -> Evidence:
    exits = read(case.game.log, BodyRestored)
    return reworded(case.evidence, exits, r"body 0x\w+", f"body {ROXAS.object_id:#x}")


@control(
    "the Roxas {seat} logs `encounter exit`", leaving.exit_is_logged_for_sora_alone, asserts=EXIT
)
def _(case: Case) -> Evidence:
    need(selected_body(case.game) is ROXAS)
    restoring = f"restoring the selected body {ROXAS.object_id:#x}"
    text = f"[prologue] {EXIT} at={COMPUTER_ROOM.logged_room} evt=0: {restoring}"
    return inserted(case.evidence, _returns(case)[0].load.line, text)


@control(
    "the {seat}'s game drives its old clone",
    leaving.old_clone_is_never_driven,
    asserts=f"room={COMPUTER_ROOM.logged_room}.*puppet",
)
def _(case: Case) -> Evidence:
    back = _returns(case)[0].load.line
    old = need([born for born in births_at_axel(case.game) if born.line.number < back.number])[-1]
    return inserted(case.evidence, back, forgeries.motion(old.clone))


def _owner_performed(case: Case, evidence: Evidence) -> Evidence:
    """A still clone is the mod's fault only if its owner was told to move, jump and attack."""
    if case.check.window:
        when = evidence.window(case.check.window).opened.end.t
    else:
        when = need(evidence.time_of(need(births_at_axel(case.game))[0].line))
    orders = [("player-input",), ("player-press", "circle"), ("player-press", "cross")]
    return with_calls(evidence, *(Call(when, 0, None, 1 - case.seat, args, {}) for args in orders))


@control("the clone in the {seat}'s game plays no motion", motions.plays_enough_motions)
def _(case: Case) -> Evidence:
    receipts = read(case.game.log, PuppetMotion)
    return _owner_performed(case, with_fields(case.evidence, receipts, actor=f"{SPARE_ADDRESS:X}"))


@control("the clone in the {seat}'s game plays one motion too few", motions.plays_enough_motions)
def _(case: Case) -> Evidence:
    receipts = read(case.game.log, PuppetMotion)
    kept = list(dict.fromkeys(receipt.motion for receipt in receipts))[: case.check.at_least - 1]
    others = [receipt for receipt in receipts if receipt.motion not in kept]
    return _owner_performed(case, with_fields(case.evidence, others, actor=f"{SPARE_ADDRESS:X}"))
