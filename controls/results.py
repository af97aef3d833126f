"""What the controls found."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple


class Refused(Exception):
    """The run did not pass, so spoiling it would prove nothing."""


class Kind(StrEnum):
    EVIDENCE = "evidence"
    HARMLESS = "harmless"
    ASSERT = "assert"
    FAULT = "fault"


class Trial(NamedTuple):
    """One control, tried. A harmless change is `caught` if the verdict stayed as it was."""

    kind: Kind
    name: str
    check: str
    caught: bool
    expected: str
    got: str
    message: str = ""
    step: int | None = None
    rule: str = ""

    @property
    def subject(self) -> str:
        return self.check if self.step is None else f"{self.check} (step {self.step})"


class Untried(NamedTuple):
    kind: Kind
    name: str
    check: str
    why: str


class UnprovenAssert(NamedTuple):
    """An assert that was not shown to be able to fail."""

    step: int
    expr: str
    why: str


@dataclass
class Results:
    scenario: str
    rig: str
    controls: list[Trial] = field(default_factory=list)
    not_applicable: list[Untried] = field(default_factory=list)
    vacuous: list[UnprovenAssert] = field(default_factory=list)
    not_shown: list[UnprovenAssert] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def missed(self) -> list[Trial]:
        return [trial for trial in self.controls if not trial.caught]

    @property
    def ok(self) -> bool:
        return not self.missed and not self.vacuous

    def to_json(self) -> dict[str, Any]:
        return {
            "scenario": self.scenario,
            "rig": self.rig,
            "ok": self.ok,
            "controls": [trial._asdict() for trial in self.controls],
            "vacuous": [one._asdict() for one in self.vacuous],
            "notShown": [one._asdict() for one in self.not_shown],
            "notApplicable": [untried._asdict() for untried in self.not_applicable],
            "warnings": self.warnings,
        }
