"""How a control is declared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from controls.spoiling.not_applicable import NotApplicable, need
from judge.checks import rules_of
from judge.checks.admission.lease import Lease, holds
from judge.checks.games import HOST, RecordedGame, host_game
from judge.evidence.model import Evidence, seat_name
from judge.finding import Concluded, Finding, Status
from scenarios.format.step import Check

FAIL, INCONCLUSIVE = Status.FAIL, Status.INCONCLUSIVE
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
    def lease(self) -> Lease:
        """The last that the check judges."""
        return need(holds(self.check, self.evidence))[-1]


Spoil = Callable[[Case], Evidence]


@dataclass(frozen=True)
class Control:
    name: str
    checks: tuple[type[Check], ...]
    rule: str  # empty where any rule may notice
    expected: Status
    spoil: Spoil
    seat: int | None
    # Matches the text of a scenario's own assert that should notice it too.
    asserts: str

    def is_for(self, check: Check) -> bool:
        seats = getattr(check, "seats", None)
        return (
            isinstance(check, self.checks)
            and self.rule in ("", *(rule.name for rule in rules_of(type(check))))
            and (self.seat is None or seats is None or self.seat in seats)
        )

    def spoiled(self, evidence: Evidence, check: Check) -> Evidence | None:
        """None if the run has nothing for it to spoil."""
        try:
            return self.spoil(Case(evidence, check, self.seat or HOST))
        except NotApplicable, Concluded:
            return None

    def is_caught_by(self, finding: Finding) -> bool:
        by_its_rule = self.rule in ("", *finding.rules)
        return finding.status is self.expected and by_its_rule


CONTROLS: list[Control] = []


class Subject:
    """Declares controls for those of these checks that have the control's rule."""

    def __init__(self, *checks: type[Check]) -> None:
        self._checks = checks

    def __call__(
        self, name: str, rule: str, expected: Status = FAIL, asserts: str = ""
    ) -> Callable[[Spoil], Spoil]:
        """A name with `{seat}` in it gives one control for each seat."""

        def declare(spoil: Spoil) -> Spoil:
            for seat in SEATS if "{seat}" in name else (None,):
                named = name.format(seat=seat_name(seat or HOST))
                CONTROLS.append(Control(named, self._checks, rule, expected, spoil, seat, asserts))
            return spoil

        return declare
