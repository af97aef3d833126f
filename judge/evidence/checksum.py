"""Tell whether a log still holds what the run saw.

Each mark in the journal has the checksum of its log so far, so this works for a killed run too.
It catches an edit, not a forger, who could change the journal as well.
"""

from collections.abc import Sequence
from zlib import crc32

from judge.evidence.journal_format import LogGrew
from judge.evidence.log import BLOCK_BYTES, LogFile, Position


def checksum(data: bytes, so_far: int = 0) -> int:
    """A checksum that leaves out carriage returns, since git and editors change line endings."""
    return crc32(data.replace(b"\r", b""), so_far)


def was_edited(log: LogFile, marks: Sequence[LogGrew], *, run_closed: bool) -> bool:
    """Whether a log differs from what the run saw. Losing its end does not count."""
    reached = (mark for mark in reversed(marks) if log.reaches(Position(mark.lines, mark.tail)))
    if (mark := next(reached, None)) is None:
        return False
    size = log.offset_after(mark.lines) + mark.tail
    if run_closed and mark is marks[-1] and log.read(size, BLOCK_BYTES).strip(b"\r\n"):
        return True
    if mark.crc is None:  # an older journal
        return False
    found = 0
    for offset in range(0, size, BLOCK_BYTES):
        found = checksum(log.read(offset, min(BLOCK_BYTES, size - offset)), found)
    return found != mark.crc
