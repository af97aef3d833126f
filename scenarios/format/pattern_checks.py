"""The checks `follows` and `never`, and the patterns that name their log lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field
from typing import Annotated

from scenarios.declaration import Count, Declaration, Limits, Millis, Name, Scalar, Seat
from scenarios.format.checks import Stretch
from scenarios.format.step import Check

_TAG = re.compile(r"\[[A-Za-z][\w -]*\](?: |$)")
_PRINTABLE_WORD = re.compile(r"[!-~]+")


class LinePattern(Declaration):
    """The lines of one seat's log that have a head, and some fields."""

    seat: Annotated[Seat, "Whose log."]
    line: Annotated[Name, "The tag and first words, as in `[lamp] sent`. Plain text."]
    where: Annotated[
        Mapping[str, Scalar], "Fields that a line must have. Write hex as text, as it is logged."
    ] = field(default_factory=dict)

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if not _TAG.match(self.line):
            example = "`[lamp] sent`; it is plain text, not a regular expression"
            yield "line", f"{self.line!r} has no tag; start it with one, as in {example}"
        yield from (("where", reason) for reason in _key_mistakes(*self.where))
        for key, value in self.where.items():
            if not _PRINTABLE_WORD.fullmatch(str(value)):
                yield "where", f"{key} cannot be {value!r}: a logged value is one ASCII word"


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
