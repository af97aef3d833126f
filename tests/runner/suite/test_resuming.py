import json
import shutil
from pathlib import Path

import pytest

from runner.suite.resuming import build_identity as build_of
from tests.runner.suite.conftest import (
    FAILS,
    NEEDS_READY,
    PASSES,
    WAITS_FOR_READY,
    get_ready,
    while_it_runs,
)


def kill_in(shelf, name, *flags):
    process = shelf.start("set", *flags)
    while_it_runs(process, lambda: shelf.is_waiting(name))
    process.kill()
    process.wait()
    get_ready()


def test_a_killed_suite_resumes_without_repeating_a_finished_run(shelf):
    shelf.put(a=PASSES, b=FAILS, c=WAITS_FOR_READY, d=PASSES)
    kill_in(shelf, "c")
    assert (shelf.summary["ok"], shelf.summary["notRun"]) == (False, ["c#1", "d#1"])
    with (shelf.out / "suites.jsonl").open("a", encoding="utf-8") as ledger:
        ledger.write('\n{"suite": "torn')
    assert shelf.run("set/a.json") == 0  # another suite in between

    assert shelf.run("set", "--resume") == 1
    assert shelf.attempts == ["a#1 pass", "b#1 fail", "c#1 inconclusive", "c#1 pass", "d#1 pass"]
    assert [len(shelf.folders(name)) for name in "abcd"] == [2, 1, 2, 1]
    assert all((folder / "report.html").exists() for folder in shelf.folders())

    assert shelf.run("set", "--resume") == 1
    assert len(shelf.folders()) == 6


def test_a_fail_that_a_killed_run_had_shown_is_not_played_away(shelf):
    launch, wait = WAITS_FOR_READY["steps"]
    failing = {"do": "assert", "expr": "exists('ready')"}
    shelf.put(a=WAITS_FOR_READY | {"steps": [failing], "cleanup": [launch, wait]})
    kill_in(shelf, "a")
    assert shelf.run("set", "--resume") == 1
    assert shelf.attempts == ["a#1 fail"]


def test_resuming_is_explicit(shelf):
    shelf.put(a=PASSES)
    assert shelf.run("set", "--resume") == 0
    assert "no suite of these files" in shelf.output
    shelf.run("set")
    assert len(shelf.folders()) == 2


def test_retries_are_counted_across_a_resume(shelf):
    shelf.put(a=NEEDS_READY)
    shelf.run("set", "--retry", 1)
    assert shelf.run("set", "--retry", 1, "--resume") == 4
    assert len(shelf.folders()) == 2
    get_ready()
    assert shelf.run("set", "--retry", 2, "--resume") == 0
    assert shelf.attempts == ["a#1 inconclusive", "a#2 inconclusive", "a#3 pass"]


def test_a_run_of_an_edited_scenario_or_route_is_not_finished(shelf):
    def write_route(do):
        Path("way.json").write_text(json.dumps({"steps": [{"do": do}]}), "utf-8")

    pilot = {"do": "pilot", "route": "way.json", "skipIf": "True"}
    shelf.put(a=PASSES, b=PASSES, c=[{"do": "launch"}, pilot])
    write_route("skip")
    assert shelf.run("set") == 0
    shelf.put(a=FAILS)
    write_route("stop")
    assert shelf.run("set", "--resume") == 1
    assert [len(shelf.folders(name)) for name in "abc"] == [2, 1, 2]
    assert shelf.output.count("(pass): its scenario or a route changed") == 2


@pytest.mark.parametrize("flags", [["--seed", 2], ["--fault", "late-deadline"], ["--no-video"]])
def test_a_run_with_other_options_is_not_finished(shelf, flags):
    shelf.put(a=PASSES)
    shelf.run("set")
    shelf.run("set", "--resume", *flags)
    assert (len(shelf.folders()), shelf.summary["runs"]) == (2, 1)


def test_a_run_whose_folder_is_gone_is_not_finished(shelf):
    shelf.put(a=PASSES)
    shelf.run("set")
    shutil.rmtree(shelf.folders()[0])
    assert shelf.run("set", "--resume") == 0
    assert len(shelf.folders()) == 1
    assert "its journal is gone" in shelf.output


def test_a_build_is_its_programs_and_switches_but_not_its_commit():
    build = {"commit": "1", "files": {"dll": {"sha256": "a"}}, "inheritedEnv": {}}
    assert build_of(build) == build_of(build | {"commit": "2"})
    assert build_of(build) != build_of(build | {"files": {"dll": {"sha256": "b"}}})
    assert build_of(build) != build_of(build | {"inheritedEnv": {"KH2COOP_X": "1"}})
