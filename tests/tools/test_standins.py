import asyncio
import json
import socket
import subprocess
import sys
import time
from contextlib import closing

import pytest

from runner.rig.config import choose_rig
from runner.rig.interface import RigError
from runner.rig.live import processes
from runner.rig.live.locked_rig import LockedRig
from runner.rig.needs import Needs
from scenarios.game.channels import WARP
from scenarios.game.memory import WORLD
from tests.runner.rig.live.conftest import eventually
from tools.standins.checkout import PROJECT, foreign_game, standin_rig


@pytest.fixture
def standins(tmp_path):
    with standin_rig(tmp_path / "mod é", ["--quick-boot"]) as standins:
        yield standins


@pytest.fixture
def rig(standins):
    with (
        LockedRig(choose_rig(None, standins.checkout, [])) as locked_rig,
        closing(locked_rig.rig_for(Needs(out=standins.checkout))) as rig,
    ):
        yield rig


def kh2ctl(rig, *args):
    call = rig.run("kh2ctl", [str(arg) for arg in args], {})
    return json.loads(asyncio.run(asyncio.wait_for(call, 30)))


def launch(rig):
    return kh2ctl(rig, "launch", "--settle-ms", 0)


def test_a_game_has_a_real_pid_log_mapping_and_memory(rig, standins):
    reply = launch(rig)
    pid = reply["processId"]
    assert [game.pid for game in processes.named(standins.game_file.name)] == [pid]
    assert rig.foreign_games() == []
    assert b"hook installed\r\n" in rig.open_log(reply["log"]).read()
    assert rig.open_mapping(WARP.name(pid)).read(0, 4) == WARP.magic.to_bytes(4, "little")

    poked = kh2ctl(rig, "poke", "--rva", WORLD.offset, "--type", "u8", "--value", 7, "--pid", pid)
    assert rig.open_memory(pid).read(int(poked["address"], 16), 2) == b"\x07\xff"
    assert kh2ctl(rig, "kill", "--pid", pid)["killed"] == [pid]
    assert not rig.is_running(pid)


def test_a_suspended_game_stops_presenting(rig):
    pid = launch(rig)["processId"]
    eventually(lambda: kh2ctl(rig, "fps", "--window-ms", 200)["fps"] > 0)
    rig.suspend(pid)
    eventually(lambda: kh2ctl(rig, "fps", "--window-ms", 200)["fps"] == 0)


def test_a_foreign_game_is_listed_and_not_killed(rig, standins):
    with foreign_game(standins) as game:
        assert eventually(rig.foreign_games) == [game.pid]
        [listed] = kh2ctl(rig, "instances")["instances"]
        assert (listed["processId"], listed["owned"]) == (game.pid, False)
        assert kh2ctl(rig, "kill", "--all")["skippedUnowned"] == [game.pid]
        assert game.poll() is None


def test_a_refusal_exits_1(standins):
    command = [*standins.command("kh2ctl"), "instances", "--pid", "4"]
    done = subprocess.run(command, capture_output=True, check=False)
    assert (done.returncode, json.loads(done.stdout)["ok"]) == (1, False)


def test_the_relay_needs_its_port(rig):
    with socket.socket(type=socket.SOCK_DGRAM) as user:
        user.bind(("127.0.0.1", 0))
        args = ["--port", str(user.getsockname()[1])]
        refused = asyncio.run(rig.start("relay", args, {}))
        assert eventually(refused.exit_code) == 1
        assert b"Failed to start session host." in refused.read()
    assert b"[Server] Running" in eventually(asyncio.run(rig.start("relay", args, {})).read)


async def give_up_on_a_hung_call(rig, standins):
    """The pid that it had."""
    earlier = len(standins.starts())
    call = asyncio.create_task(rig.run("kh2ctl", ["instances"], {}))
    [start] = await asyncio.to_thread(eventually, lambda: standins.starts()[earlier:])
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(call, 0.5)
    return start["pid"]


def test_a_tool_misbehaves_as_told(rig, standins):
    standins.misbehave("kh2ctl instances", "die")
    with pytest.raises(RigError, match="no reply"):
        kh2ctl(rig, "instances")
    assert kh2ctl(rig, "state")["ok"]
    standins.misbehave("kh2ctl instances", "garbage")
    with pytest.raises(json.JSONDecodeError):
        kh2ctl(rig, "instances")
    standins.misbehave("kh2ctl instances", "hang")
    assert not processes.find(asyncio.run(give_up_on_a_hung_call(rig, standins)))
    standins.misbehave("kh2ctl instances", "slow", 0.5)
    began = time.monotonic()
    assert kh2ctl(rig, "instances")["ok"]
    assert time.monotonic() - began >= 0.5


def test_a_game_dies_as_told(rig, standins):
    standins.misbehave("game", "die", 1)
    pid = launch(rig)["processId"]
    eventually(lambda: not rig.is_running(pid))


@pytest.mark.parametrize("option", ["--fault=shared-stats", "--seed=x", "--quick-boots"])
def test_a_bad_option_is_named_and_leaves_no_folder(tmp_path, option):
    command = [sys.executable, "-m", "tools.standins", tmp_path / "mod", option]
    done = subprocess.run(command, cwd=PROJECT, capture_output=True, check=False)
    assert done.returncode == 2
    assert option.partition("=")[0].encode() in done.stderr.splitlines()[-1]
    assert not (tmp_path / "mod").exists()
