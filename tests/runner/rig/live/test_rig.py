import asyncio
import hashlib
import json
import shutil
import subprocess
import sys
import time
import uuid
from contextlib import closing
from dataclasses import replace
from multiprocessing.shared_memory import SharedMemory
from pathlib import Path

import pytest

from runner.rig.interface import RigError
from runner.rig.live import output, processes
from runner.rig.live.children import Children
from runner.rig.live.locked_rig import LockedRig
from runner.rig.live.rig import LiveRig
from runner.rig.live.system import system
from tests.needs import ROOT
from tests.runner.rig.live.conftest import PUPPET, eventually, game_pids


def kh2ctl(rig, *args, **env):
    return json.loads(asyncio.run(rig.run("kh2ctl", args, env)))


def test_arguments_and_variables_arrive_as_given(rig, config):
    args = ["", "two words", 'é "quoted" & %PATH% $HOME\\']
    reply = kh2ctl(rig, "echo", *args, ADDED="yes")
    assert reply == {"args": args, "added": "yes", "cwd": str(config.checkout)}


def test_a_tool_that_dies_silently_is_explained(rig):
    with pytest.raises(RigError, match=r"exited with 7 and no reply: .*last words"):
        kh2ctl(rig, "die")


def test_a_missing_program_is_a_rig_error(rig):
    with pytest.raises(RigError, match="cannot run avatarctl"):
        asyncio.run(rig.run("avatarctl", ["peek"], {}))
    with pytest.raises(RigError, match="cannot start the runtime"):
        asyncio.run(rig.start("runtime", [], {}))


def test_launch_returns_although_the_game_holds_stdout_and_close_ends_the_game(rig):
    pid = kh2ctl(rig, "launch")["processId"]
    assert rig.is_running(pid)
    rig.close()
    assert not rig.is_running(pid)
    assert not processes.find(pid)


def test_launch_is_given_the_configured_paths(config, needs):
    config = replace(config, dll=config.saves / "KHIIFM_WW.png", game_dir=config.checkout)
    with LockedRig(config) as locked_rig, closing(locked_rig.rig_for(needs)) as rig:
        expected = ["--dll", str(config.dll), "--game-dir", str(config.checkout)]
        assert kh2ctl(rig, "launch")["args"] == expected
        assert kh2ctl(rig, "echo")["args"] == []


def test_a_cancelled_launch_takes_its_game_with_it(rig, config):
    async def cancel_midway():
        launch = asyncio.create_task(rig.run("kh2ctl", ["launch", "--hang"], {}))
        [pid] = await asyncio.to_thread(eventually, lambda: game_pids(config.checkout))
        launch.cancel()
        await asyncio.wait([launch])
        return pid

    pid = asyncio.run(cancel_midway())
    eventually(lambda: not processes.find(pid))


def test_a_wrong_pid_in_the_reply_gets_nobody_killed(bystander, rig, config):
    kh2ctl(rig, "launch", "--claim", str(bystander.pid))
    rig.close()
    assert bystander.poll() is None
    assert not processes.find(*game_pids(config.checkout))


def test_only_our_games_are_watched_read_or_suspended(rig, bystander):
    assert not rig.is_running(bystander.pid)
    for touch in (rig.suspend, rig.open_memory):
        with pytest.raises(RigError, match="not a running game that this run launched"):
            touch(bystander.pid)


def test_a_suspended_game_stops_but_is_still_running(rig, config):
    pid = kh2ctl(rig, "launch")["processId"]
    beats = config.checkout / f"beats_{pid}"
    eventually(beats.read_bytes)
    rig.suspend(pid)
    before = len(beats.read_bytes())
    time.sleep(0.3)
    assert len(beats.read_bytes()) <= before + 1  # one may have been on its way
    assert rig.is_running(pid)
    processes.find(pid).kill()
    eventually(lambda: not rig.is_running(pid))


def test_direct_reads(rig, config):
    pid = kh2ctl(rig, "launch")["processId"]
    address = int((config.checkout / f"address_{pid}").read_text("utf-8"))
    memory = rig.open_memory(pid)
    assert memory.read(address, 4 * 4096) == b"KH2J" * 4096
    for unreadable in (8, -8, 2**64 + 8):
        with pytest.raises(RigError, match="cannot read 4 bytes"):
            memory.read(unreadable, 4)


def test_reads_through_kh2ctl_never_open_memory(config, needs):
    with (
        LockedRig(replace(config, reads="kh2ctl")) as locked_rig,
        closing(locked_rig.rig_for(needs)) as rig,
    ):
        assert rig.open_memory(kh2ctl(rig, "launch")["processId"]) is None


@pytest.fixture
def mapping():
    mapping = SharedMemory(f"twoseat_{uuid.uuid4().hex}", create=True, size=96)
    yield mapping
    mapping.close()
    mapping.unlink()


def test_a_mapping_is_shared_and_never_created(rig, mapping):
    assert [rig.open_mapping(mapping.name + "x") for _ in range(2)] == [None, None]
    opened = rig.open_mapping(mapping.name)
    mapping.buf[4:6] = b"in"
    opened.write(8, b"out")
    assert (opened.read(4, 2), bytes(mapping.buf[8:11])) == (b"in", b"out")
    with pytest.raises(RigError, match="too few"):
        opened.read(1 << 20, 4)


def test_a_mapping_outlives_the_runner(rig, mapping):
    script = (
        "from runner.rig.live.system import system\n"
        f"with system.mapped({mapping.name!r}) as view: view[0] = 9"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, capture_output=True)
    assert rig.open_mapping(mapping.name).read(0, 1) == b"\x09"


def test_a_log_is_followed_through_absence_growth_and_rewriting(rig, tmp_path):
    path = tmp_path / "é 1.log"
    log = rig.open_log(str(path))
    assert log.read() == b""
    with path.open("wb", buffering=0) as file:
        file.write(b"one\r\ntw")
        assert (log.read(), log.read()) == (b"one\r\ntw", b"")
        file.write(b"o\r\n")
        assert log.read() == b"o\r\n"
    for rewritten in (b"short", b"longer than anything before"):
        path.write_bytes(rewritten)
        assert log.read() == rewritten


def test_waiters_sleep_until_a_log_grows(rig, tmp_path, monkeypatch):
    monkeypatch.setattr(output, "LONGEST_WAIT_SECONDS", 600)
    rig.open_log(str(tmp_path / "a.log"))

    async def wait():
        await rig.wait_for_output()
        waiters = [asyncio.create_task(rig.wait_for_output()) for _ in range(3)]
        assert not (await asyncio.wait(waiters, timeout=0.1))[0]
        waiters.pop().cancel()
        (tmp_path / "a.log").write_bytes(b"line")
        await asyncio.wait_for(asyncio.gather(*waiters), 30)

    asyncio.run(wait())


def test_a_dead_consoles_last_words_are_there_when_its_exit_is(rig, monkeypatch):
    monkeypatch.setattr(output, "LAST_WORDS_SECONDS", 60)
    console = asyncio.run(rig.start("relay", ["die"], {}))
    assert eventually(console.exit_code) == 7
    assert console.read().split() == [b"x" * 100_000, b"last", b"words"]


@pytest.mark.parametrize("manner", [[], ["--stubborn"]])
def test_a_console_is_stopped(rig, monkeypatch, manner):
    monkeypatch.setattr(output, "STOP_SECONDS", 0.2)
    console = asyncio.run(rig.start("relay", ["serve", *manner], {}))
    assert eventually(console.read).startswith(b"up")
    assert console.exit_code() is None
    asyncio.run(console.stop())
    assert console.exit_code() is not None


def test_the_description_hashes_what_is_tested(rig, config):
    assert rig.describe()["files"]["dll"]["sha256"] is None
    config.tested_dll.parent.mkdir(parents=True)
    config.tested_dll.write_bytes(b"dll")
    files = rig.describe()["files"]
    assert files["dll"]["sha256"] == hashlib.sha256(b"dll").hexdigest()
    assert files["kh2ctl"]["sha256"] == hashlib.sha256(Path(PUPPET[-1]).read_bytes()).hexdigest()


def test_a_game_is_foreign_by_its_name_unless_we_launched_it(config, bystander):
    python = system.process_names()[bystander.pid]
    with closing(Children(config.checkout)) as children:
        rig = LiveRig(replace(config, game_process=python.upper()), children)
        kh2ctl(rig, "launch", "--claim", "999999999")  # so only descent shows that it is ours
        [ours] = game_pids(config.checkout)
        assert set(rig.foreign_games()) & {ours, bystander.pid} == {bystander.pid}
        rig.close()
    assert bystander.poll() is None


def test_the_description_names_the_checkouts_commit(rig, config):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    assert rig.describe()["commit"] is None
    git = ["git", "-C", config.checkout, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    subprocess.run([*git, "init", "-q", "-b", "main"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "first"], check=True)
    head = (config.checkout / ".git/refs/heads/main").read_text("ascii").strip()
    assert rig.describe()["commit"] == head


def test_only_frames_that_our_clips_abandoned_are_removed(rig, config):
    pid = kh2ctl(rig, "launch")["processId"]
    kept, abandoned, others = (f"{pid}_1", f"{pid}_2", f"{pid}9_1")
    (config.staged_clips / kept).mkdir(parents=True)
    kh2ctl(rig, "echo", "--keep-frames")
    for name in (abandoned, others):
        (config.staged_clips / name).mkdir()
        (config.staged_clips / name / "0.bmp").touch()
    (config.staged_clips / f"{pid}_3.mp4").touch()
    rig.close()
    assert {path.name for path in config.staged_clips.iterdir()} == {kept, others, f"{pid}_3.mp4"}
