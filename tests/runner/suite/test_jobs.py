import os
import signal
import sys

import psutil
import pytest

from runner.rig.live.processes import is_alive
from tests.runner.playing import rejudge
from tests.runner.rig.live.conftest import eventually
from tests.runner.suite.conftest import (
    CRASHES,
    FAILS,
    NEEDS_READY,
    PASSES,
    WAITS_FOR_READY,
    get_ready,
    while_it_runs,
)


def two_waiting_jobs(shelf):
    shelf.put(a=WAITS_FOR_READY, b=WAITS_FOR_READY, c=PASSES)
    process = shelf.start("set", "--jobs", "2")
    while_it_runs(process, lambda: shelf.is_waiting("a") and shelf.is_waiting("b"))
    return process, psutil.Process(process.pid).children(recursive=True)


def test_jobs_give_what_a_serial_run_gives(shelf):
    def results(*flags):
        code = shelf.run("set", "--repeat", 2, "--retry", 1, *flags)
        keys = ("scenario", "attempt", "seed", "status", "error", "counts")
        return code, [[run[key] for key in keys] for run in shelf.summary["attempts"]], shelf.junit

    shelf.put(c=CRASHES, f=FAILS, i=NEEDS_READY, p=PASSES)
    assert results() == results("--jobs", 2)
    assert {run["station"] for run in shelf.summary["attempts"]} == {"job 1", "job 2"}


def test_jobs_are_refused_on_a_live_rig(shelf):
    shelf.put(a=PASSES)
    (shelf.folder / "tools/kh2ctl").mkdir(parents=True)
    assert shelf.run("set", "--jobs", 2) == 2
    assert "--jobs is for the simulated rig" in shelf.output


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("to_all", [True, False], ids=["Ctrl-C", "SIGTERM"])
def test_an_interruption_leaves_no_process_and_can_be_resumed(shelf, to_all):
    process, children = two_waiting_jobs(shelf)
    if to_all:
        os.killpg(process.pid, signal.SIGINT)
    else:
        process.terminate()
    output, _ = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in output) == (4, False)
    eventually(lambda: not any(map(is_alive, children)))
    assert shelf.attempts == ["a#1 inconclusive", "b#1 inconclusive"]
    get_ready()
    assert shelf.run("set", "--resume") == 0
    assert (shelf.summary["runs"], shelf.summary["passed"]) == (5, 3)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_an_interrupted_run_is_not_the_inconclusive_that_a_scenario_expects(shelf):
    shelf.put(a=WAITS_FOR_READY | {"expect": "inconclusive"})
    process = shelf.start("set")
    while_it_runs(process, lambda: shelf.is_waiting("a"))
    process.terminate()
    output, _ = process.communicate(timeout=60)
    assert (process.returncode, "as expected" in output) == (4, False)
    assert (shelf.junit[0], rejudge(shelf.folders()[0])[0]) == ("a #1 error", 4)


def test_the_jobs_of_a_killed_runner_end_by_themselves(shelf):
    process, children = two_waiting_jobs(shelf)
    process.kill()
    assert len(children) >= 2
    eventually(lambda: not any(map(is_alive, children)))


def test_a_job_that_dies_costs_only_its_run(shelf):
    process, children = two_waiting_jobs(shelf)
    job = next(c for c in children if "spawn_main" in " ".join(c.cmdline()) and not c.children())
    job.kill()
    get_ready()
    output, _ = process.communicate(timeout=60)
    statuses = sorted(run["status"] for run in shelf.summary["attempts"])
    assert (process.returncode, statuses) == (4, ["inconclusive", "pass", "pass"])
    assert "was lost: its process ended" in output
