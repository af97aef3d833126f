"""How the rules of a check are declared.

A rule is a function of one subject, such as a hold or a seat's game. It yields its objections,
and nothing if it holds. Its decorator names the function that finds its subjects, and the checks
that it belongs to. Its docstring is its entry in docs/checks.md.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple

from judge.evidence.model import Evidence
from judge.finding import Concluded, Finding, passed
from scenarios.format.step import Check

type Objections = Iterator[Finding]
type RuleFunction[S] = Callable[[S], Objections]
# A Finding among the subjects says why one of them cannot be judged.
type Subjects[S] = Callable[[Any, Evidence], Iterable[S | Finding]]
type Summary = Callable[[Any, Evidence], Finding]
type Shown = Callable[[Evidence], Iterable[Check]]


class RuleKind(IntEnum):
    """Of two equally grave objections, that of the earlier kind is reported first."""

    STANDING = 0  # no play and no setup can break it, so it applies unasked
    PRECONDITION = 1  # if it objects, the subject's asked-for rules are not applied
    ASKED = 2  # applies only when a step or `--check` names its check
    CAUTION = 3  # only ever warns


class Rule(NamedTuple):
    kind: RuleKind
    subjects: Subjects[Any]
    checks: tuple[type[Check], ...]
    apply: RuleFunction[Any]

    @property
    def name(self) -> str:
        return self.apply.__name__


RULES: list[Rule] = []
SUMMARIES: dict[type[Check], Summary] = {}
SHOWN: dict[type[Check], tuple[Shown, Summary | None]] = {}


def _refuse_a_taken_name(function: RuleFunction[Any]) -> None:
    """`waive` knows a rule by its name alone."""
    for other in (rule.apply for rule in RULES if rule.name == function.__name__):
        if other.__module__.startswith(__package__) and other is not function:
            raise ValueError(f"a rule in {other.__module__} is already called {other.__name__!r}")


class _Declarer(NamedTuple):
    kind: RuleKind

    def __call__[S](
        self, subjects: Subjects[S], *checks: type[Check]
    ) -> Callable[[RuleFunction[S]], RuleFunction[S]]:
        def declare(function: RuleFunction[S]) -> RuleFunction[S]:
            _refuse_a_taken_name(function)
            RULES.append(Rule(self.kind, subjects, checks, function))
            return function

        return declare


standing, precondition, asked, caution = map(_Declarer, RuleKind)


def summary(check: type[Check]) -> Callable[[Summary], Summary]:
    """Declare what a check says when no rule objects. The docstring is its note in the manual."""
    return partial(SUMMARIES.setdefault, check)


def shown(check: type[Check], says: Summary | None = None) -> Callable[[Shown], Shown]:
    """Declare when the evidence shows a check's subject, so that its standing rules apply."""

    def declare(function: Shown) -> Shown:
        SHOWN[check] = function, says
        return function

    return declare


def rules_of(check: type[Check]) -> list[Rule]:
    return sorted((rule for rule in RULES if check in rule.checks), key=lambda rule: rule.kind)


def warning(message: str) -> Finding:
    return passed().with_warnings(message)


def each[T, S](sources: Iterable[T], subjects: Callable[[T], Iterable[S]]) -> Iterator[S | Finding]:
    """The subjects of each source. One that lacks its evidence does not hide the others."""
    for source in sources:
        try:
            yield from subjects(source)
        except Concluded as conclusion:
            yield conclusion.finding
