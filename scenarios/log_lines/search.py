"""What a text or a regular expression needs a log to hold.

Whatever cannot be read with certainty is left out, so that a sound search is never doubted.
"""

import re
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from re import _parser as sre  # type: ignore[attr-defined]
from typing import Any, NamedTuple

from scenarios.log_lines.form import KEY, TAG, without_values

GAP = "\0"  # unknown text within a line
MOST_ALTERNATIVES = 64
MOST_CHARACTERS = 2000
_LATER_TAG = re.compile(rf"(?<=[{GAP} ])(?=\[[A-Za-z])")
_BLANKS = [(sre.CATEGORY, sre.CATEGORY_SPACE)]
_NEWLINE = (sre.LITERAL, ord("\n"))
_WITHIN_A_LINE = (sre.CATEGORY_DIGIT, sre.CATEGORY_WORD, sre.CATEGORY_NOT_SPACE)


class SoughtLine(NamedTuple):
    tag: str  # empty if it names none
    head: str  # its first words; the last may be cut short
    keys: tuple[str, ...] = ()  # one that starts with GAP may be the end of a longer one

    @classmethod
    def of(cls, text: str) -> SoughtLine:
        """`text` has a GAP wherever more may stand."""
        text = text.lstrip(f"{GAP} ")
        tag = TAG.match(text)
        rest = text[tag.end() :].lstrip() if tag else GAP + text
        keys = [GAP * rest.endswith(GAP, 0, key.start()) + key[1] for key in KEY.finditer(rest)]
        first_words = (rest if tag else text).partition(GAP)[0]
        head = without_values(re.split(r"[^ ]*=", first_words)[0])
        return cls(tag["name"] if tag else "", head, tuple(dict.fromkeys(keys)))

    def __str__(self) -> str:
        keys = (f"{key.removeprefix(GAP)}=" for key in self.keys)
        return " ".join(filter(None, [self.tag and f"[{self.tag}]", self.head.strip(), *keys]))


@lru_cache(maxsize=1024)
def sought_by(pattern: str, *, is_regex: bool) -> list[list[SoughtLine]]:
    """For each way in which it can match, the lines that it then needs."""
    if len(pattern) > MOST_CHARACTERS:
        return [[]]
    texts = _spelt_out(pattern) if is_regex else [pattern]
    return [
        [SoughtLine.of(part) for line in text.split("\n") for part in _LATER_TAG.split(line)]
        for text in texts
    ]


def _spelt_out(pattern: str) -> list[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = sre.parse(pattern)
        return [""] if parsed.state.flags & ~(re.UNICODE | re.MULTILINE) else _texts(parsed)
    except re.error, OverflowError, RecursionError:  # the regex package has more syntax than re
        return [""]


def _texts(nodes: Iterable[tuple[Any, Any]]) -> list[str]:
    texts = [""]
    for kind, value in nodes:
        choices = list(dict.fromkeys(_choices(kind, value)))
        if len(texts) * len(choices) > MOST_ALTERNATIVES:
            choices = ["\n"]
        texts = [text + choice for text in texts for choice in choices]
    return texts


def _choices(kind: Any, value: Any) -> Iterator[str]:
    """What one part of a regex can stand for. A newline parts it from whatever follows."""
    match kind:
        case sre.LITERAL:
            yield "\n" if chr(value) == "\r" else chr(value)
        case sre.AT | sre.ASSERT | sre.ASSERT_NOT:
            yield ""
        case sre.BRANCH:
            yield from (text for branch in value[1] for text in _texts(branch))
        case sre.SUBPATTERN if not value[1]:  # it sets no flag
            yield from _texts(value[3])
        case sre.MAX_REPEAT | sre.MIN_REPEAT | sre.POSSESSIVE_REPEAT:
            texts = _texts(value[2])
            if texts == [" "] and value[0]:
                yield " "
            else:
                yield (
                    "\n" if "\n" in "".join(texts) or list(value[2]) == [(sre.IN, _BLANKS)] else GAP
                )
        case sre.IN if value == _BLANKS:
            yield " "
        case _:
            yield GAP if _stays_on_its_line(kind, value) else "\n"


def _stays_on_its_line(kind: Any, value: Any) -> bool:
    if kind is sre.IN and value[0][0] is sre.NEGATE:
        return _NEWLINE in value or _BLANKS[0] in value
    if kind is sre.IN:
        categories = (item for part, item in value if part is sre.CATEGORY)
        return _NEWLINE not in value and all(each in _WITHIN_A_LINE for each in categories)
    return kind is sre.ANY or (kind is sre.NOT_LITERAL and value == ord("\n"))
