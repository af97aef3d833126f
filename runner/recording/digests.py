"""Hash the files that a run must leave alone."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

STEAM_SYNC_FILE = "steam_autocloud.vdf"  # Steam rewrites it by itself


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _files_under(root: Path) -> Iterator[Path]:
    return filter(Path.is_file, [root, *root.rglob("*")])


def hash_saves(folder: Path) -> dict[str, str]:
    files = (path for path in _files_under(folder) if path.name.lower() != STEAM_SYNC_FILE)
    return {f"saves/{path.relative_to(folder).as_posix()}": sha256_of(path) for path in files}


class ProtectedPaths:
    """A game install is tens of GB, so it is read whole only at the two ends of a suite.

    In between, a file is read again only if its size or time has changed.
    """

    def __init__(self, roots: Sequence[Path] = ()) -> None:
        self.roots = roots
        self.was_thorough = False  # the latest hashing
        self._known: dict[str, tuple[tuple[int, int], str]] | None = None

    def baseline(self) -> dict[str, str]:
        """The latest hashes, not new ones, so that a change between two runs is noticed."""
        if self._known is None:
            return self.hash(thorough=True)
        return {name: digest for name, (_, digest) in self._known.items()}

    def hash(self, *, thorough: bool) -> dict[str, str]:
        earlier, known = {} if thorough else self._known or {}, {}
        for path in (path for root in self.roots for path in _files_under(root)):
            name, status = path.as_posix(), path.stat()
            stamp = status.st_size, status.st_mtime_ns
            unchanged = name in earlier and earlier[name][0] == stamp
            known[name] = earlier[name] if unchanged else (stamp, sha256_of(path))
        self._known, self.was_thorough = known, thorough
        return self.baseline()
