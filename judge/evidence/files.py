"""The files of a run, in a folder or in a zip."""

import io
import json
import zipfile
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from judge.evidence.journal import UnreadableRun
from judge.evidence.log import LogFile
from judge.evidence.model import Files
from judge.evidence.records import JOURNAL

REPORT = "report.json"
MAX_UNPACKED_BYTES = 2**30


class FolderFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def names(self) -> list[str]:
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return sorted(path.relative_to(self.folder).as_posix() for path in paths)

    def path(self, name: str) -> Path:
        """Raises FileNotFoundError for a name outside the folder: journals are not trusted."""
        path = self.folder / name
        if "\0" in name or not path.resolve().is_relative_to(self.folder.resolve()):
            raise FileNotFoundError(name)
        if not path.is_file():
            raise FileNotFoundError(name)
        return path

    def open(self, name: str) -> BinaryIO:
        return self.path(name).open("rb")


class ZipFiles:
    """The run may lie at the top of the zip, or in one folder inside it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with zipfile.ZipFile(path) as archive:
            # Windows PowerShell writes backslashes.
            members = {info.filename.replace("\\", "/"): info for info in archive.infolist()}
        runs = {
            PurePosixPath(n).parent for n in members if PurePosixPath(n).name in (JOURNAL, REPORT)
        }
        runs = {run for run in runs if runs.isdisjoint(run.parents)}
        if len(runs) != 1:
            raise UnreadableRun(f"the zip must hold one run folder, and holds {len(runs)}")
        root = runs.pop()
        self._members = {
            PurePosixPath(name).relative_to(root).as_posix(): info
            for name, info in members.items()
            if PurePosixPath(name).is_relative_to(root) and not name.endswith("/")
        }

    def names(self) -> list[str]:
        return sorted(self._members)

    def open(self, name: str) -> BinaryIO:
        if name not in self._members:
            raise FileNotFoundError(name)
        if self._members[name].file_size > MAX_UNPACKED_BYTES:
            raise UnreadableRun(f"{name} unpacks to over 1 GB; unzip the run and judge the folder")
        try:
            with zipfile.ZipFile(self._path) as archive:
                return io.BytesIO(archive.read(self._members[name]))
        except Exception as error:  # each compression method has errors of its own
            raise UnreadableRun(f"{name} cannot be unpacked: {error}") from None


def log_on_disk(path: Path, name: str) -> LogFile:
    """A log that is read piece by piece, so the file may be large or still growing."""

    def read(offset: int, length: int) -> bytes:
        try:
            with path.open("rb", buffering=0) as file:
                file.seek(offset)
                return file.read(length)
        except FileNotFoundError:
            raise FileNotFoundError(f"{name} was deleted while it was being read") from None

    return LogFile(name, read)


def open_log(files: Files, name: str) -> LogFile:
    with files.open(name) as file:
        # A log that went through PowerShell's > is UTF-16.
        start = file.read(4)
        encoding = json.detect_encoding(start) if start[:2] in (b"\xff\xfe", b"\xfe\xff") else None
        if encoding:
            return LogFile.of(name, (start + file.read()).decode(encoding, "replace").encode())
        if isinstance(files, FolderFiles):
            return log_on_disk(files.path(name), name)
        return LogFile.of(name, start + file.read())
