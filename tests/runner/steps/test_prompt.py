import asyncio
import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from runner.play import prompt, watchdog
from scenarios.game.memory import FREEZE_MASK
from tests.runner.playing import play
from tests.runner.steps.scenes import SORA, holds, passes, poke, read_json, run, session, step, wait

STEPS = [SORA, step("save", as_="start", expr="hp()"), step("checkpoint", name="later"), wait(1)]
CLEANUP = [poke(FREEZE_MASK.offset, 0)]


@pytest.fixture
def type_in(tmp_path, monkeypatch):
    with ExitStack() as files:

        def type_in(text):
            (tmp_path / "typed").write_bytes(text.encode())
            typed = files.enter_context((tmp_path / "typed").open(encoding="utf-8"))
            monkeypatch.setattr(sys, "stdin", typed)

        yield type_in


def played_steps(played):
    return [entry["index"] for entry in played.report["steps"]]


@pytest.mark.parametrize("name", ["2", "later"])
def test_until_stops_before_the_step_answers_and_is_no_pass(tmp_path, type_in, name):
    type_in("saved['start'] + 1000\r\n\nhp() == 3\nhp(\nactor('X')\nquit\n6 * 111111\n")
    played = run(STEPS, tmp_path, "--until", name, cleanup=CLEANUP)
    assert (played.code, played.report["status"]) == (4, "inconclusive")
    assert "--until stopped the run before step 2" in played.report["error"]
    assert played_steps(played) == [0, 1, 4]
    for answer in ("> 1024", "24 == 3", "> error: ", "has no actor named X"):
        assert answer in played.output
    assert "666666" not in played.output
    assert sum(record["kind"] == "eval" for record in played.journal) == 1


@pytest.mark.parametrize(
    ("flags", "words"),
    [(["9"], "count from 0 to 3"), (["latr"], "'later'"), (["1", "--repeat", 2], "one run")],
)
def test_a_bad_until_starts_nothing(tmp_path, flags, words):
    played = play(STEPS, tmp_path, "--until", *flags)
    assert (played.code, played.folder) == (2, None) and words in played.output


def test_a_failure_is_held_and_stays_a_failure(tmp_path, type_in):
    type_in("hp() * 1000")
    steps = [SORA, step("checkpoint", name="a"), holds("hp() == 1"), *STEPS[2:]]
    played = run(steps, tmp_path, "--hold-on-failure", cleanup=CLEANUP)
    assert (played.code, played_steps(played)) == (1, [0, 1, 2, 5])
    assert "> 24000" in played.output


def test_a_step_done_at_the_prompt_acts_and_is_not_the_runs(tmp_path, type_in):
    type_in(f"do {json.dumps(step('warp', world=5, room=6))}\nroom()\ndo {{}}\n")
    played = run([*STEPS, holds("hp() == 1")], tmp_path, "--hold-on-failure", cleanup=CLEANUP)
    assert (played.code, played.report["partial"]) == (1, False)
    assert played_steps(played) == [0, 1, 2, 3, 4, 5]
    assert "> (5, 6)" in played.output and "the step is refused" in played.output


def test_a_run_that_passes_is_not_held(tmp_path, type_in):
    type_in("hp() * 1000")
    assert "24000" not in passes(STEPS, tmp_path, "--hold-on-failure").output


def test_at_the_prompt_nothing_times_out_and_the_logs_grow(tmp_path, monkeypatch):
    typed = [b"", b"log_count('[statehash] role') > 30\n"]

    async def slow_typist():
        await asyncio.sleep(35)
        return typed.pop()

    monkeypatch.setattr(prompt, "_next_line", slow_typist)
    steps = [*session(), step("launch"), step("hang_check", instance=2), holds("False")]
    monkeypatch.setattr(watchdog, "EXCUSED_HANG_SECONDS", 30)
    played = run(steps, tmp_path, "--hold-on-failure", deadlineSec=120, cleanup=[wait(2000)])
    assert played.report["seconds"] > 120
    assert (played.code, played.report["steps"][-1]["status"]) == (1, "pass")
    assert "> True" in played.output


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C cannot be sent to one Windows process")
def test_ctrl_c_ends_the_prompt_and_the_cleanup_still_runs(tmp_path):
    scenario = tmp_path / "held.json"
    scenario.write_text(json.dumps({"steps": STEPS, "cleanup": CLEANUP}), encoding="utf-8")
    command = [sys.executable, "-m", "runner", scenario, "--rig", "simulated", "--until", "1"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "--out", tmp_path, "--no-video"], **pipes) as runner:
        runner.stdin.write(b"hp() * 1000\n")
        runner.stdin.flush()
        assert any(b"24000" in line for line in runner.stdout)
        runner.send_signal(signal.SIGINT)
        assert (runner.wait(30), runner.stderr.read()) == (4, b"")
    (report,) = tmp_path.glob("*/report.json")
    assert [(s["index"], s["status"]) for s in read_json(report)["steps"]] == [
        (0, "pass"),
        (4, "pass"),
    ]
