"""Protected paths and saves around a suite, on the live rig against stand-ins."""

import os

import pytest

from runner.rig.config import STAGED_DLL
from tests.runner.suite.conftest import NEEDS_READY, PASSES, get_ready
from tools.standins.checkout import standin_rig

pytestmark = pytest.mark.slow


@pytest.fixture
def rig(shelf, monkeypatch):
    checkout = shelf.folder / "mod"
    with standin_rig(checkout, protected=["movie.bin"]):
        (checkout / "movie.bin").write_bytes(b"movie")
        monkeypatch.chdir(checkout)
        yield checkout


def change_unseen(file):
    """With the same size and time, so that only reading it shows the change."""
    before = file.stat()
    file.write_bytes(file.read_bytes().upper())
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def assert_changed(shelf, name):
    assert [path.rpartition("/")[2] for path in shelf.summary["saveFilesChanged"]] == [name]
    assert any(case.endswith("failure") for case in shelf.junit)


def test_a_retry_moves_the_thorough_reading_to_the_new_end(shelf, rig, after_each_run):
    shelf.put(a=NEEDS_READY)
    after_each_run(lambda: (get_ready(), change_unseen(rig / "movie.bin")))
    assert shelf.run("../set", "--retry", 1) == 1
    assert shelf.attempts == ["a#1 inconclusive", "a#2 fail"]
    assert_changed(shelf, "movie.bin")


def test_a_suite_that_loses_its_rig_still_reads_them(shelf, rig, after_each_run):
    shelf.put(a=PASSES, b=PASSES)
    saves = rig / "build/rig/saves"
    after_each_run(lambda: (change_unseen(rig / "movie.bin"), saves.rename(rig / "away")))
    assert shelf.run("../set") == 1
    assert (shelf.attempts, shelf.summary["notRun"]) == (["a#1 pass"], ["b#1"])
    assert_changed(shelf, "movie.bin")


def test_a_resumed_suite_compares_with_what_it_began_with(shelf, rig):
    shelf.put(a=PASSES, b=PASSES)
    assert shelf.run("../set") == 0
    shelf.put(b=PASSES * 2)
    change_unseen(rig / "movie.bin")
    assert shelf.run("../set", "--resume") == 1
    assert len(shelf.folders()) == 2
    assert_changed(shelf, "movie.bin")


def test_a_save_that_changes_between_two_runs_stops_the_suite(shelf, rig, after_each_run):
    shelf.put(a=PASSES)
    after_each_run((rig / "build/rig/saves/new.png").touch)
    assert shelf.run("../set", "--repeat", 3) == 1
    assert shelf.summary["notRun"] == ["a#3"]
    assert_changed(shelf, "new.png")
    assert shelf.run("../set", "--repeat", 3, "--resume") == 1
    assert len(shelf.folders()) == 2


def test_a_save_from_while_the_suite_was_stopped_is_a_warning(shelf, rig):
    shelf.put(a=PASSES, b=PASSES)
    shelf.run("../set")
    shelf.put(b=PASSES * 2)
    (rig / "build/rig/saves/new.png").touch()
    assert shelf.run("../set", "--resume") == 0
    assert "while the suite was stopped" in shelf.summary["warnings"][-1]


def test_a_run_of_another_build_is_not_finished(shelf, rig):
    shelf.put(a=PASSES)
    shelf.run("../set")
    shelf.run("../set", "--resume")
    assert len(shelf.folders()) == 1
    (rig / STAGED_DLL).write_bytes(b"rebuilt")
    assert shelf.run("../set", "--resume") == 0
    assert len(shelf.folders()) == 2
    assert shelf.run("../set", "--resume", "--rig", "simulated") == 0
    assert len(shelf.folders()) == 3
