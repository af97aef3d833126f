import json
import re
from pathlib import Path

import pytest

import runner.own_steps
from scenarios.format.step import STEPS
from tests.runner.playing import play, rejudge
from tests.runner.steps.scenes import SORA, mishaps, results, step

PAGE = (Path(__file__).parents[3] / "docs/own-steps.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL))
EXAMPLE = json.loads(BLOCKS["json"])


@pytest.fixture
def steps_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rig.yaml").write_text(BLOCKS["yaml"], encoding="utf-8")
    (tmp_path / "my_steps.py").write_text(BLOCKS["python"], encoding="utf-8")
    yield tmp_path / "my_steps.py"
    runner.own_steps.forget_own_steps()


def test_the_documented_step_runs_and_is_judged_again_without_its_code(steps_file, tmp_path):
    played = play(EXAMPLE, tmp_path)
    assert (played.code, results(played, "frame_rate")) == (0, [{"rate": 60}])
    runner.own_steps.forget_own_steps()
    steps_file.unlink()
    assert "frame_rate" not in STEPS
    code, report = rejudge(played.folder)
    assert (code, report["steps"]) == (0, played.report["steps"])
    edited = tmp_path / "edited.json"
    edited.write_text(BLOCKS["json"].replace("< 65", "> 65"), encoding="utf-8")
    assert rejudge(played.folder, "--scenario", edited)[0] == 1


def test_each_ending_of_an_own_step(steps_file, tmp_path):
    cases = [
        ([step("frame_rate", atLeast=61)], "fail", "ran at 60 frames"),
        ([step("frame_rate", atLeast=1, ms=0)], "inconclusive", "ZeroDivisionError"),
        (
            [step("press", button="start", ms=150), step("frame_rate", atLeast=1)],
            "inconclusive",
            "in a menu",
        ),
    ]
    mishaps([SORA], cases, tmp_path)


def test_its_fields_are_validated_and_it_reaches_child_processes(steps_file, tmp_path):
    played = play([SORA, step("frame_rate", atLeast="many")], tmp_path)
    assert (played.code, played.folder) == (1, None) and "must be a number" in played.output
    assert play(EXAMPLE, tmp_path, "--repeat", 2, "--jobs", 2).code == 0


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('called="frame_rate"', 'called="wait"', "built-in step; delete yours"),
        ("@perform.register\n", "", "no `async def` under @perform.register"),
        ("import asyncio", "import asyncio\n1 / 0", "line 2, cannot be loaded: ZeroDivisionError"),
        ("import asyncio", "from __future__ import annotations", "annotations are text"),
        ("Annotated[float,", "Annotated[list,", "at_least has a type that cannot be validated"),
        ("    at_least:", "    derives = True\n    at_least:", "act on the rig"),
    ],
)
def test_a_faulty_file_is_named_and_nothing_starts(steps_file, tmp_path, old, new, words):
    built_in = dict(STEPS)
    steps_file.write_text(BLOCKS["python"].replace(old, new), encoding="utf-8")
    played = play(EXAMPLE, tmp_path)
    assert (played.code, played.folder) == (3, None) and words in played.output
    assert built_in == STEPS


def test_a_run_of_an_own_step_opens_as_it_was_once_that_name_is_built_in(
    steps_file, tmp_path, monkeypatch
):
    played = play(EXAMPLE, tmp_path)
    runner.own_steps.forget_own_steps()
    monkeypatch.setitem(STEPS, "frame_rate", STEPS["warp"])
    code, report = rejudge(played.folder)
    assert (code, report["steps"]) == (0, played.report["steps"])


def test_a_scenario_cannot_name_code(steps_file, tmp_path):
    (tmp_path / "rig.yaml").unlink()
    played = play(EXAMPLE | {"rig": {"steps": str(steps_file)}}, tmp_path)
    assert played.code == 1 and "unknown step 'frame_rate'" in played.output


def test_the_page_names_all_that_can_be_imported():
    assert all(f"`{name}`" in PAGE for name in runner.own_steps.__all__)
