"""The run folder, and safe names inside it."""

import json
import re
import sys
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any, Self

from judge.evidence.files import REPORT
from judge.evidence.records import JOURNAL, RELAY_LOG
from judge.finding import Finding

MAX_STEM = 80
KEPT = "kept"  # in the output folder; it holds the record of each set of kept games
SCENARIO_COPY = "scenario"
TRACEBACKS = "harness_errors.txt"
RESERVED = (
    JOURNAL,
    REPORT,
    RELAY_LOG,
    TRACEBACKS,
    f"{SCENARIO_COPY}.json",
    "desync-reports",
    "desync-local",
)
WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def safe_stem(name: str) -> str:
    """One path component that means the same on Windows and Linux."""
    encoding = sys.getfilesystemencoding()  # ASCII under the C locale
    name = name.encode(encoding, "replace").decode(encoding)
    stem = re.sub(r"[^\w\-+.,()= ]", "_", name).encode()[:MAX_STEM].decode(errors="ignore")
    stem = stem.strip(". ") or "_"
    return f"_{stem}" if WINDOWS_DEVICES.fullmatch(stem) else stem


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._taken = {name.casefold() for name in RESERVED}

    @classmethod
    def create(cls, out: Path, scenario: str, attempt: int, started: datetime) -> Self:
        out.mkdir(parents=True, exist_ok=True)
        while True:
            path = out.resolve() / f"{started:%Y%m%d-%H%M%S}_{safe_stem(scenario)}_{attempt}"
            try:
                path.mkdir()
            except FileExistsError:
                started += timedelta(seconds=1)
            else:
                return cls(path)

    def claim(self, name: str, suffix: str = "", within: Path | None = None) -> Path:
        """A path that nothing else in this run has used, so no evidence is overwritten."""
        stem = safe_stem(name)
        paths = (
            (within or self.path) / f"{stem}{f'-{number}' * (number > 1)}{suffix}"
            for number in count(1)
        )
        path = next(p for p in paths if self.name_of(p).casefold() not in self._taken)
        self._taken.add(self.name_of(path).casefold())
        return path

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix()


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, indent=1, default=repr) + "\n", encoding="utf-8")


def keep_traceback(folder: Path, finding: Finding) -> None:
    """Write a harness error's traceback into the run folder; the verdict has only one line."""
    if finding.traceback:
        with suppress(OSError), (folder / TRACEBACKS).open("ab") as file:
            file.write(f"{finding.traceback}\n".encode(errors="backslashreplace"))
