"""The runner killed outright, starved of disk, or given a pattern that will not finish."""

import os
import random
import subprocess
import time

import pytest

from tests.live.conftest import spare_port
from tests.runner.playing import rejudge

pytestmark = pytest.mark.slow

LAUNCH = {"do": "launch"}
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
    steps = busy_steps()
    began = time.monotonic()
    assert desk.run(steps).code == 0
    seconds, before = time.monotonic() - began, saves(desk)
    out, chance = desk.checkout / "killed", random.Random(50)
    for _ in range(KILLS):
        runner = desk.start([*steps, {"do": "wait", "ms": 60000}], "--out", out)
        time.sleep(chance.uniform(0, seconds))
        runner.kill()
        runner.wait()
        assert desk.run([{"do": "wait", "ms": 0}]).code == 0
        assert desk.survivors() == []
    verdicts = [rejudge(folder) for folder in out.glob("*_1") if folder.is_dir()]
    assert len(verdicts) > KILLS // 2
    assert {(code, report["status"]) for code, report in verdicts} == {(4, "inconclusive")}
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
    snapshots = [{"do": "progress_snapshot"}, {"do": "wait", "ms": 200}] * 100
    steps = [LAUNCH, {"do": "input", "ms": 500}, *snapshots]
    runner = desk.start(steps, "--out", small_disk)
    desk.wait_for("kh2ctl", "player-input")
    with pytest.raises(OSError, match="No space"):
        (small_disk / "filler").write_bytes(bytes(9 * 2**20))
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
    played = desk.run({"deadlineSec": 8, "steps": [LAUNCH, endless]})
    assert played.report["error"].startswith("step 1 (assert): the run went past its limit")
    assert played.report["seconds"] < 18  # the pattern alone is given 20
