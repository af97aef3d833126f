"""Find and end processes. A psutil.Process is a pid with its creation time, so reuse is safe."""

import time
from collections.abc import Iterable
from contextlib import suppress

import psutil

from runner.rig.live.system import system

KILL_SECONDS = 10


def find(pid: int) -> psutil.Process | None:
    """The running process with that pid."""
    try:
        process = psutil.Process(pid)
    except psutil.Error, ValueError, OverflowError:
        return None
    return process if is_alive(process) else None


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and not system.has_ended(process)
    except psutil.NoSuchProcess:
        return False


def named(name: str) -> list[psutil.Process]:
    pids = [pid for pid, its in system.process_names().items() if its.lower() == name.lower()]
    return [process for process in map(find, pids) if process]


def with_descendants(process: psutil.Process | None) -> list[psutil.Process]:
    if process is not None:
        with suppress(psutil.Error):
            return [process, *process.children(recursive=True)]
    return []


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def kill_and_wait(processes: list[psutil.Process]) -> None:
    kill(processes)
    deadline = time.monotonic() + KILL_SECONDS
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.005)
