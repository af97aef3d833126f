from itertools import count

import pytest

from runner.rig.simulated.rig import SimulatedRig
from tests.runner.steps.scenes import ROXAS, SORA, holds, mishaps, passes, results, run, step, wait


def test_boot_loads_the_chosen_save_or_a_new_game(tmp_path):
    steps = [
        ROXAS,
        step("boot", newGame=True),
        step("launch"),
        wait(5000),
        holds("room(1) == (2, 1)"),
    ]
    played = passes(steps, tmp_path)
    assert (results(played, "boot")[0]["room"], results(played, "launch")[0]["instance"]) == (21, 2)
    assert (played.folder / "save_list_0.png").is_file()


def test_a_boot_that_never_sees_the_title_is_inconclusive(tmp_path):
    report = run([step("boot", timeoutSec=1)], tmp_path).report
    assert (report["status"], report["cause"]) == ("inconclusive", "setup")


@pytest.mark.parametrize(
    ("steps", "status"),
    [
        ([step("crash")], "crash"),
        ([step("freeze")], "hang"),
        ([step("hang_check", on=False), step("freeze")], "inconclusive"),
    ],
)
def test_a_death_or_a_freeze_ends_the_run(tmp_path, steps, status):
    assert run([SORA, *steps], tmp_path).report["status"] == status


def test_runtimes_follow_a_port_in_the_relays_args(tmp_path):
    steps = [step("launch"), step("relay", args=["--port", 4000]), step("runtime", role="player")]
    assert results(passes(steps, tmp_path), "relay")[0]["port"] == "4000"


def test_runtimes_that_are_refused_or_misused(tmp_path):
    quick = {"instance": 1, "timeoutMs": 2000}
    taken = {"role": "player", **quick}
    cases = [
        ([step("runtime", role="player", name="again")], "inconclusive", "already has a running"),
        ([step("runtime_stop")], "inconclusive", "no runtime named 'runtime_1'"),
        ([step("runtime", **taken)], "inconclusive", "did not print"),
        (
            [step("runtime_stop"), step("runtime", role="friend1", **quick)],
            "inconclusive",
            "already used",
        ),
        ([step("runtime", name="b", expect="Networking stopped", **taken)], "pass", ""),
        (
            [step("runtime_stop", name="b"), step("runtime", name="c", role="friend1", **quick)],
            "pass",
            "",
        ),
        ([step("relay")], "inconclusive", "already been started"),
    ]
    setup = [step("launch"), step("launch"), step("relay"), step("runtime", role="player")]
    mishaps(setup, cases, tmp_path)


def test_a_boot_tries_each_failed_capture_again(tmp_path, monkeypatch):
    real, captures = SimulatedRig.run, count()

    async def every_other_fails(rig, tool, args, env):
        fails = args[0] == "capture" and next(captures) % 2 == 0
        return '{"ok":false,"error":"busy"}' if fails else await real(rig, tool, args, env)

    monkeypatch.setattr(SimulatedRig, "run", every_other_fails)
    played = passes([ROXAS], tmp_path)
    assert results(played, "boot")[0]["room"] == 21
    assert (played.folder / "save_list_0.png").is_file()
