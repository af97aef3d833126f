"""The checks `follows` and `never`, and the patterns that name their log lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field
from typing import Annotated

from scenarios.declaration import Count, Declaration, Limits, Millis, Name, Scalar, Seat
from scenarios.format.checks import Stretch
from scenarios.format.step import Check
from scenarios.log_lines.fields import FIELD, fields_of

_TAG = re.compile(r"\[[A-Za-z][\w -]*\](?: |$)")
_PRINTABLE_WORD = re.compile(r"[!-~]+")
_WHAT_A_VALUE_IS = (
    "a logged value is one ASCII word with no punctuation at its end, "
    """or has its quotes or brackets, as in '"a b"'"""
)


class LinePattern(Declaration):
    """The lines of one seat's log that have a head, and some fields."""

    seat: Annotated[Seat, "Whose log."]
    line: Annotated[Name, "The tag and first words, as in `[lamp] sent`. Plain text."]
    where: Annotated[
        Mapping[str, Scalar], "Fields that a line must have. Write hex as text, as it is logged."
    ] = field(default_factory=dict)

    @property
    def head(self) -> str:
        """`line`, as far as its first field."""
        return " ".join(FIELD.split(self.line, maxsplit=1)[0].split())

    @property
    def wanted(self) -> dict[str, Scalar]:
        """The fields of `line` and `where`. An empty value stands for any."""
        return {**fields_of(self.line), **self.where}

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if not _TAG.match(self.line):
            example = "`[lamp] sent`; it is plain text, not a regular expression"
            yield "line", f"{self.line!r} has no tag; start it with one, as in {example}"
        yield from (("where", reason) for reason in _key_mistakes(*self.where))
        yield from (("line", reason) for reason in self._mistakes_in_fields_of_line())
        for key, value in self.where.items():
            if not _is_a_value(str(value)):
                yield "where", f"{key} cannot be {value!r}: {_WHAT_A_VALUE_IS}"

    def _mistakes_in_fields_of_line(self) -> Iterator[str]:
        if not (first := FIELD.search(self.line)):
            return
        if word := re.search(r"\w+", FIELD.sub("", self.line[first.start() :])):
            yield f"{word[0]!r} follows a field; end it before {first[1]}=, and use `where`"
        for key, value in FIELD.findall(self.line):
            if value and not _is_a_value(value):
                yield f"{key} cannot be {value!r}: {_WHAT_A_VALUE_IS}"
            elif value and value != str(self.wanted[key]):
                yield f"{key} is given two values; give one, in `where`"


def _is_a_value(text: str) -> bool:
    is_printable = bool(text) and text.isascii() and text.isprintable()
    return is_printable and fields_of(f"key={text}")["key"] == text


def _key_mistakes(*keys: str) -> Iterator[str]:
    for key in keys:
        if "=" in key or not _PRINTABLE_WORD.fullmatch(key):
            yield f"{key!r} is not a field's name; write `seq` for `seq=7`"


def _pattern_mistakes(**patterns: LinePattern | None) -> Iterator[tuple[str, str]]:
    for name, pattern in patterns.items():
        for key, reason in pattern.mistakes() if pattern else ():
            yield f"{name}.{key}", reason


class Follows(Check, called="follows"):
    """Each `first` line is followed by its `then` line, and no `then` comes without one."""

    logs_only = True

    first: Annotated[LinePattern, "The lines that call for an answer."]
    then: Annotated[LinePattern, "The answers."]
    join: Annotated[Sequence[str], "The fields that pair them. Equal ones pair in order."] = ()
    same: Annotated[Sequence[str], "The fields in which a pair must agree."] = ()
    times: Annotated[Count, Limits(1), "How many `then` lines each `first` has."] = 1
    within_ms: Annotated[Millis | None, "The longest time from a `first` to its `then`."] = None
    window: Stretch = None

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from _pattern_mistakes(first=self.first, then=self.then)
        yield from (("join", reason) for reason in _key_mistakes(*self.join))
        yield from (("same", reason) for reason in _key_mistakes(*self.same))
        if self.first == self.then:
            yield "then", "is the same as first, and a line cannot follow itself"


class Never(Check, called="never"):
    """No `what` line comes between an `after` line and the next `before` line."""

    logs_only = True

    what: Annotated[LinePattern, "The forbidden lines."]
    after: Annotated[LinePattern | None, "Each starts the ban; the log's start if left out."] = None
    before: Annotated[LinePattern | None, "Each lifts the ban; nothing does if left out."] = None
    window: Stretch = None

    def mistakes(self) -> Iterator[tuple[str, str]]:
        return _pattern_mistakes(what=self.what, after=self.after, before=self.before)
