import json

import pytest

from runner.cli import main
from tests.runner.playing import call

STEPS = {"steps": [{"do": "wait"}]}
WAIVER = {"rule": "no_such_rule", "why": "a slip"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    documents = {
        "b.json": STEPS,
        "a.YAML": STEPS,
        "deep/c.json": STEPS,
        "way.json": {"steps": [{"do": "walk", "to": [0, 0]}, {"do": "fight"}]},
        "schema.json": {"$schema": "https://json-schema.org/draft/2020-12/schema"},
        "rig.yaml": {},
        "notes.txt": STEPS,
    }
    (tmp_path / "set [old]/deep").mkdir(parents=True)
    for name, document in documents.items():
        (tmp_path / "set [old]" / name).write_text(json.dumps(document), encoding="utf-8")
    return tmp_path / "set [old]"


def taken(*names):
    code, stdout, stderr = call(main, "--validate", *names)
    assert code == 0, stderr
    paths = json.loads(stdout)["validated"]
    return [path.replace("\\", "/").rpartition("/")[2] for path in paths], stderr


def test_a_folder_means_its_scenarios_and_says_what_it_took():
    names, said = taken("set [old]")
    assert names == ["a.YAML", "b.json"]
    assert "took 2: a.YAML, b.json" in said
    assert "way.json, which is a route" in said
    assert "schema.json, which is a schema" in said


def test_patterns_are_expanded_here():
    assert taken("set [old]/?.json")[0] == ["b.json"]
    assert taken("*/**/*.json")[0] == ["b.json", "c.json"]


def test_a_bare_pattern_finds_bundled_scenarios():
    assert "net_prologue_mansion_barrier_normal.json" in taken("*_barrier_*")[0]


def test_a_file_named_twice_is_taken_once(folder):
    names, said = taken("set [old]/b.json", "set [old]", folder / "deep/../b.json")
    assert names == ["b.json", "a.YAML"]
    assert "named twice" in said


@pytest.mark.parametrize("text", ['{"step": []}', '{"steps": [', '{"steps": [{"do": "wiat"}]}'])
def test_a_broken_scenario_in_a_folder_is_refused_and_not_passed_over(folder, text):
    (folder / "broken.json").write_text(text, encoding="utf-8")
    code, stdout, _ = call(main, "--validate", folder)
    assert code == 1
    assert json.loads(stdout)["file"].endswith("broken.json")


def test_validating_a_folder_ends_with_what_blocks_how_many_files(folder):
    boot, until = {"do": "boot"}, {"do": "pilot_until"}
    chests = {"do": "assert", "expr": "chests(0)"}
    blocked = {
        "one": {"steps": [until, until]},
        "two": {"steps": [boot, until, chests]},
        "three": {"steps": [boot, until, {"do": "clip", "seconds": 99}], "waive": [WAIVER]},
    }
    for name, document in blocked.items():
        (folder / f"{name}.json").write_text(json.dumps(document), encoding="utf-8")
    code, stdout, stderr = call(main, "--validate", folder)
    assert code == 1
    assert [len(json.loads(line)["error"].splitlines()) for line in stdout.splitlines()] == [
        2,
        3,
        2,
    ]
    assert stderr.splitlines()[-5:] == [
        "2 of 5 files can run.",
        "Missing part            Files blocked  By it alone",
        "'pilot_until'                       3            1",
        "chests()                            1            0",
        "(mistakes in the file)              1            0",
    ]


def test_the_table_is_for_folders_and_several_files(folder):
    assert taken(folder / "deep")[1].endswith("1 of 1 files can run.\n")
    assert "can run" not in taken(folder / "b.json")[1]


@pytest.mark.parametrize("name", ["nothing*", ".", ""])
def test_an_argument_that_gives_no_scenario_is_refused(name):
    code, stdout, _ = call(main, "--validate", name)
    assert (code, json.loads(stdout)["file"]) == (1, name)


def test_a_pattern_into_a_checkout_is_never_simulated_unasked(folder):
    (folder / "tools/kh2ctl").mkdir(parents=True)
    code, _, stderr = call(main, "set [old]/*.json")
    assert code == 3
    assert "--rig" in stderr
