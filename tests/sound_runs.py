"""Runs of a scenario on seed 1 with no fault, played once for all tests and all workers."""

import shutil
from contextlib import suppress
from pathlib import Path

from tests.runner.playing import Played, play


class SoundRuns:
    """Each caller gets its own copy, since even `judge RUN` writes into the folder."""

    def __init__(self, store, new_folder):
        self._store, self._new_folder = store, new_folder

    def __call__(self, scenario, *, video=False):
        """`scenario` is a bundled one's name, or the path of a sample."""
        source = "sample" if isinstance(scenario, Path) else "bundled"
        kept = self._store / f"{source} {Path(scenario).stem} {'filmed' if video else 'unfilmed'}"
        if not kept.exists():
            own = self._new_folder()
            played = play(scenario, own, *([] if video else ["--no-video"]))
            assert played.code == 0, played.output
            (own / "output.txt").write_text(played.output, encoding="utf-8")
            with suppress(OSError):  # another worker was first, and its run is as good
                own.rename(kept)
        [journal] = kept.glob("runs/*/journal.jsonl")
        copy = shutil.copytree(journal.parent, self._new_folder() / journal.parent.name)
        return Played(0, (kept / "output.txt").read_text(encoding="utf-8"), copy)
