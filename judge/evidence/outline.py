"""A small summary of a block of log lines, so that a search for a tagged line can skip the block.

The summary is the distinct heads in it: the few bytes after each `[`, with their digits removed.
"""

from io import BytesIO
from operator import itemgetter
from typing import NamedTuple

HEAD_BYTES = 23  # a tag and the start of its next word
LONGEST = 16 * 1024
_DIGITS = b"0123456789"


class Outline(NamedTuple):
    """The default one rules nothing out."""

    heads: bytes | None = None

    def may_hold(self, clue: bytes) -> bool:
        return self.heads is None or clue in self.heads


def clue_to(needle: bytes) -> bytes:
    """What a block's outline must hold if the block holds `needle`. Untagged text leaves none."""
    head = b"".join(b"[" + piece[:HEAD_BYTES] for piece in needle.split(b"[")[1:2])
    return head.translate(None, _DIGITS)


def outline_of(data: bytes) -> tuple[Outline, int]:
    """The block's outline, and its number of lines."""
    lines = BytesIO(data).readlines()
    # As a rule each line starts with its only `[`, and lines are quicker to cut than brackets.
    numbered = set(map(itemgetter(slice(1 + HEAD_BYTES)), lines))
    if data.count(b"[") != len(lines) or not all(head[:1] == b"[" for head in numbered):
        numbered = {b"[" + piece[:HEAD_BYTES] for piece in data.split(b"[")}
    heads = b"[".join(set(b"".join(numbered).translate(None, _DIGITS).split(b"[")))
    return Outline(b"[" + heads if len(heads) <= LONGEST else None), len(lines)
