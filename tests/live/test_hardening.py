"""The runner killed outright, starved of disk, or given a pattern that will not finish."""

import os
import random
import subprocess
import time

import pytest

from runner.rig.live import processes
from tests.live.conftest import GATE, LAUNCH, spare_port
from tests.runner.playing import rejudge

pytestmark = pytest.mark.slow

KILLS = 50


def busy_steps():
    return [
        LAUNCH,
        LAUNCH,
        {"do": "relay", "port": spare_port()},
        {"do": "runtime", "role": "player"},
        {"do": "runtime", "instance": 1, "role": "friend1"},
        {"do": "clip", "seconds": 1, "background": True},
        {"do": "capture", "instance": 1},
        {"do": "progress_snapshot", "instances": [0, 1]},
        {"do": "input", "ly": 1, "ms": 300},
    ]


def saves(desk):
    files = (desk.checkout / "build/rig/saves").rglob("*")
    return {path: path.read_bytes() for path in files if path.is_file()}


def test_a_kill_at_any_moment_leaves_a_clean_rig_and_a_judgeable_folder(desk):
    steps, before, chance = [*busy_steps(), GATE], saves(desk), random.Random(50)
    for _ in range(KILLS):
        left_behind, runs = desk.survivors(), len(desk.run_folders())
        runner = desk.start(steps)
        started = chance.randint(-1, len(steps))  # with -1, it dies as it starts up
        if started >= 0:
            desk.wait_for_steps(started, runs)
            assert not [start for start in desk.survivors() if start in left_behind]
        time.sleep(chance.uniform(0, 0.4))
        runner.kill()
        runner.wait()
    verdicts = [rejudge(folder) for folder in desk.checkout.glob("build/scenarios/*_1")]
    assert len(verdicts) > KILLS // 2
    assert {(code, report["status"]) for code, report in verdicts} == {(4, "inconclusive")}
    desk.open_gate()
    assert desk.run(steps).code == 0
    assert before and saves(desk) == before


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk]
    if os.name != "posix" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root on Linux")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_ends_the_run_cleanly_and_never_as_a_pass(desk, small_disk):
    runner = desk.start([LAUNCH, GATE, {"do": "progress_snapshot"}], "--out", small_disk)
    desk.wait_for("game")
    with pytest.raises(OSError, match="No space"):
        (small_disk / "filler").write_bytes(bytes(9 * 2**20))
    desk.open_gate()
    played = desk.finish(runner)
    assert played.code == 4
    assert "No space left" in played.output
    (folder,) = small_disk.glob("*_1")
    assert rejudge(folder)[0] == 4


def test_a_backtracking_pattern_does_not_stall_the_watchdog(desk):
    endless = {
        "do": "assert",
        "expr": r"log_matches(r'(?s)(.*)(.*)(.*)(.*)(.*)\1\2\3\4\5[^\s\w\W]')",
    }
    runner = desk.start([LAUNCH, endless])
    desk.wait_for_steps(2)
    processes.find(desk.wait_for("game")["pid"]).kill()
    # A watchdog that was stalled would have let the step end, with the pattern's own error.
    assert desk.finish(runner).report["error"].startswith("step 1 (assert): the host's game")
