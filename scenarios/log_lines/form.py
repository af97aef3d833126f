"""A kind of log line, less its values: its tag, its head and the names of its keys."""

import re
from typing import NamedTuple

SLOT = "%s"  # filled with another of the build's strings
VALUE = "#"
ANY_REST = "..."

TAG = re.compile(r"\[(?P<name>[A-Za-z][\w-]+|%s)(?: [\d%#\0][^\] ]*)?\]")
KEY = re.compile(r"(?<![\w%])([A-Za-z]\w*)=")
_CONVERSION = re.compile(r"%[-+ #0]*[\d*]*(?:\.[\d*]+)?(?:hh?|ll?|I64|[zjtw])?([A-Za-z%])")
_VALUE_WORD = re.compile(r"(?<![^ ])[^ =]*[\d#_@\\][^ =]*(?![^ ])")
_SLOT_THAT_IS_NO_VALUE = re.compile(r"(?<!=)%s")


def without_values(text: str) -> str:
    """Each number, address, path or model name becomes VALUE."""
    return _VALUE_WORD.sub(VALUE, re.sub(r"\s+", " ", text))


class LineForm(NamedTuple):
    tag: str  # empty if it has none
    text: str  # all that follows the tag
    head: str  # as far as its first key, that included
    keys: frozenset[str]
    is_open: bool  # anything may follow its head
    takes_suffix: bool  # another string, with keys of its own, may be put into it

    @classmethod
    def of(cls, line: str) -> LineForm:
        """From a printf format, a documented line or a line of a log."""
        line = _CONVERSION.sub(lambda found: SLOT if found[1] in "sS" else VALUE, line)
        line = line.replace(VALUE + SLOT, f"{VALUE} {SLOT}")
        tag = TAG.search(line)
        text = without_values(line[tag.end() :].lstrip() if tag else line)
        before_rest, dots, _ = f" {text}".partition(f" {ANY_REST}")
        head, equals, rest = before_rest[1:].partition("=")
        return cls(
            tag["name"] if tag else "",
            text,
            head + (equals or " ") if head else "",
            frozenset(KEY.findall(text)),
            is_open=bool(dots) and not equals,
            takes_suffix=bool(_SLOT_THAT_IS_NO_VALUE.search(rest if equals else text)),
        )

    @classmethod
    def declared(cls, line: str) -> LineForm:
        """A user names a line by its first words, and vouches for the rest."""
        form = cls.of(line)
        return form._replace(head=KEY.split(form.head)[0], is_open=True)
