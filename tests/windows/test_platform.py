"""What only Windows does. `.ci/windows` also runs the live rig's portable tests there."""

import asyncio
import ctypes
import subprocess
import sys
from contextlib import closing

import pytest

from runner.rig.interface import RigUnavailable
from runner.rig.live import processes
from runner.rig.live.locked_rig import LockedRig
from tests.runner.rig.live.conftest import eventually, puppet_config
from tests.runner.rig.live.test_locked_rig import kill_a_runner_in_mid_launch

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows: see .ci/windows")

CONTINUOUS = 0x80000000


def test_the_job_ends_a_killed_runners_children_without_a_next_run(tmp_path):
    (tmp_path / "saves").mkdir()
    (tmp_path / "saves/save").touch()
    children = kill_a_runner_in_mid_launch(puppet_config(tmp_path))
    eventually(lambda: not any(map(processes.is_alive, children)))


def test_a_held_lock_can_be_read_but_not_deleted(tmp_path):
    lock = tmp_path / "build/rig/rig.lock"
    with LockedRig(puppet_config(tmp_path)):
        assert b'"pid"' in lock.read_bytes()
        with pytest.raises(PermissionError):
            lock.unlink()


def swap_execution_state(state):
    return ctypes.windll.kernel32.SetThreadExecutionState(ctypes.c_uint32(state)) & 0xFFFFFFFF


def test_the_machine_is_kept_awake_only_during_the_suite(tmp_path):
    with LockedRig(puppet_config(tmp_path)):
        during = swap_execution_state(CONTINUOUS)
        swap_execution_state(during)
    assert (during, swap_execution_state(CONTINUOUS)) == (CONTINUOUS | 3, CONTINUOUS)


def test_session_0_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("win32ts.ProcessIdToSessionId", lambda pid: 0)
    with pytest.raises(RigUnavailable, match="session 0"), LockedRig(puppet_config(tmp_path)):
        pass


def test_tools_and_services_get_no_console_window(tmp_path, monkeypatch):
    create, flags = subprocess._winapi.CreateProcess, []

    def noting(*args):
        flags.append(args[5])
        return create(*args)

    async def start_both(rig):
        await rig.start("relay", ["serve"], {})
        return await rig.run("kh2ctl", ["console"], {})

    monkeypatch.setattr(subprocess._winapi, "CreateProcess", noting)
    with LockedRig(puppet_config(tmp_path)) as locked, closing(locked.unchecked_rig()) as rig:
        assert asyncio.run(start_both(rig)).strip() == "0"
    assert [bool(each & subprocess.CREATE_NO_WINDOW) for each in flags] == [True, True]
