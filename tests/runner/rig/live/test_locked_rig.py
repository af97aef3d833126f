import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from runner.rig.interface import RigUnavailable
from runner.rig.live import preflight, processes
from runner.rig.live.children import RECORD
from runner.rig.live.locked_rig import LockedRig
from runner.rig.live.system import system
from tests.needs import ROOT
from tests.runner.rig.live.conftest import eventually, game_pids


def refusal(config, needs):
    with pytest.raises(RigUnavailable) as refused, LockedRig(config) as locked_rig:
        locked_rig.rig_for(needs)
    return str(refused.value)


@pytest.fixture
def lock(config):
    config.state.mkdir(parents=True)
    return config.state / "rig.lock"


def test_the_lock_is_the_old_runners_and_is_released(config, lock, needs):
    with LockedRig(config):
        holder = json.loads(lock.read_bytes())
        assert (holder.keys(), holder["pid"]) == ({"pid", "since", "cmd"}, os.getpid())
        assert "in use" in refusal(config, needs)
        assert lock.exists()
    assert list(config.state.iterdir()) == []


def test_a_live_holder_blocks_and_a_dead_one_does_not(config, lock, needs, bystander):
    held = json.dumps({"pid": bystander.pid, "since": "2026-10-01T10:00:00", "cmd": "run.py"})
    lock.write_text(held, "utf-8")
    assert f"pid {bystander.pid} has held" in refusal(config, needs)
    assert lock.read_text("utf-8") == held
    bystander.kill()
    eventually(lambda: not processes.find(bystander.pid))
    with LockedRig(config):
        assert json.loads(lock.read_bytes())["pid"] == os.getpid()


@pytest.mark.parametrize("text", ["", "[1]", '{"pid": 0}', '{"pid": 1e99}', '{"pid": REUSED}'])
def test_a_stale_lock_never_blocks(config, lock, bystander, text):
    lock.write_text(text.replace("REUSED", str(bystander.pid)), "utf-8")
    os.utime(lock, (time.time() - 3600,) * 2)
    with LockedRig(config):
        assert json.loads(lock.read_bytes())["pid"] == os.getpid()


def test_every_problem_is_named_at_once(config, needs):
    broken = replace(config, kh2ctl=("absent",), saves=needs.out, protected=(needs.out / "game",))
    lines = refusal(broken, replace(needs, programs=frozenset({"relay", "runtime"}))).splitlines()
    causes = ["kh2ctl is missing", "runtime is missing", "save folder is missing", "'protected'"]
    assert all(cause in line for cause, line in zip(causes, lines, strict=True))


def test_a_save_folder_with_only_folders_is_empty(config, needs):
    (config.checkout / "empty/Steam").mkdir(parents=True)
    assert "is empty" in refusal(replace(config, saves=config.checkout / "empty"), needs)


@pytest.mark.parametrize("owned", [False, True])
def test_a_listed_game_is_refused_and_left_alone(config, needs, bystander, owned):
    reply = {"ok": True, "instances": [{"processId": bystander.pid, "owned": owned}]}
    (config.checkout / "instances.txt").write_text(f"noise\n{json.dumps(reply)}", "utf-8")
    assert f"not ours is running (pid {bystander.pid})" in refusal(config, needs)
    assert bystander.poll() is None


def test_an_unreadable_list_of_games_is_not_an_empty_one(config, needs):
    (config.checkout / "instances.txt").write_text('{"ok":false,"error":"no"}', "utf-8")
    assert "no list of games" in refusal(config, needs)


def test_a_busy_relay_port_is_refused_until_it_is_free(config, needs):
    with socket.socket(type=socket.SOCK_DGRAM) as user:
        user.bind(("127.0.0.1", 0))
        port = user.getsockname()[1]
        needs = replace(needs, relay_ports=(port,))
        assert f"port {port} is in use" in refusal(config, needs)
    with LockedRig(config) as locked_rig, closing(locked_rig.rig_for(needs)) as rig:
        assert rig.kind == "live"


def test_disk_is_needed_only_for_the_games_own_clips(config, needs, monkeypatch):
    usage = psutil.disk_usage(str(config.checkout))._replace(free=10 * 10**9)
    monkeypatch.setattr("shutil.disk_usage", lambda path: usage)
    pair = replace(needs, clip_seconds_at_once=60)
    assert "needs 11.3 GB and has 10.0 GB" in refusal(config, pair)
    with LockedRig(replace(config, clips="screen")) as locked_rig:
        locked_rig.rig_for(pair).close()


def test_ffmpeg_is_needed_only_where_the_game_may_film(config, needs, monkeypatch):
    which, filming = shutil.which, replace(needs, clip_seconds_at_once=1)
    monkeypatch.setattr(shutil, "which", lambda name: None if name == "ffmpeg" else which(name))
    monkeypatch.setattr(preflight, "program_file", lambda command: Path("kh2ctl.exe"))
    for clips in ("auto", "game"):
        assert "ffmpeg is not on PATH" in refusal(replace(config, clips=clips), filming)
    for clips, asked in (("screen", filming), ("auto", needs)):
        with LockedRig(replace(config, clips=clips)) as locked_rig:
            locked_rig.rig_for(asked).close()


DOOMED_RUNNER = """
import asyncio, sys
from pathlib import Path
from runner.rig.live.locked_rig import LockedRig
from runner.rig.needs import Needs
from tests.runner.rig.live.conftest import puppet_config

async def play(rig):
    print((await rig.start("relay", ["serve"], {})).pid, flush=True)
    await rig.run("kh2ctl", ["launch"], {})
    await rig.run("kh2ctl", ["launch", "--hang"], {})

with LockedRig(puppet_config(Path(sys.argv[1]))) as locked_rig:
    asyncio.run(play(locked_rig.rig_for(Needs(out=Path()))))
"""


def kill_a_runner_in_mid_launch(config):
    """Returns its relay, its first game and the game whose launch had not replied."""
    command = [sys.executable, "-c", DOOMED_RUNNER, config.checkout]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as runner:
        relay = int(runner.stdout.readline())
        eventually(lambda: len(game_pids(config.checkout)) == 2)
        children = [psutil.Process(pid) for pid in (relay, *game_pids(config.checkout))]
        runner.kill()
    return children


def test_nothing_of_a_killed_run_survives_the_next(config, bystander):
    children = kill_a_runner_in_mid_launch(config)
    with (config.state / RECORD).open("a", encoding="utf-8") as record:
        reused_pid = {"pid": bystander.pid, "created": time.time() - 3600}
        record.write(json.dumps(reused_pid) + '\n{"pid": 1')
    with LockedRig(config):
        eventually(lambda: not any(map(processes.is_alive, children)))
    assert bystander.poll() is None


def test_a_session_with_no_desktop_is_refused_before_anything_is_touched(
    config, needs, monkeypatch
):
    monkeypatch.setattr(system, "has_desktop", lambda: False)
    assert "Windows session 0" in refusal(config, needs)
    assert not config.state.exists()
