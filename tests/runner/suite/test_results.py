import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import runner.suite.judging
from runner.suite.single import simulate
from scenarios.format.loading import load_scenario
from tests.needs import ROOT
from tests.runner.playing import rejudge
from tests.runner.suite.conftest import CRASHES, FAILS, NEEDS_READY, PASSES, get_ready

KINDS = {"p": PASSES, "f": FAILS, "c": CRASHES, "i": NEEDS_READY, "r": [{"do": "nonsense"}]}
OLD_FIELDS = (
    "ok runs passed failed saveFilesChecked saveFilesChanged saveViolation reports assisted"
)


@pytest.mark.parametrize(
    ("kinds", "code"), [("p", 0), ("pi", 4), ("pr", 1), ("ir", 1), ("if", 1), ("fcr", 2)]
)
def test_the_exit_code_follows_the_precedence(shelf, kinds, code):
    shelf.put(**{kind: KINDS[kind] for kind in kinds})
    assert shelf.run("set") == code
    assert shelf.summary["ok"] is (code == 0)
    assert shelf.summary["runs"] == len(kinds.replace("r", ""))


def test_a_refused_file_is_listed_everywhere_and_the_others_run(shelf):
    shelf.put(a=PASSES, b=FAILS)
    assert shelf.run("set", "missing.json", "--repeat", 2) == 1
    summary = shelf.summary
    assert set(OLD_FIELDS.split()) <= set(summary)
    assert shelf.attempts == ["a#1 pass", "b#1 fail", "a#2 pass", "b#2 fail"]
    assert (summary["passed"], summary["failed"]) == (2, ["b#1: fail", "b#2: fail"])
    assert [run["seed"] for run in summary["attempts"]] == [1, 1, 2, 2]
    assert all(map(os.path.isfile, summary["reports"]))
    assert summary["refused"] == ["missing.json"]
    assert shelf.junit[-1] == "missing.json #1 failure"
    assert "refused: missing.json" in shelf.output
    assert "REFUSED" in shelf.index
    assert "Steps that fail most" in shelf.index


def test_a_retry_keeps_every_attempt_in_sight(shelf, after_each_run):
    shelf.put(a=NEEDS_READY)
    after_each_run(get_ready)
    assert shelf.run("set", "--retry", 3, "--seed", 7) == 0
    assert shelf.attempts == ["a#1 inconclusive", "a#2 pass"]
    assert [run["seed"] for run in shelf.summary["attempts"]] == [7, 8]
    assert (shelf.summary["retried"], shelf.summary["failed"]) == (["a#1: inconclusive"], [])
    assert shelf.junit == ["a #1 skipped", "a #2 pass"]
    assert "run again: [SIMULATED INCONCLUSIVE] a #1" in shelf.output
    assert all(f'href="{folder.name}/report.html"' in shelf.index for folder in shelf.folders())


def test_only_an_unexpected_inconclusive_is_retried(shelf):
    cleanup_fails = {"steps": PASSES, "cleanup": [*FAILS, *NEEDS_READY]}
    shelf.put(c=CRASHES, e={"steps": NEEDS_READY, "expect": "inconclusive"}, f=cleanup_fails)
    assert shelf.run("set", "--retry", 2) == 2
    assert shelf.attempts == ["c#1 crash", "e#1 inconclusive", "f#1 fail"]


def test_a_retry_that_fails_is_the_result(shelf, after_each_run):
    shelf.put(a=NEEDS_READY + FAILS)
    after_each_run(get_ready)
    assert shelf.run("set", "--retry", 3) == 1
    assert shelf.attempts == ["a#1 inconclusive", "a#2 fail"]


def test_the_same_inconclusive_every_time_is_a_suspected_regression(shelf):
    shelf.put(a=NEEDS_READY)
    assert shelf.run("set", "--retry", 1, "--repeat", 2) == 4
    assert sorted(run["seed"] for run in shelf.summary["attempts"]) == [1, 2, 3, 4]
    assert shelf.summary["suspectedRegressions"] == ["a"]
    for text in (shelf.output, shelf.index, (shelf.out / "junit.xml").read_text("utf-8")):
        assert "suspected regression" in text


def test_different_inconclusives_are_no_suspected_regression(shelf, after_each_run):
    shelf.put(a=[*NEEDS_READY, FAILS[0] | {"setup": True}])
    after_each_run(get_ready)
    assert shelf.run("set", "--retry", 1) == 4
    assert (shelf.summary["runs"], shelf.summary["suspectedRegressions"]) == (2, [])


def test_a_changed_save_stops_the_suite_and_outranks_everything(shelf):
    shelf.put(a=[{"do": "boot"}], b=PASSES)
    assert shelf.run("set", "--fault", "save-file-written", "--retry", 1, "--no-video") == 1
    assert (shelf.attempts, shelf.summary["notRun"]) == (["a#1 fail"], ["b#1"])
    assert shelf.summary["saveViolation"]
    assert shelf.junit == ["a #1 failure", "b #1 error"]


@pytest.mark.parametrize(("part", "code"), [("write_reports", 0), ("judge_run", 4)])
def test_trouble_with_one_runs_reports_does_not_lose_the_suite(shelf, monkeypatch, part, code):
    real, calls = getattr(runner.suite.judging, part), []

    def breaks_once(*args):
        calls.append(args)
        if len(calls) == 1:
            raise RuntimeError("broken on purpose")
        return real(*args)

    monkeypatch.setattr(runner.suite.judging, part, breaks_once)
    shelf.put(a=PASSES, b=PASSES)
    assert shelf.run("set") == code
    assert "broken on purpose" in shelf.output
    assert shelf.attempts[1] == "b#1 pass"
    assert len(shelf.junit) == 2


def test_a_file_edited_in_mid_suite_is_played_and_kept_as_it_was(shelf, after_each_run):
    shelf.put(a=PASSES)
    after_each_run(lambda: shelf.put(a=FAILS))
    assert shelf.run("set", "--repeat", 2) == 0
    assert json.loads((shelf.folders()[1] / "scenario.json").read_bytes())["steps"] == PASSES


def test_an_output_folder_that_cannot_be_made_is_exit_3(shelf):
    shelf.put(a=PASSES)
    shelf.out.touch()
    assert shelf.run("set") == 3
    assert f"cannot write to {shelf.out}" in shelf.output


def test_two_files_with_one_name_have_their_own_rows_on_the_index_page(shelf):
    shelf.put(a={"name": "twin", "steps": PASSES}, b={"name": "twin", "steps": FAILS})
    shelf.run("set", "--repeat", 2)
    assert all(f"twin ({Path('set', file)})" in shelf.index for file in ("a.json", "b.json"))


def test_a_part_of_a_scenario_is_no_pass_whatever_it_expects(shelf):
    shelf.put(a={"steps": PASSES * 2, "expect": "inconclusive"})
    assert shelf.run("set", "--until", 1) == 4
    assert "as expected" not in shelf.output
    assert (shelf.summary["ok"], shelf.junit[0]) == (False, "a #1 error")
    assert rejudge(shelf.folders()[0])[0] == 4

    shelf.put(a={"steps": FAILS + PASSES, "expect": "fail"})
    assert shelf.run("set", "--until", 1) == 4
    assert (shelf.summary["ok"], shelf.junit[-1]) == (False, "the suite #1 error")


def test_users_text_stays_text_on_the_index_page(shelf):
    shelf.put(a={"name": "<script>#1%", "steps": [FAILS[0] | {"message": "<img src=x>"}]})
    shelf.run("set", "--repeat", 2)
    assert "&lt;img src=x&gt;" in shelf.index
    assert "<script" not in shelf.index
    assert "<img" not in shelf.index


@pytest.mark.parametrize(
    ("flag", "unwanted"),
    [
        ("--no-video", "pandas distributed multiprocessing.connection"),
        ("--validate", "jinja2 runner.suite"),
    ],
)
def test_a_plain_command_loads_only_what_it_needs(shelf, flag, unwanted):
    shelf.put(a=PASSES)
    script = f"import sys, runner.cli; runner.cli.main(['set', '{flag}']); print(*sys.modules)"
    env = {**os.environ, "PYTHONPATH": str(ROOT)}
    loaded = subprocess.check_output([sys.executable, "-c", script], env=env, encoding="utf-8")
    assert "runner.selection" in loaded
    assert not set(unwanted.split()) & set(loaded.splitlines()[-1].split())


def test_one_run_can_be_had_quietly(shelf, capsys):
    shelf.put(a=FAILS)
    file = load_scenario(shelf.folder / "set/a.json")
    folder, verdict = simulate(file, shelf.out, seed=5, fault="late-deadline")
    build = json.loads((folder / "report.json").read_bytes())["build"]
    assert (verdict.status, build["seed"], build["fault"]) == ("fail", 5, "late-deadline")
    assert capsys.readouterr() == ("", "")


def test_the_page_marks_the_flaky_and_the_slow(shelf):
    ready = "exists('ready')"
    shelf.put(
        flaky=[{"do": "assert", "expr": ready}],
        slowed=[{"do": "wait", "ms": 20_000, "skipIf": ready}],
        long=[{"do": "wait", "ms": 99_000}],
        quick=[{"do": "wait"}],
    )
    (shelf.folder / "ready").touch()
    shelf.run("set", "--repeat", 2)
    assert (
        re.findall('"mark">(.*?)<', shelf.index)
        == ["slow: 99 s against the other scenarios&#39; 0 s"] * 2
    )
    (shelf.folder / "ready").unlink()
    shelf.run("set/flaky.json", "set/slowed.json")
    assert re.findall('"mark">(.*?)<', shelf.index) == [
        "flaky: 2 passed and 1 failed on this build",
        "slow: 20 s against its usual 0 s",
    ]
