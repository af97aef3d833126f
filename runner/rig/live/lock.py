"""The rig's lock file, which the mod's own runner also takes."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, TextIO

import psutil

from runner.rig.interface import RigUnavailable
from runner.rig.live import processes

LOCK = "rig.lock"
WRITING_SECONDS = 0.2  # how long a holder may take to fill the file that it has created
CLOCK_SLACK_SECONDS = 2


@contextmanager
def rig_lock(state: Path) -> Iterator[None]:
    path = state / LOCK
    holder = {
        "pid": os.getpid(),
        "since": datetime.now().isoformat(timespec="seconds"),
        "cmd": " ".join(sys.argv),
    }
    file = _create(path)
    try:
        # While it is open, Windows lets nobody delete it by mistake.
        with file:
            json.dump(holder, file)
            file.flush()
            yield
    finally:
        if _read(path) in (holder, None):
            with suppress(OSError):  # a reader has it open; it is stale once we exit
                path.unlink()


def _create(path: Path) -> TextIO:
    with suppress(FileExistsError):
        return path.open("x", encoding="utf-8")
    if _read(path) is None:
        time.sleep(WRITING_SECONDS)
    if (holder := _read(path)) and _still_holds(holder["pid"], path):
        raise RigUnavailable(
            f"the rig is in use: pid {holder['pid']} has held {path} since "
            f"{holder.get('since', '?')} ({holder.get('cmd', '?')}). Wait for it to end"
        )
    try:
        path.unlink(missing_ok=True)
        return path.open("x", encoding="utf-8")
    except (FileExistsError, PermissionError) as error:
        raise RigUnavailable(f"the rig is in use: another runner has just taken {path}") from error


def _read(path: Path) -> dict[str, Any] | None:
    try:
        holder = json.loads(path.read_bytes())
        return {**holder, "pid": int(holder["pid"])}
    except OSError, ValueError, KeyError, TypeError, OverflowError:
        return None


def _still_holds(pid: int, path: Path) -> bool:
    """Whether the holder lives. A process that started after the file has reused its pid."""
    process = processes.find(pid) if pid > 0 else None
    if process is None:
        return False
    try:
        return process.create_time() <= path.stat().st_mtime + CLOCK_SLACK_SECONDS
    except psutil.AccessDenied:
        return True
    except psutil.NoSuchProcess, FileNotFoundError:
        return False
