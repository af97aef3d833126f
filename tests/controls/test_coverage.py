"""Every check, rule and fault has a control that is caught in a bundled scenario."""

import json

import pytest

from controls import try_run, try_scenario
from controls.applicable_faults import REQUIREMENTS
from controls.catalogue import CONTROLS
from controls.fault_controls import try_faults
from judge.checks import RULES, rules_of
from judge.checks.rules import RuleKind
from judge.evidence.loading import load_run
from runner.rig.simulated.faults import FAULTS
from scenarios.format.loading import BUNDLED, load_scenario
from scenarios.format.step import CHECKS
from tests.controls.test_patterns import PATTERN_STEPS
from tests.runner.playing import play

NAMES = sorted(path.stem for path in BUNDLED.glob("*.json"))
EVERY_RULE = {rule.name for rule in RULES if rule.kind is not RuleKind.CAUTION}


def test_every_rule_has_a_control():
    assert EVERY_RULE - {control.rule for control in CONTROLS} == set()


def test_no_control_names_a_rule_that_its_checks_lack():
    for control in CONTROLS:
        assert control.rule in ("", *(r.name for check in control.checks for r in rules_of(check)))


def test_every_fault_says_when_it_applies():
    assert set(REQUIREMENTS) == set(FAULTS)


@pytest.mark.slow
def test_the_bundled_scenarios_catch_every_control_and_every_fault(sound_run, tmp_path):
    """One test, so that parallel workers do not each play them all."""
    results = {}
    for name in NAMES:
        clean, file = sound_run(name, video=True).folder, load_scenario(BUNDLED / f"{name}.json")
        results[name] = try_run(clean)
        try_faults(file, load_run(clean), tmp_path, 1, results[name])
    wrong = {name: [*r.missed, *r.vacuous, *r.not_shown] for name, r in results.items()}
    assert wrong == {name: [] for name in NAMES}
    results["patterns"] = try_run(play(PATTERN_STEPS, tmp_path, "--no-video").folder)
    trials = [trial for found in results.values() for trial in found.controls]
    assert EVERY_RULE - {trial.rule for trial in trials} == set()
    assert set(CHECKS) - {trial.check for trial in trials} == set()
    assert set(FAULTS) - {t.name for t in trials if t.kind == "fault" and t.got == "fail"} == set()


@pytest.mark.slow
def test_a_scenario_that_loses_a_check_misses_the_fault(tmp_path):
    document = json.loads((BUNDLED / "net_prologue_mansion_axel_form.json").read_bytes())
    document["steps"] = [step for step in document["steps"] if step["do"] != "check"]
    (tmp_path / "weak.json").write_text(json.dumps(document), encoding="utf-8")
    results = try_scenario(tmp_path / "weak.json", video=False)
    assert [trial.name for trial in results.missed] == ["form-row-write"]
    unclaimed = {untried.name: untried.why for untried in results.not_applicable}
    assert "no check about it" in unclaimed["single-keyblade"]
    assert "never gets to it" in unclaimed["late-deadline"]
