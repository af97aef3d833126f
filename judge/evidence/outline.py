"""A small summary of a block of log lines, so that a search can skip the block.

The summary is the distinct lines with their numbers removed. If that is too large, only each line's
tag and next word are kept, and then only its tag.
"""

import re
from io import BytesIO
from typing import NamedTuple

LONGEST = 16 * 1024
_NUMERALS = b"0123456789ABCDEFabcdef.-"
# A tag and its next word, then only the tag.
_PARTS = (re.compile(rb"\[[^]\n]*+\]? ?[a-z-]*"), re.compile(rb"\[[^]\n]*"))

Clue = list[bytes]  # what some text leaves in an outline of each coarseness


class Outline(NamedTuple):
    """The summary of one block. The default one rules nothing out."""

    coarseness: int = 1 + len(_PARTS)
    shapes: bytes = b""

    def may_hold(self, clue: Clue) -> bool:
        return clue[self.coarseness] in self.shapes


def clue_to(needle: bytes) -> Clue:
    """The searched text, reduced as a block's lines are at each coarseness."""
    parts = (next(iter(part.findall(needle)), b"") for part in _PARTS)
    return [text.translate(None, _NUMERALS) for text in (needle, *parts, b"")]


def outline_of(data: bytes) -> tuple[Outline, int]:
    """The block's outline, and its number of lines."""
    if len(data) <= LONGEST or len(_shapes(data[: LONGEST // 2])[0]) <= LONGEST // 4:
        shapes, lines = _shapes(data)
        if len(shapes) <= LONGEST:
            return Outline(0, shapes), lines
    lines = data.count(b"\n")
    for coarseness, part in enumerate(_PARTS, 1):
        data = b"\n".join(set(part.findall(data)))
        if len(shapes := _shapes(data)[0]) <= LONGEST:
            return Outline(coarseness, shapes), lines
    return Outline(), lines


def _shapes(data: bytes) -> tuple[bytes, int]:
    lines = BytesIO(data.translate(None, _NUMERALS)).readlines()
    return b"".join(set(lines)), len(lines)
