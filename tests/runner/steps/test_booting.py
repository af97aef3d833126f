import pytest

from runner.rig.simulated.log import LogWriter
from runner.rig.simulated.programs import processes
from tests.runner.playing import rejudge
from tests.runner.quirky_rig import play_on, rig_with
from tests.runner.steps.scenes import ROXAS, SORA, holds, results, spoil_tool, step, wait, warned

IMPATIENT = step("boot", timeoutSec=45)
IN_THEIR_SEATS = holds("room(0)[0] == 2 != room(1)[0]")


def launches(played):
    return [row for row in played.journal if row["kind"] == "call" and row["args"][0] == "launch"]


def test_boots_overlap_by_default(tmp_path):
    rig = rig_with()
    played = play_on(rig, [ROXAS, SORA, IN_THEIR_SEATS], tmp_path)
    assert (played.code, played.report["warnings"], rig.boots) == (0, [], "auto")
    turns = [row["kind"] for row in played.journal if row["kind"] in ("start", "end")]
    assert turns[:4] == ["start", "start", "end", "end"]


@pytest.mark.parametrize("quirk", ["exits", "stalls", "fails-to-launch"])
def test_a_boot_that_fails_beside_another_is_made_again_alone(tmp_path, quirk):
    rig = rig_with(beside_another=quirk)
    steps = [ROXAS, IMPATIENT, IMPATIENT, IN_THEIR_SEATS, wait(1100), holds("me(1)['team'] == 0")]
    played = play_on(rig, {"steps": steps, "protect": [1]}, tmp_path)
    assert (played.code, rig.boots) == (0, "sequential"), played.output
    assert warned(played, "the friend's boot failed beside another")
    pids = [result["processId"] for result in results(played, "boot")]
    assert rejudge(played.folder)[1]["instances"] == pids


def test_the_game_that_started_first_can_be_the_one_that_fails(tmp_path, monkeypatch):
    def end_the_other(world, game):
        world.end_game(next(iter(world.games.values())))

    monkeypatch.setattr(processes, "_boot_beside_another", end_the_other)
    played = play_on(rig_with(), [ROXAS, SORA, IN_THEIR_SEATS], tmp_path)
    assert (played.code, len(launches(played))) == (0, 3), played.output
    assert warned(played, "the host's boot failed beside another")


@pytest.mark.parametrize("quirk", ["crashes", "crashes-at-launch"])
def test_a_boot_that_leaves_a_dump_is_a_crash(tmp_path, monkeypatch, quirk):
    write = LogWriter.__call__
    monkeypatch.setattr(LogWriter, "__call__", lambda log, it: "[crash]" in it or write(log, it))
    rig = rig_with(beside_another=quirk)
    played = play_on(rig, [SORA, SORA], tmp_path)
    assert (played.report["status"], len(launches(played)), rig.boots) == ("crash", 2, "auto")
    assert len(list(played.folder.glob("kh2coop_crash_*.dmp"))) == 1


def test_a_boot_that_logs_an_exception_is_a_crash(tmp_path, monkeypatch):
    def log_and_stall(world, game):
        game.log("EXCEPTION in a hook")
        game.suspended = True

    monkeypatch.setattr(processes, "_boot_beside_another", log_and_stall)
    played = play_on(rig_with(), [SORA, IMPATIENT], tmp_path)
    assert (played.report["status"], len(launches(played))) == ("crash", 2)


def test_only_auto_boots_again(tmp_path):
    rig = rig_with(beside_another="exits")
    rig.boots = "overlapped"
    played = play_on(rig, [SORA, SORA], tmp_path)
    assert (played.report["status"], len(launches(played))) == ("crash", 2)


def test_a_boot_that_fails_alone_too_teaches_nothing(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "capture")
    rig = rig_with()
    played = play_on(rig, [IMPATIENT, IMPATIENT], tmp_path)
    assert (played.report["status"], played.report["cause"]) == ("inconclusive", "setup")
    assert rig.boots == "auto"
