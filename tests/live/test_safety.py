import hashlib
import json
import os
import signal
import socket
import sys

import pytest

from runner.rig.config import STAGED_DLL
from runner.rig.live import processes
from tests.live.conftest import GATE, LAUNCH, spare_port
from tests.runner.playing import rejudge
from tests.runner.rig.live.conftest import eventually
from tools.standins.checkout import foreign_game

pytestmark = pytest.mark.slow

LONG_INPUT = {"do": "input", "ly": 1, "ms": 60000}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


def session():
    return [LAUNCH, {"do": "relay", "port": spare_port()}, {"do": "runtime", "role": "player"}]


def test_a_second_runner_is_refused_while_the_first_runs(desk):
    first = desk.start([LAUNCH, GATE])
    desk.wait_for("game")
    second = desk.run("essai é.json")
    assert (second.code, len(desk.starts("game"))) == (3, 1)
    assert "in use" in second.output
    desk.open_gate()
    assert desk.finish(first).code == 0


def test_somebody_elses_game_means_nothing_is_started(desk):
    with foreign_game(desk.standins) as game:
        desk.wait_for("game")
        played = desk.run([LAUNCH])
        assert game.poll() is None
    assert (played.code, played.folder) == (3, None)
    assert f"not ours is running (pid {game.pid})" in played.output
    assert [start["args"] for start in desk.starts("kh2ctl")] == [["instances"]]


@pytest.mark.parametrize("settings", [{}, {"game_process": "only kh2ctl can tell"}])
def test_somebody_elses_game_ends_a_run_and_is_left_alone(desk_with, settings):
    desk = desk_with(**settings)
    runner = desk.start([LAUNCH, LONG_INPUT])
    desk.wait_for("kh2ctl", "player-input")
    with foreign_game(desk.standins) as game:
        played = desk.finish(runner)
        assert game.poll() is None
    assert (played.code, played.report["status"]) == (4, "inconclusive")
    assert f"not ours appeared (pid {game.pid})" in played.output
    assert not any(str(game.pid) in start["args"] for start in desk.starts("kh2ctl"))


@pytest.mark.parametrize("key", ["kh2ctl", "relay", "saves"])
def test_a_broken_rig_is_unavailable_and_never_simulated(desk_with, key):
    desk = desk_with(**{key: "not/there"})
    played = desk.run(session())
    assert (played.code, desk.starts("game")) == (3, [])
    assert f"'{key}' in rig.yaml" in played.output
    assert not (desk.checkout / "build/simulated").exists()


@pytest.mark.parametrize("field", ["port", "args"])
def test_a_busy_relay_port_is_found_before_any_boot(desk, field):
    with socket.socket(type=socket.SOCK_DGRAM) as user:
        user.bind(("127.0.0.1", 0))
        port = user.getsockname()[1]
        value = port if field == "port" else ["--port", str(port)]
        played = desk.run([LAUNCH, {"do": "relay", field: value}])
    assert (played.code, desk.starts("game")) == (3, [])
    assert f"port {port} is in use" in played.output


@pytest.mark.parametrize("file", ["build/rig/saves/Steam/1/KHIIFM_WW.png", "install/movie.bin"])
def test_a_changed_file_fails_the_run_and_stops_the_suite(desk_with, file):
    desk = desk_with(protected=["install"])
    (desk.checkout / "install").mkdir()
    (desk.checkout / "install/movie.bin").write_bytes(b"movie")
    runner = desk.start([LAUNCH, GATE], "--repeat", "3")
    desk.wait_for("game")
    (desk.checkout / file).write_bytes(b"overwritten")
    desk.open_gate()
    played = desk.finish(runner)
    assert (played.code, len(desk.run_folders())) == (1, 1)
    assert file.rpartition("/")[2] in played.report["error"]
    assert json.loads((played.folder.parent / "last_suite.json").read_bytes())["saveViolation"]


def test_a_run_records_what_it_tested_and_a_rebuild_is_flagged(desk):
    steps = [{"do": "launch", "env": {"KH2COOP_TRACE_HITS": 1}}, GATE]
    runner = desk.start(steps, "--repeat", "2", KH2COOP_PROFILE="0x54")
    switches = {"KH2COOP_TRACE_HITS": "1", "KH2COOP_PROFILE": "0x54"}
    assert desk.wait_for("game")["env"] == switches
    (desk.checkout / STAGED_DLL).write_bytes(b"rebuilt")
    desk.open_gate()
    played = desk.finish(runner)
    build = played.journal[0]["build"]
    assert build["files"]["dll"]["sha256"] == hashlib.sha256(b"rebuilt").hexdigest()
    assert all(file["sha256"] for file in build["files"].values())
    assert [row["env"] for row in played.journal if row["kind"] == "seat"] == [switches]
    assert "rebuilt since the suite began: dll" in played.report["warnings"]


def test_a_run_has_a_deadline(desk):
    played = desk.run({"deadlineSec": 2, "steps": [LAUNCH, GATE]})
    assert (played.code, played.report["cause"]) == (4, "harness")
    assert "deadlineSec" in played.report["error"]


def test_the_relay_stays_on_loopback(desk):
    assert desk.run([{"do": "relay", "port": spare_port()}]).code == 0
    args = desk.wait_for("relay")["args"]
    assert args[args.index("--bind") + 1] == "127.0.0.1"


@pytest.mark.parametrize("program", ["relay", "runtime", "game"])
def test_an_unasked_death_is_a_crash(desk, program):
    runner = desk.start([*session(), LONG_INPUT])
    desk.wait_for("kh2ctl", "player-input")
    os.kill(desk.wait_for(program)["pid"], signal.SIGTERM)
    played = desk.finish(runner)
    assert (played.code, played.report["status"]) == (2, "crash")
    assert program in played.report["error"]


@pytest.mark.parametrize("manner", ["die", "garbage"])
def test_a_launch_that_never_names_its_game_leaves_none(desk, manner):
    desk.standins.misbehave("kh2ctl launch", manner)
    played = desk.run([LAUNCH])
    assert (played.code, len(desk.starts("game"))) == (4, 1)


def test_a_game_is_ended_even_if_kh2ctl_cannot(desk):
    desk.standins.misbehave("kh2ctl kill", "die")
    assert desk.run([LAUNCH]).report["status"] == "inconclusive"


@posix_only
@pytest.mark.parametrize("signals", [["SIGINT"], ["SIGINT", "SIGINT"], ["SIGTERM"]], ids="+".join)
def test_an_interrupted_run_releases_input_cleans_up_and_reports(desk, signals):
    desk.standins.misbehave("kh2ctl kill", "hang")  # keeps the cleanup open for a second signal
    runner = desk.start([*session(), LONG_INPUT])
    desk.wait_for("kh2ctl", "player-input")
    eventually(desk.held_pads)
    for name in signals:
        os.killpg(runner.pid, getattr(signal, name))  # the whole group, as a terminal does
        kill = desk.wait_for("kh2ctl", "kill")
    processes.find(kill["pid"]).kill()
    played = desk.finish(runner)
    assert (played.code, played.report["status"]) == (4, "inconclusive")
    assert "interrupted" in played.report["error"]
    assert kill["held"] == []
    assert b"hook installed" in played.game_log(0).read_bytes()
    assert b"Peer joined" in (played.folder / "relay.log").read_bytes()


@posix_only
def test_an_interrupted_launch_leaves_no_game(desk):
    desk.standins.misbehave("kh2ctl launch", "hang")
    runner = desk.start([LAUNCH])
    desk.wait_for("game")
    runner.send_signal(signal.SIGINT)
    assert desk.finish(runner).code == 4


def test_after_a_hard_kill_the_folder_is_judged_and_the_next_run_ends_only_ours(desk):
    runner = desk.start([*session(), LONG_INPUT])
    desk.wait_for("kh2ctl", "player-input")
    runner.kill()
    runner.wait()
    code, report = rejudge(*desk.run_folders())
    assert (code, report["status"]) == (4, "inconclusive")
    with foreign_game(desk.standins) as game:
        eventually(lambda: len(desk.starts("game")) == 2)
        assert desk.run([LAUNCH]).code == 3
        assert [start["pid"] for start in desk.survivors()] == [game.pid]


def test_a_save_that_changed_in_a_killed_run_is_named_by_the_next(desk):
    runner = desk.start([LAUNCH, LONG_INPUT])
    desk.wait_for("kh2ctl", "player-input")
    (desk.checkout / "build/rig/saves/stray.png").write_bytes(b"written past the guard")
    runner.kill()
    runner.wait()
    (warning,) = desk.run([{"do": "wait", "ms": 0}]).report["warnings"]
    assert warning.endswith("which was killed: saves/stray.png")
