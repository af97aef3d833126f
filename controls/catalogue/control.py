"""How a control is declared.

A control is a function that spoils a copy of the evidence. Its decorator says what it does, and
names the rule that must then object. It is tried on each check that has that rule.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from controls.spoiling.not_applicable import NotApplicable, need
from judge.checks.admission.lease import Lease, holds
from judge.checks.games import RecordedGame, host_game
from judge.checks.recorded_run import RecordedRun
from judge.checks.rules import RULES, RuleFunction
from judge.evidence.model import Evidence, seat_name
from judge.finding import Concluded, Finding
from judge.status import Status
from scenarios.format.step import Check

FAIL, INCONCLUSIVE = Status.FAIL, Status.INCONCLUSIVE
ANY_RULE = None
SEATS = (0, 1)


class Case(NamedTuple):
    """A check that passed, the evidence that it had, and the seat to spoil."""

    evidence: Evidence
    check: Any
    seat: int

    @property
    def game(self) -> RecordedGame:
        return RecordedGame(self.evidence, self.seat)

    @property
    def host(self) -> RecordedGame:
        return host_game(self.evidence)

    @property
    def friend(self) -> RecordedGame:
        return RecordedRun(self.check, self.evidence).friend

    @property
    def lease(self) -> Lease:
        """The last lease that the check judges."""
        return need(holds(self.check, self.evidence))[-1]


Spoil = Callable[[Case], Evidence]


@dataclass(frozen=True)
class Control:
    name: str
    checks: Sequence[type[Check]]
    rule: str  # empty where any rule may notice
    expected: Status
    spoil: Spoil
    seat: int | None
    # Matches the text of a scenario's own assert that should notice it too.
    asserts: str

    def is_for(self, check: Check) -> bool:
        seats = getattr(check, "seats", None)
        has_its_seat = self.seat is None or seats is None or self.seat in seats
        return type(check) in self.checks and has_its_seat

    def spoiled(self, evidence: Evidence, check: Check) -> Evidence | None:
        """None if the run has nothing for it to spoil."""
        try:
            return self.spoil(Case(evidence, check, self.seat or 0))
        except NotApplicable, Concluded:
            return None

    def is_caught_by(self, finding: Finding) -> bool:
        by_its_rule = self.rule in ("", *finding.rules)
        return finding.status is self.expected and by_its_rule and not finding.traceback


CONTROLS: list[Control] = []


def control(
    name: str,
    rule: RuleFunction[Any] | None,
    expected: Status = FAIL,
    *,
    checks: Sequence[type[Check]] = (),
    asserts: str = "",
) -> Callable[[Spoil], Spoil]:
    """Declare a control. A name with `{seat}` in it gives one for each seat.

    `checks` limits it to some of its rule's checks, and is needed with ANY_RULE.
    """
    checks = checks or next((each.checks for each in RULES if each.apply is rule), ())
    if not checks:
        raise TypeError(f"the control {name!r} must name a declared rule: its function, unquoted")
    rule_name = rule.__name__ if rule else ""

    def declare(spoil: Spoil) -> Spoil:
        for seat in SEATS if "{seat}" in name else (None,):
            named = name.format(seat=seat_name(seat or 0))
            CONTROLS.append(Control(named, checks, rule_name, expected, spoil, seat, asserts))
        return spoil

    return declare
