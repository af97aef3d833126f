"""Which checks to make on a whole run, beside those that its scenario has as steps."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from judge.checks.applying import has_a_subject
from judge.checks.rules import SHOWN, RuleKind, rules_of
from judge.evidence.model import Evidence
from judge.finding import Concluded
from scenarios.format.step import CHECKS, Check
from scenarios.suggestion import suggest


class ChosenChecks(NamedTuple):
    asked: list[Check]  # all of their rules apply
    standing: list[Check]  # the evidence shows their subject, so their standing rules apply


def check_name_mistakes(names: Iterable[str]) -> Iterator[str]:
    """Why a check cannot be asked for by its name alone."""
    for name in names:
        if name not in CHECKS:
            yield f"unknown check {name!r}; {suggest(name, CHECKS)}"
        elif keys := CHECKS[name].required_keys():
            how = "write it as a step of a scenario file, which `judge --scenario` can apply"
            yield f"the check {name!r} needs its {' and '.join(f'`{k}`' for k in keys)}; {how}"


def choose_checks(evidence: Evidence, named: Sequence[str | Check] = ()) -> ChosenChecks:
    """The same for a run, an older folder and bare logs."""
    made = {step.called for _, step, _ in evidence.finished_steps_of(Check)}
    names = dict.fromkeys(name for name in named if isinstance(name, str) and name not in made)
    asked = [*(CHECKS[name]() for name in names), *(c for c in named if isinstance(c, Check))]
    standing = [check for kind in CHECKS.values() for check in _shown_by(evidence, kind)]
    return ChosenChecks(asked, standing)


def _shown_by(evidence: Evidence, kind: type[Check]) -> list[Check]:
    """Unless the check says when, it is shown if a standing rule of its own has a subject."""
    rules = [r for r in rules_of(kind) if r.kind is RuleKind.STANDING and r.checks[0] is kind]
    try:
        if kind in SHOWN:
            return list(SHOWN[kind][0](evidence))
        return [kind()] if rules and has_a_subject(kind(), evidence, rules) else []
    except Concluded:  # a log that cannot be read is reported as a gap
        return []
    except Exception, SystemExit:  # applying the check will report it
        return [kind()]
