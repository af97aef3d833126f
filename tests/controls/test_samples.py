"""The users' own files, read in place."""

import json

import pytest

from controls import try_run, try_scenario

FLAGSHIP = "net_prologue_mansion_axel_form"
OTHERS = [
    "boot_to_goa",
    "net_enemy_target_all_soldier",
    "net_prologue_mansion_axel_retry",
    "net_prologue_mansion_hall",
]
NAMED_FAULTS = {
    "shared-status",
    "form-row-write",
    "single-keyblade",
    "stale-clone-driven",
    "frozen-clone",
}


def sample(shared, name):
    return shared / "samples" / "scenarios" / f"{name}.json"


@pytest.mark.parametrize(
    "name", [FLAGSHIP, *(pytest.param(n, marks=pytest.mark.slow) for n in OTHERS)]
)
def test_every_assert_is_turned_false(shared, name, sound_run):
    steps = json.loads(sample(shared, name).read_bytes())["steps"]
    results = try_run(sound_run(sample(shared, name)).folder)
    turned = [trial.step for trial in results.controls if trial.kind == "assert"]
    assert turned == [index for index, step in enumerate(steps) if step["do"] == "assert"]
    assert (results.missed, results.warnings) == ([], [])
    if name == FLAGSHIP:
        by_asserts = [trial.name for trial in results.controls if trial.check == "assert"]
        for words in (
            "0x32F3",
            "HP ends 1 lower",
            "inside the window",
            "no recorded down",
            "stray",
        ):
            assert any(words in tried for tried in by_asserts), words
        assert sum(trial.check == "killWhen" for trial in results.controls) == 5
        assert len(results.controls) >= 100


@pytest.mark.slow
def test_the_flagship_does_not_pass_under_the_faults_that_it_is_about(shared):
    results = try_scenario(sample(shared, FLAGSHIP), video=False, jobs=2)
    assert {t.name for t in results.controls if t.kind == "fault" and t.caught} >= NAMED_FAULTS
