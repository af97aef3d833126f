"""Copy a run's files from a worker. Their names come from another PC, so none is trusted."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from judge.evidence.files import FolderFiles
from judge.evidence.records import JOURNAL
from runner.recording.folder import WINDOWS_DEVICES
from runner.rig.interface import RigError

CHUNK_BYTES = 8 * 2**20
PLAIN_NAME = re.compile(r'[^\0-\x1f\\:*?"<>|]*[^\0-\x1f\\:*?"<>|. ]')


def local_path(folder: Path, name: str) -> Path:
    parts = name.split("/")
    if not all(PLAIN_NAME.fullmatch(p) and not WINDOWS_DEVICES.fullmatch(p) for p in parts):
        raise RigError(f"{name!r} is not a plain name inside a run folder")
    return folder.joinpath(*parts)


def read_chunk(folder: Path, name: str, offset: int) -> bytes:
    with FolderFiles(folder).open(name) as opened:
        opened.seek(offset)
        return opened.read(CHUNK_BYTES)


def download_run(names: Iterable[str], read: Callable[[str, int], bytes], folder: Path) -> None:
    """The journal comes first: if the rest is lost, a failure still shows and nothing passes."""
    paths = {name: local_path(folder, name) for name in names}
    for name in sorted(paths, key=lambda name: (name != JOURNAL, not name.endswith(".log"))):
        paths[name].parent.mkdir(parents=True, exist_ok=True)
        with paths[name].open("xb") as file:
            while file.write(read(name, file.tell())) == CHUNK_BYTES:
                pass
