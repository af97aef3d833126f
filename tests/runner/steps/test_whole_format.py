"""Everything that existing scenario files may hold is either played or refused by name."""

import json

import pytest

from judge.functions.sources import answer
from runner.bots.route import follow
from runner.steps import perform
from scenarios.declaration import declared_fields
from scenarios.expressions.functions import FUNCTIONS
from scenarios.format.loading import load_scenario
from scenarios.format.problems import InvalidScenario
from scenarios.format.route import ROUTE_STEPS, Heal, Route
from scenarios.format.scenario import Scenario
from scenarios.format.step import STEPS
from scenarios.format.steps.combat import FightClip, FightSample
from scenarios.format.steps.downing import Aside
from scenarios.format.steps.games import Link
from tests.runner.steps.scenes import SORA, holds, step

LAUNCH = "initTimeoutMs env mute"
STEP_FIELDS = {
    "launch": LAUNCH,
    "boot": f"{LAUNCH} timeoutSec slotMoves newGame",
    "warp": "world room door map btl evt",
    "relay": "port build content mod args",
    "runtime": "role server peerId link args env name expect timeoutMs",
    "runtime_stop": "name",
    "hang_check": "on",
    "protect": "on afterPilot",
    "crash": "ms",
    "freeze": "",
    "wait": "ms",
    "wait_until": "expr timeoutMs pollMs",
    "assert": "expr message",
    "save": "as expr",
    "checkpoint": "name",
    "kh2ctl": "args argsExpr as",
    "input": "ms lx ly rx ry",
    "press": "button ms times gapMs",
    "walk_to": "x z targetExpr body radius until timeoutMs as",
    "wander": "instances seconds seed",
    "hit_all": "op amount",
    "clear_host_enemies": "timeoutMs emptyMs pollMs as",
    "test_enemy_hp": "objectId hp as",
    "hp_assist": "on seats floor as",
    "fight": "instances seconds reach button types until sample clip clips as",
    "capture": "name",
    "clip": "name seconds fps background",
    "clip_wait": "require",
    "record": "as instances",
    "record_stop": "as instances",
    "progress_snapshot": "instances as extraRanges only compare",
    "coop_verdict": "host friends require arrivalTimeoutMs pollMs as",
    "transition_check": "instances after target timeoutMs capture as",
    "statehash_check": "instances minEnemies consecutiveSamples timeoutMs epoch as expectedFields "
    "controlInstance controlPeer allowOtherFields requireUnmatchedExtra relayOffset",
    "downed_kill": "timeoutMs require",
    "revive_guard": "on host friend holdMs aside as",
    "owner_downs": "owners gapMs timeoutMs clipSeconds holdMs aside killWhen killWhenMs "
    "killWhenTimeout fullParty fullPartyMs as",
    "press_continue": "presses gapMs timeoutMs as",
    "pilot": "route teach fromStep seconds name input allowStuck background externalEvidence "
    "revivePeer reviveHoldMs",
    "pilot_wait": "stop",
}
ROUTE_FIELDS = {
    "walk": "to tol advance",
    "door": "to room push advance settle settleSec menus",
    "hold": "keys ms",
    "press": "key times ms gapMs",
    "react": "code advance",
    "dialog": "calmSec",
    "skip": "",
    "wait_room": "room advance",
    "fight": "reach clearSec lowHp pinnedDrop escape reactGapSec downedSec retries retryFrom guard "
    "heal eventReactions dismissComboTutorial blockedThornProbe",
    "capture": "",
    "clip": "",
    "stop": "",
}
OTHER_FIELDS = {
    Scenario: "steps name description protect playerDefaults revivePolicy testOnly",
    Link: "latencyMs jitterMs lossPct",
    FightSample: "expr everyMs",
    FightClip: "instance seconds fps name background",
    Aside: "roomScope center radius",
    Route: "steps retries keys name description note",
    Heal: "keys below max",
}
PARAMETERS = {
    "peek": "rva kind index",
    "peek_at": "address kind index",
    "room": "index",
    "location": "index",
    "mission": "index",
    "actors": "index",
    "actor": "name index",
    "pos": "name index",
    "enemies": "index",
    "enemy_hps": "index",
    "enemy_clear": "distance",
    "dist": "a b",
    "log_count": "pattern index",
    "log_matches": "pattern index",
    "runtime_log": "index",
    "bridge": "index seconds",
    "puppet_error": "rec owner viewer window",
    "jitter_stats": "rec owner viewer actor settle",
    "downed_wave_order": "downed marker wave_object",
    "exists": "path",
}
SPECIAL_STEPS = """pilot_until spawn_late_birth
    reconnect_mark runtime_pause reconnect_check progress_fault_resync
    courtyard_diagnostic align_courtyard_exit approach_goa_chest dismiss_goa_map_reward"""


def test_every_field_is_declared_or_refused():
    kinds = (
        OTHER_FIELDS
        | {STEPS[do]: f"{keys} instance skipIf" for do, keys in STEP_FIELDS.items()}
        | {ROUTE_STEPS[do]: f"{keys} timeoutSec clip name" for do, keys in ROUTE_FIELDS.items()}
    )
    for kind, keys in kinds.items():
        declared = {field.key for field in declared_fields(kind)}
        assert set(keys.split()) - declared <= set(kind.unsupported), kind


def test_every_function_takes_its_parameters_in_order():
    for name, parameters in PARAMETERS.items():
        declared = [field.name for field in declared_fields(FUNCTIONS[name])]
        assert " ".join(declared).startswith(parameters), name


@pytest.mark.parametrize(
    ("kinds", "bound"), [(STEPS, perform), (ROUTE_STEPS, follow), (FUNCTIONS, answer)]
)
def test_every_declaration_is_bound(kinds, bound):
    assert [name for name, kind in kinds.items() if kind not in bound.registry] == []


def refusal(tmp_path, last, **route):
    documents = {"s": {"steps": [SORA, SORA, last]}, "r": {"steps": [step("stop")]} | route}
    for name, document in documents.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(document), encoding="utf-8")
    with pytest.raises(InvalidScenario) as refused:
        load_scenario(tmp_path / "s.json")
    return str(refused.value)


PILOT = step("pilot", route="r.json")


def test_what_is_not_played_is_refused_by_name(tmp_path):
    refusals = {do: refusal(tmp_path, step(do)) for do in SPECIAL_STEPS.split()}
    refusals["chests"] = refusal(tmp_path, holds("chests(0)"))
    refusals["teach"] = refusal(tmp_path, step("pilot", teach="folder"))
    refusals["keys"] = refusal(tmp_path, PILOT | {"input": "keys"})
    for name, why in refusals.items():
        assert name in why and "not supported" in why and "a step of your own" in why, why


@pytest.mark.parametrize(
    ("last", "route", "words"),
    [
        (step("walk_to", x=1), {}, "give x and z, or targetExpr"),
        (step("clear_host_enemies", emptyMs=40000), {}, "emptyMs < timeoutMs"),
        (step("test_enemy_hp", objectId=1, hp=1), {}, "enemy_hp_write"),
        (step("record_stop", as_="rec"), {}, "no earlier step provides"),
        (step("transition_check"), {}, "seat 2 is not launched"),
        (step("transition_check", instances=[0, 0]), {}, "two or more seats"),
        (step("revive_guard", friend=0), {}, "cannot revive itself"),
        (PILOT | {"revivePeer": 0}, {}, "cannot revive itself"),
        (PILOT, {"steps": [step("press", key="confrim")]}, "did you mean 'confirm'"),
        (PILOT, {"keys": {"jump": "Q"}}, "unknown key 'Q'"),
        (PILOT, {"steps": [step("fight", retryFrom=1)]}, "past the end"),
        (PILOT, {"steps": [step("fight", guard=True)]}, "must be a key's name"),
        (PILOT, {"steps": [step("fight", guard="gaurd")]}, "did you mean 'guard'"),
        (PILOT, {"steps": [step("fight", eventReactions=[297, 55])]}, "must be at least 297"),
        (PILOT, {"steps": [step("clip")]}, "seconds to film"),
        (
            PILOT,
            {"steps": [step("door", to=[0, 0], room=[1, 1], menus={"x": []})]},
            "not a menu id",
        ),
    ],
)
def test_a_mistake_is_named_before_anything_starts(tmp_path, last, route, words):
    assert words in refusal(tmp_path, last, **route)
