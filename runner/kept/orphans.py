"""End the games and free the lock if the keeper is killed, from a process that outlives it."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from runner.rig.interface import RigUnavailable
from runner.rig.live import processes
from runner.rig.live.children import Children
from runner.rig.live.lock import rig_lock
from runner.rig.live.system import system

POLL_SECONDS = 0.1


@contextmanager
def orphan_watch(state: Path) -> Iterator[None]:
    command = [sys.executable, "-m", __name__, str(os.getpid()), str(state)]
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=nowhere, stdout=nowhere, **system.tool_options()
    ) as watcher:
        try:
            yield
        finally:
            processes.kill(processes.with_descendants(processes.find(watcher.pid)))


def _clean_up_after(pid: int, state: Path) -> None:
    keeper = processes.find(pid)
    while keeper and processes.is_alive(keeper):
        time.sleep(POLL_SECONDS)
    # Whoever takes the lock next ends what a dead holder left, and another runner may be first.
    with suppress(RigUnavailable), rig_lock(state):
        Children(state).close()


if __name__ == "__main__":
    _clean_up_after(int(sys.argv[1]), Path(sys.argv[2]))
