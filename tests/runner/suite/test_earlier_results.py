"""What becomes of the last suite's results when a command starts no run."""

import pytest

import runner.cli
from runner.rig.live.lock import rig_lock
from tests.runner.playing import call
from tests.runner.suite.conftest import PASSES

RESULTS = ["index.html", "junit.xml", "last_suite.json"]


def results_in(out):
    return [name for name in RESULTS if (out / name).exists()]


@pytest.fixture(autouse=True)
def green(shelf):
    shelf.put(a=PASSES)
    assert shelf.run("set") == 0


@pytest.mark.parametrize(
    ("args", "code"),
    [("missing.json", 1), ("set --rig live", 3), ("set --rig no.yaml", 3), ("set --retry 999", 2)],
)
def test_an_earlier_pass_is_withdrawn_and_resuming_brings_it_back(shelf, args, code):
    assert (shelf.run(*args.split()), results_in(shelf.out)) == (code, [])
    assert (shelf.run("set", "--resume"), results_in(shelf.out)) == (0, RESULTS)
    assert len(shelf.folders()) == 1


@pytest.mark.parametrize("rig_yaml", ["saves: missing", "misspelt: key"])
def test_it_is_withdrawn_from_a_broken_rigs_own_folder(shelf, rig_yaml):
    (shelf.folder / "build").mkdir()
    out = shelf.out.rename(shelf.folder / "build/scenarios")
    (shelf.folder / "rig.yaml").write_text(rig_yaml, encoding="utf-8")
    assert call(runner.cli.main, "set")[0] == 3
    assert not {"junit.xml", "index.html"} & set(results_in(out))
    assert not any(b'"ok": true' in file.read_bytes() for file in out.glob("last_suite.json"))


@pytest.mark.parametrize(
    "args", ["set --bogus", "set --repeat x", "set --seed", "set --r", "set --rig", "--boot", ""]
)
def test_bad_usage_withdraws_it(shelf, args):
    assert (shelf.run(*args.split()), results_in(shelf.out)) == (2, [])
    assert shelf.output.count("usage:") == 1


def test_bad_usage_withdraws_it_from_the_default_folder(shelf):
    (shelf.folder / "build").mkdir()
    out = shelf.out.rename(shelf.folder / "build/simulated")
    assert (call(runner.cli.main, "set", "--out")[0], results_in(out)) == (2, [])


@pytest.mark.parametrize(
    "args", ["set --validate", "no --validate", "--list-faults", "--doctor", "--help"]
)
def test_a_command_that_is_not_meant_to_run_leaves_it(shelf, args):
    shelf.run(*args.split())
    assert (results_in(shelf.out), shelf.summary["ok"]) == (RESULTS, True)


def test_the_summary_of_a_suite_under_way_is_left_alone(shelf, after_each_run):
    seen = []

    def try_other_commands():
        before = shelf.summary
        with rig_lock(shelf.folder / "mod/build/rig"):
            codes = [shelf.run("set", "--rig", "mod/rig.yaml")]
        assert "the rig is in use" in shelf.output
        codes.append(shelf.run("missing.json"))
        seen.append((codes, shelf.summary == before, before["runs"]))

    (shelf.folder / "mod/build/rig").mkdir(parents=True)
    (shelf.folder / "mod/rig.yaml").touch()
    after_each_run(try_other_commands)
    assert shelf.run("set", "--repeat", 2) == 0
    assert seen == [([3, 1], True, 0), ([3, 1], True, 1)]
