"""What the judge concludes about one step, one check or one run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from judge.evidence.log import Line
from judge.status import Status, precedence
from scenarios.expressions.errors import Interruption


class Cause(StrEnum):
    SETUP = "setup"
    HARNESS = "harness"
    EVIDENCE = "evidence"


def cause_named_in(message: str) -> Cause | None:
    """Scenarios mark a failure that is not the mod's by how its message starts."""
    return next((c for c in Cause if message.lstrip().startswith(f"{c.upper()} FAILURE")), None)


Spot = Line | float  # a log line, or a time on the run's clock
Spots = Spot | None | Iterable[Spot | None]


@dataclass(frozen=True)
class Finding:
    status: Status
    message: str = ""
    cause: Cause | None = None
    at: tuple[Spot, ...] = ()
    details: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    rule: str = ""  # the rule of a named check that kept it from passing
    other_rules: tuple[str, ...] = ()  # those that objected as gravely
    waiver: str = ""  # why this failure does not count
    waived: tuple[Finding, ...] = ()  # the failures of a check's rules that do not count
    unreadable: bool = False  # a log is damaged or cut at the place that this is about
    protected_file_changed: bool = False
    traceback: str = field(default="", compare=False, repr=False)  # of a harness error

    @property
    def rank(self) -> int:
        """A sort key: the finding that decides comes first."""
        return precedence(self.status, protected_file_changed=self.protected_file_changed)

    @property
    def rules(self) -> set[str]:
        return {self.rule, *self.other_rules} - {""}

    @property
    def holds(self) -> bool:
        return self.status in (Status.PASS, Status.SKIPPED)

    def with_details(self, *details: str) -> Self:
        return replace(self, details=(*self.details, *details))

    def with_warnings(self, *warnings: str) -> Self:
        return replace(self, warnings=(*self.warnings, *warnings))

    def excused(self, cause: Cause, why: str = "") -> Self:
        """The same observation, no longer held against the mod."""
        message = f"{self.message} ({why})" if why else self.message
        return replace(self, status=Status.INCONCLUSIVE, cause=cause, message=message)


class Concluded(Interruption):
    """Ends a step or a check early, with this finding."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding


def _spots(at: Spots) -> tuple[Spot, ...]:
    spots = [at] if isinstance(at, Line | float | int | None) else at
    return tuple(spot for spot in spots if spot is not None)


def passed(message: str = "", at: Spots = None) -> Finding:
    return Finding(Status.PASS, message, at=_spots(at))


def failed(message: str, at: Spots = None) -> Finding:
    return Finding(Status.FAIL, message, at=_spots(at))


def inconclusive(message: str, cause: Cause = Cause.EVIDENCE, at: Spots = None) -> Finding:
    return Finding(Status.INCONCLUSIVE, message, cause, _spots(at))


def harness_error(message: str, error: BaseException) -> Finding:
    from traceback import format_exception  # slow to import, and seldom needed

    traceback = "".join(format_exception(error))
    return Finding(Status.INCONCLUSIVE, message, Cause.HARNESS, traceback=traceback)


def unreadable(message: str, at: Spots = None) -> Finding:
    """Inconclusive because a log is damaged, or has only a part of an event."""
    return replace(inconclusive(message, at=at), unreadable=True)


def skipped(message: str = "") -> Finding:
    return Finding(Status.SKIPPED, message)


def protected_files_changed(names: Sequence[str]) -> Finding:
    message = f"protected files changed: {', '.join(names[:10])}"
    return Finding(Status.FAIL, message, protected_file_changed=True)


def worst(findings: Iterable[Finding]) -> Finding:
    """The first of the findings that rank highest. There must be at least one."""
    return min(findings, key=lambda finding: finding.rank)
