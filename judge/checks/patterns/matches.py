"""The lines of a log that match a pattern, and why there may have been more."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from judge.checks.games import RecordedGame
from judge.evidence.budgets import spent_budget_for
from judge.evidence.lines.grammar import NEXT_TAG, own_text
from judge.evidence.lines.loggable import build_of, undecided_without, was_seen
from judge.evidence.log import Line, Log, decode
from judge.evidence.model import Evidence
from judge.finding import Concluded, Finding, inconclusive, unreadable
from scenarios.declaration import Scalar
from scenarios.format.pattern_checks import LinePattern
from scenarios.log_lines.build import UnknownLine
from scenarios.log_lines.fields import fields_of, is_left_open, unquoted
from scenarios.log_lines.search import SoughtLine
from scenarios.suggestion import suggest

MOST_QUOTED = 120
# `sent` ends in `sent:` and `sent.`, but not in `sent-again`, `sent.again` or the field `sent=1`.
_END_OF_A_WORD = r"(?a:(?<!\w)|(?![-./]?\w|=))"
_MARKS_AFTER_A_WORD = ("", *":,.;!?")
_TAG_THAT_IS_NO_VALUE = re.compile(f"(?<!=){NEXT_TAG.pattern}")
_HEX = re.compile(r"(?:0[xX])?0*([0-9A-Fa-f]+)")
_DECIMAL = re.compile(r"-?\d{1,30}(?:\.\d+)?")


class Match(NamedTuple):
    line: Line
    column: int  # two threads can write to one line
    words: Mapping[str, str]

    @property
    def place(self) -> tuple[int, int]:
        return self.line.number, self.column

    def __str__(self) -> str:
        return f"`{self.line.text[self.column :][:MOST_QUOTED]}`"


def spelling(value: str) -> str:
    """The same for values that differ only in quotes, padding, `0x` or the case of hex digits."""
    value = unquoted(value)
    if digits := _HEX.fullmatch(value):
        return digits[1].upper()
    if _DECIMAL.fullmatch(value) and "." in value:
        return value.rstrip("0").rstrip(".")
    return {"true": "1", "false": "0"}.get(value.lower(), value)


def _is(logged: str, wanted: Scalar) -> bool:
    if wanted == "":
        return True
    if not isinstance(wanted, str) and _HEX.fullmatch(logged) and not logged.isdigit():
        return int(logged, 16) == wanted
    return spelling(logged) == spelling(str(wanted))


class Matches:
    """Those of the whole log. Each one from the window's start on has the `needed` fields."""

    def __init__(
        self,
        pattern: LinePattern,
        evidence: Evidence,
        window: str | None,
        needed: Sequence[str] = (),
    ) -> None:
        self.pattern, self.game = pattern, RecordedGame(evidence, pattern.seat)
        self.log = self.judged = self.game.log
        self.head = self.log.file.as_logged(pattern.head)
        self.wanted = pattern.wanted
        if window is not None:
            span = evidence.window(window)
            self.judged = self.game.log_during(span.opened.start, span.closed.end)
        self.is_excerpt = not self.game.is_logged_from_its_start
        self._keys = [*self.wanted, *needed]
        self._head = re.compile(re.escape(self.head) + _END_OF_A_WORD)
        self._headed = [match for line in self.log.find(self.head) for match in self._in(line)]
        self._half_written = self._read_unfinished_line()
        self._refuse_unknown_keys()
        self.all = [m for m in self._headed if self._fits(m) and self._has(m, needed)]

    def __str__(self) -> str:
        fields = "".join(f" {key}={value}" for key, value in self.wanted.items())
        return f"`{self.head}{fields}` on the {self.game.name}"

    def is_judged(self, match: Match) -> bool:
        """Whether it is in the window."""
        last = self.judged.end.lines + bool(self.judged.end.tail)
        return self.judged.start < match.line.number <= last

    def gaps(self, log: Log) -> Iterator[Finding]:
        """Why that part of the log may lack such a line, though the event happened."""
        if budget := spent_budget_for(log, self.head):
            lines = f"{budget.limit} `{budget.heads[0].strip()}` lines"
            yield inconclusive(f"{log.name} had used up its {lines}, so it cannot decide this")
        if self._half_written and log.end == self.log.end:
            yield unreadable(f"{log.name} ends in the middle of a line", at=self._half_written)
        if (unknown := self.unknown_to_the_build()) and not unknown.only_unmodelled:
            yield undecided_without(unknown)

    def unknown_to_the_build(self) -> UnknownLine | None:
        if self._headed:
            return None
        keys = "".join(f"{key}= " for key in self._keys)
        ways = [[SoughtLine.of(f"{self.head}{mark} {keys}")] for mark in _MARKS_AFTER_A_WORD]
        evidence = self.game.evidence
        return build_of(evidence).cannot_log(ways, partial(was_seen, evidence))

    def absent(self, where: str = "") -> Finding:
        """What to say if the check has nothing to judge without one."""
        if unknown := self.unknown_to_the_build():
            return undecided_without(unknown)
        nothing = inconclusive(f"there is no {self}{where}, so there is nothing to judge")
        return nothing.with_details(*(gap.message for gap in self.gaps(self.log)))

    def _in(self, line: Line) -> Iterator[Match]:
        for head in self._head.finditer(line.text):
            text = own_text(line, line.text[head.end() :], _TAG_THAT_IS_NO_VALUE)
            yield Match(line, head.start(), fields_of(text))

    def _read_unfinished_line(self) -> Line | None:
        """It counts if its finished words have every field. If not, it is given back."""
        text = decode(self.log.file.tail(self.log.end))
        line = Line(self.log.name, self.log.end.lines + 1, text.rstrip("\r"))
        if self.head not in text:
            return None
        finished = text if text.endswith("\r") else text.rpartition(" ")[0]
        found = list(self._in(Line(line.log, line.number, finished)))
        words = found[-1].words if found else {}
        if not found or any(key not in words or is_left_open(words[key]) for key in self._keys):
            return line
        self._headed += [match._replace(line=line) for match in found]
        return None

    def _refuse_unknown_keys(self) -> None:
        declared = " ".join(build_of(self.game.evidence).declared)
        for key in self._keys if self._headed else ():
            if not any(key in match.words for match in self._headed) and f" {key}=" not in declared:
                hint = suggest(key, list(self._headed[0].words))
                message = f"no `{self.head}` line on the {self.game.name} has `{key}=`; {hint}"
                raise Concluded(inconclusive(message, at=self._headed[0].line))

    def _fits(self, match: Match) -> bool:
        wanted = self.wanted.items()
        return all(key in match.words and _is(match.words[key], value) for key, value in wanted)

    def _has(self, match: Match, keys: Sequence[str]) -> bool:
        lacking = [key for key in keys if not match.words.get(key)]
        if lacking and match.line.number > self.judged.start:
            advice = "it is damaged, or the pattern needs more words to leave it out"
            raise Concluded(unreadable(f"{match} has no `{lacking[0]}=`: {advice}", match.line))
        return not lacking
