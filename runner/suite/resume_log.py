"""suites.jsonl: each run that a suite starts and ends, so that a killed suite can resume."""

import json
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from runner.suite.job import Job

RESUME_LOG = "suites.jsonl"


class StartedRun(NamedTuple):
    folder: str
    case: str
    repeat: int
    retry: int
    number: int
    executor: str
    setup: str


class ResumeLog:
    """All suites of an output folder share the file. Their files and `--repeat` identify them."""

    def __init__(self, out: Path, names: Sequence[str], repeat: int) -> None:
        self._path = out / RESUME_LOG
        self._asked = {"files": sorted({str(Path(n).absolute()) for n in names}), "repeat": repeat}
        self._suite: str | None = None
        self._lock = threading.Lock()
        self.changed_files: set[str] = set()  # between runs, so that no run's folder has them

    def take_over_latest(self) -> list[tuple[StartedRun, bool]]:
        """Continue the latest matching suite. Gives its runs, and whether each had finished."""
        rows = list(self._rows())
        alike = (row["suite"] for row in reversed(rows) if row.get("asked") == self._asked)
        self._suite = next(alike, None)
        ours = [row for row in rows if row["suite"] == self._suite]
        self.changed_files = {str(row["changed"]) for row in ours if "changed" in row}
        finished = [row["finished"] for row in ours if "finished" in row]
        runs = [StartedRun(**row["started"]) for row in ours if "started" in row]
        return [(run, run.folder in finished) for run in runs]

    def note_start(self, job: Job, folder: Path, executor: str, setup: str) -> None:
        run = StartedRun(
            folder.name, job.case.digest, job.repeat, job.retry, job.number, executor, setup
        )
        with self._lock:
            if self._suite is None:
                self._suite = uuid.uuid4().hex
                self._append(asked=self._asked)
            self._append(started=run._asdict())

    def note_finish(self, folder: Path) -> None:
        with self._lock:
            self._append(finished=folder.name)

    def note_changes(self, files: set[str]) -> None:
        with self._lock, suppress(OSError):  # the summary still has them
            for name in sorted(files - self.changed_files):
                self._append(changed=name)
        self.changed_files |= files

    def _append(self, **row: object) -> None:
        # The line break comes first, so that a row torn by a kill spoils no other.
        with self._path.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps({"suite": self._suite, **row}))

    def _rows(self) -> Iterator[dict[str, Any]]:
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            for line in file:
                with suppress(ValueError, TypeError, KeyError):
                    row = json.loads(line)
                    if "started" in row:
                        StartedRun(**row["started"])
                    yield {**row, "suite": str(row["suite"])}
