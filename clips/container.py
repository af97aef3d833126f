"""Tell a finished MP4 from a cut one by its top-level boxes, without a decoder."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

Source = Path | BinaryIO

_HEADER = struct.Struct(">I4s")
_SIZE_FOLLOWS, _TO_THE_END = 1, 0
# A recording has two boxes a second, so this is many hours.
_MOST_BOXES = 200_000


@contextmanager
def opened(source: Source) -> Iterator[BinaryIO]:
    """The source's bytes from the start. A caller's own file stays open."""
    if isinstance(source, Path):
        with source.open("rb") as file:
            yield file
    else:
        source.seek(0)
        yield source


def has_whole_index(source: Source) -> bool:
    """Whether this is an MP4 whose writer finished it and whose end is still there."""
    return index_problem(source) is None


def index_problem(source: Source) -> str | None:
    """Why this is not a finished MP4, or None if it is one."""
    try:
        with opened(source) as file:
            return _walk(file)
    except FileNotFoundError:
        return "the file is missing"
    except OSError as error:
        return f"the file cannot be read: {error.strerror or error}"


def _walk(file: BinaryIO) -> str | None:
    length = file.seek(0, io.SEEK_END)
    if length == 0:
        return "the file is empty"
    kinds: list[bytes] = []
    position = 0
    while position < length:
        if len(kinds) == _MOST_BOXES:
            return f"the file has more than {_MOST_BOXES:,} top-level boxes"
        file.seek(position)
        kind, size = _box(file.read(16), length - position)
        if not kinds and kind != b"ftyp":
            return "the file is not an MP4"
        if size < _HEADER.size or position + size > length:
            return f"the file is truncated or damaged after byte {position:,} of {length:,}"
        kinds.append(kind)
        position += size
    if b"moov" not in kinds:
        return "the file is truncated: it has no index"
    if b"mdat" not in kinds:
        return "the file is truncated: it has no video data"
    # A cut between two fragments leaves every box whole; only the closing index tells.
    if b"moof" in kinds and b"mfra" not in kinds:
        return "the file is truncated: its recording was never finished"
    return None


def _box(head: bytes, remaining: int) -> tuple[bytes, int]:
    if len(head) < _HEADER.size:
        return b"", 0
    size, kind = _HEADER.unpack_from(head)
    if size == _SIZE_FOLLOWS:
        return kind, int.from_bytes(head[_HEADER.size :])
    return kind, remaining if size == _TO_THE_END else size
