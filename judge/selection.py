"""Which checks to make on a whole run, beside those that its scenario has as steps."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from judge.checks.rules import SHOWN
from judge.evidence.model import Evidence
from judge.finding import Concluded
from scenarios.format.step import CHECKS, Check


class ChosenChecks(NamedTuple):
    asked: list[Check]  # all of their rules apply
    standing: list[Check]  # the evidence shows their subject, so their standing rules apply


def choose_checks(evidence: Evidence, names: Sequence[str] = ()) -> ChosenChecks:
    """The same for a run, an older folder and bare logs."""
    made = {step.called for _, step, _ in evidence.finished_steps_of(Check)}
    asked = [CHECKS[name]() for name in dict.fromkeys(names) if name not in made]
    standing: list[Check] = []
    for kind in CHECKS.values():
        if kind in SHOWN:
            with suppress(Concluded):  # a log that cannot be read is reported as a gap
                standing += SHOWN[kind][0](evidence)
    return ChosenChecks(asked, standing)
