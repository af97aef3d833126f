"""Remove the large files that our own games leave in the rig's folder."""

import shutil
from collections.abc import Collection, Iterable
from pathlib import Path

from runner.rig.live import processes


def remove_staged_frames(staged_clips: Path, pids: Iterable[int], kept: Collection[Path]) -> None:
    """Remove the gigabytes of BMP files that a failed or cancelled clip leaves."""
    for pid in pids:
        for staged in staged_clips.glob(f"{pid}_*"):
            if staged.is_dir() and staged not in kept:
                shutil.rmtree(staged, ignore_errors=True)


def remove_movie_copies(state: Path, pids: Iterable[int]) -> None:
    """The save guard copies the game's movies into its sandbox, and they must not be published.

    The rest of the sandbox stays, and so do the copies of a running game and any behind a link.
    """
    logs = (state / "logs").resolve()
    for pid in pids:
        copies = logs / f"save_sandbox_{pid}" / "install-assets"
        if copies.resolve() == copies and not processes.find(pid):
            shutil.rmtree(copies, ignore_errors=True)
