import json

import jsonschema
import pytest

import scenarios.cli
from scenarios.builder import (
    BOTH,
    CHARACTERS,
    FORMS,
    HOST,
    HoldWindow,
    OwnHpUnchanged,
    Plan,
    SaveIdentity,
    formula,
)
from scenarios.builder.formula import any_of, enemies, hp, length, location, saved, where
from scenarios.expressions.functions import FUNCTIONS
from scenarios.format.loading import BUNDLED, load_scenario
from scenarios.format.problems import InvalidScenario
from scenarios.format.schema import scenario_schema
from scenarios.format.step import STEPS
from scenarios.game.places import AXEL_II
from tests.runner.playing import call


def booted():
    plan = Plan("mine")
    for seat in BOTH:
        plan.boot(seat)
    return plan


def test_a_window_with_a_precondition_and_checks(tmp_path):
    plan = booted()
    with plan.window("clone-hits") as hits:
        for seat in BOTH:
            plan.hit_clone(seat, amount=2)
    plan.require(HoldWindow(hits))
    plan.check(OwnHpUnchanged(hits), SaveIdentity(hits, rows=[CHARACTERS, FORMS]))

    path = plan.write(tmp_path)

    assert [step.as_written() for step in load_scenario(path).scenario.steps[2:]] == [
        {"do": "open_window", "name": "clone-hits"},
        {"do": "hit_clone", "amount": 2},
        {"do": "hit_clone", "amount": 2, "instance": 1},
        {"do": "close_window", "name": "clone-hits"},
        {"do": "check", "name": "hold-window", "window": "clone-hits", "setup": True},
        {"do": "check", "name": "hp", "window": "clone-hits"},
        {"do": "check", "name": "save-identity", "window": "clone-hits"},
    ]
    assert (tmp_path / json.loads(path.read_bytes())["$schema"]).is_file()


@pytest.mark.parametrize(
    ("built", "source"),
    [
        (lambda: (hp(0) - 1) * 2 < saved("it's"), """(hp(0) - 1) * 2 < saved["it's"]"""),
        (
            lambda: ~((hp(0) > 1) | (hp(1) > 1)) & (1 + hp(0) == 2),
            "not (hp(0) > 1 or hp(1) > 1) and 1 + hp(0) == 2",
        ),
        (lambda: (hp(0) > 1) & "hp(1) > 1 or 0", "hp(0) > 1 and (hp(1) > 1 or 0)"),
        (
            lambda: any_of("hp(0) > 1", "hp(1) > 1", hp(2) > 1),
            "hp(0) > 1 or hp(1) > 1 or hp(2) > 1",
        ),
        (lambda: length("enemies(0)") > 0, "len(enemies(0)) > 0"),
        (lambda: location(1) == AXEL_II.location, "location(1) == [2, 20, 0, 137, 137, 137]"),
        (
            lambda: length(where(enemies(0), lambda e: e["name"] == "x')")),
            """len([item for item in enemies(0) if item['name'] == "x')"])""",
        ),
    ],
)
def test_formulas_quote_and_bracket_themselves(built, source):
    assert str.__str__(built()) == source


def test_nested_filters_keep_their_items_apart():
    nested = where(enemies(0), lambda a: where(enemies(1), lambda b: a["hp"] == b["hp"]))
    assert "item1['hp'] == item['hp']" in str.__str__(nested)


def test_pythons_own_and_is_refused():
    with pytest.raises(TypeError, match="use &"):
        _ = (hp(0) > 1) and (hp(1) > 1)


def test_conditions_without_brackets_are_refused():
    with pytest.raises(TypeError, match="each in brackets"):
        _ = hp(0) > 0 & hp(1) > 0


def test_a_bit_mask_is_not_taken_for_a_condition():
    with pytest.raises(TypeError, match="test bits"):
        _ = hp(0) & 4


def test_a_plan_that_the_runner_would_refuse_is_not_written(tmp_path):
    plan = booted()
    plan.assert_(saved("never") == hp(HOST))
    with pytest.raises(InvalidScenario, match="never"):
        plan.write(tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_builder_offers_every_step_and_function():
    assert [name for name in STEPS if not (hasattr(Plan, name) or hasattr(Plan, f"{name}_"))] == []
    assert [name for name in FUNCTIONS if not hasattr(formula, name)] == []


def test_the_generated_files_are_not_stale():
    assert call(scenarios.cli.main, "generate", "--check") == (0, "", "")


def test_a_stale_file_is_noticed(tmp_path):
    call(scenarios.cli.main, "generate", "--out", tmp_path)
    next(tmp_path.glob("*.json")).write_text("{}")
    assert call(scenarios.cli.main, "generate", "--check", "--out", tmp_path)[0] == 1


def test_list_shows_every_bundled_scenario():
    listed = call(scenarios.cli.main, "list")[1]
    names = [path.name for path in BUNDLED.glob("*.json")]
    assert len(names) >= 14
    assert [name for name in names if name not in listed] == []


def test_editors_can_check_files_with_the_schema():
    jsonschema.Draft7Validator.check_schema(schema := scenario_schema())
    validator = jsonschema.Draft7Validator(schema)
    assert validator.is_valid(json.loads((BUNDLED / "net_enemy_target_mirror.json").read_bytes()))
    for step in (
        {"do": "wiat"},
        {"do": "wait", "ms": "1"},
        {"do": "check", "name": "hp", "seats": 1},
    ):
        assert not validator.is_valid({"steps": [step]})
