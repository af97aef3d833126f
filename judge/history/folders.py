"""Find the run folders that a command line names."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.evidence.files import REPORT
from judge.evidence.journal import UnreadableRun
from judge.evidence.loading import RUN_NAME
from judge.evidence.records import JOURNAL
from judge.wildcards import is_pattern, matches

RUN_FILES = (REPORT, JOURNAL)


def find_runs(names: Iterable[Path]) -> list[Path]:
    """Each run once, however often it is named."""
    runs: dict[Path, Path] = {}
    for name in names:
        paths = matches(str(name)) if is_pattern(str(name)) else [name]
        found = [run for path in paths for run in _runs_at(path)]
        if not found:
            exists = name.exists() or is_pattern(str(name))
            raise UnreadableRun(f"{name}: there is no {'run in it' if exists else 'such folder'}")
        for run in found:
            runs.setdefault(run.resolve(), run)
    return list(runs.values())


def _runs_at(path: Path) -> Iterator[Path]:
    if path.is_file() and path.name in RUN_FILES:
        yield path.parent
    elif path.is_file() and path.suffix.lower() == ".zip":
        yield path
    for folder, subfolders, files in os.walk(path):
        subfolders.sort()
        # A run that was killed early has only its name.
        if any(name in files for name in RUN_FILES) or RUN_NAME.fullmatch(Path(folder).name):
            subfolders.clear()
            yield Path(folder)
