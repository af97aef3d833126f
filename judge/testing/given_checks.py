"""The four ways in which a test can name a check."""

from collections.abc import Mapping
from typing import Any

from judge.own_checks_file import why_unusable
from scenarios.format.problems import Problem
from scenarios.format.shapes import build, choose
from scenarios.format.step import CHECKS, Check

type GivenCheck = str | Mapping[str, Any] | type[Check] | Check


def _as_step(given: GivenCheck) -> dict[str, Any]:
    match given:
        case str():
            return {"name": given}
        case Mapping():
            return dict(given)
        case Check():
            return given.as_written()
        case type() if issubclass(given, Check):
            return {"name": given.called}
    raise TypeError(f"a check is a name, a step's object, a class or an instance, not {given!r}")


def as_check(given: GivenCheck) -> Check:
    """Validated as a scenario's step is, except that an unknown field is an error here."""
    step, problems = _as_step(given), list[Problem]()
    kind = choose(CHECKS, "name", "check", step, (), problems)
    if kind is None:
        raise ValueError(
            f"{problems[0].reason} (import the file that declares a check of your own)"
        )
    if kind.is_own() and (reason := why_unusable(kind)):
        raise ValueError(f"{kind.__module__} declares the check {kind.called!r}, {reason}")
    check = build(kind, step, (), problems, "do", "name")
    if problems or check is None:
        raise ValueError("\n".join(problem.describe(kind.called) for problem in problems))
    return check
