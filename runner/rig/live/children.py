"""The processes that a suite started, kept on disk so that the next suite can end them."""

import json
import os
import uuid
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import psutil

from runner.rig.interface import RigUnavailable
from runner.rig.live import processes
from runner.rig.live.leftovers import remove_movie_copies
from runner.rig.live.system import system

RECORD = "twoseat-children.jsonl"
SWEEPS = 3  # a process may start another while it is being ended


class Children:
    """Everything that this suite started. Create it only while holding the rig's lock."""

    def __init__(self, state: Path, *, joining: bool = False) -> None:
        """`joining` adds to the children of the lock's holder, which then ends ours too."""
        self._record = state / RECORD
        self._recorded: list[psutil.Process] = []
        earlier = _read_rows(self._record)
        if joining:
            self.family = system.Family(earlier[0]["family"])
            return
        self.left_by_dead_run = _end_dead_runs_children(earlier)
        self._remove_movie_copies()
        name = uuid.uuid4().hex
        self.family = system.Family(name)
        self._record.write_text(_row(psutil.Process(), family=name), encoding="utf-8")

    def _remove_movie_copies(self) -> None:
        games = (row["pid"] for row in _read_rows(self._record) if row.get("game"))
        remove_movie_copies(self._record.parent, games)

    def environment(self, added: Mapping[str, str]) -> dict[str, str]:
        return {**os.environ, **added, **self.family.environment}

    def record(self, process: psutil.Process, *, is_game: bool = False) -> None:
        """Note a long-lived process that is provably ours."""
        self._recorded.append(process)
        # The family still holds it if the disk is full.
        with suppress(OSError, psutil.Error), self._record.open("a", encoding="utf-8") as file:
            file.write(_row(process, game=is_game))

    def alive(self) -> list[psutil.Process]:
        return _alive(self.family, self._recorded)

    def end_all(self) -> None:
        _end(self.family, self._recorded)

    def close(self) -> None:
        with closing(self.family):
            self.end_all()
            self._remove_movie_copies()
            if not self.alive():
                self._record.unlink(missing_ok=True)


def _row(process: psutil.Process, **more: object) -> str:
    return json.dumps({"pid": process.pid, "created": process.create_time(), **more}) + "\n"


def _alive(family: system.Family, recorded: list[psutil.Process]) -> list[psutil.Process]:
    trees = map(processes.with_descendants, filter(processes.is_alive, recorded))
    return list(filter(processes.is_alive, set(family.members()).union(*trees)))


def _end(family: system.Family, recorded: list[psutil.Process]) -> list[int]:
    ended: set[int] = set()
    for _ in range(SWEEPS):
        if not (alive := _alive(family, recorded)):
            break
        processes.kill_and_wait(alive)
        ended.update(process.pid for process in alive)
    return sorted(ended)


def _end_dead_runs_children(rows: list[dict[str, Any]]) -> list[int]:
    if not rows or "family" not in rows[0]:
        return []
    runner, *children = map(_same_process, rows)
    if runner and runner.pid != os.getpid():
        raise RigUnavailable(f"another runner (pid {runner.pid}) is using this rig. Wait for it")
    with closing(system.Family(str(rows[0]["family"]))) as family:
        return _end(family, [child for child in children if child])


def _read_rows(record: Path) -> list[dict[str, Any]]:
    rows = []
    with suppress(FileNotFoundError):
        for line in record.read_bytes().splitlines():
            with suppress(ValueError, KeyError, TypeError):  # a kill can tear the last line
                row = json.loads(line)
                rows.append({**row, "pid": int(row["pid"]), "created": float(row["created"])})
    return rows


def _same_process(row: dict[str, Any]) -> psutil.Process | None:
    process = processes.find(row["pid"])
    with suppress(psutil.Error):
        if process and abs(process.create_time() - row["created"]) < 0.001:
            return process
    return None
