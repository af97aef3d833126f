"""The record of a step that a check judges."""

import re
from typing import Any, NamedTuple

from judge.evidence.log import Line, Log, Position
from judge.evidence.model import Evidence
from judge.evidence.records import StepRecord
from judge.finding import Cause, Concluded, inconclusive
from scenarios.format.step import Step
from scenarios.format.steps.games import Runtime


class PlayedStep[S: Step](NamedTuple):
    number: int
    step: S
    record: StepRecord
    evidence: Evidence  # as of its end

    @property
    def observed(self) -> Any:
        return self.record.observed

    def logged_during(self, name: str) -> Log:
        return self.evidence.log(name).after(self.record.start.logs.get(name, Position()).lines)


def last_played[S: Step](
    evidence: Evidence, *kinds: type[S], name: str | None = None
) -> PlayedStep[S]:
    """The last finished step of these kinds, or the last that has this `as`."""
    for number, step, record in reversed(list(evidence.finished_steps(name))):
        if isinstance(step, kinds) and record.end:
            return PlayedStep(number, step, record, evidence.as_of(record.end, number))
    wanted = " or ".join(kind.called for kind in kinds)
    stored = f" that stores {name!r}" if name else ""
    raise Concluded(inconclusive(f"the run played no {wanted} step{stored}", Cause.SETUP))


def runtime_log_name(evidence: Evidence, seat: int) -> str:
    """That of the seat's latest runtime."""
    started = (step for _, step, _ in evidence.finished_steps() if isinstance(step, Runtime))
    names = [step.name for step in started if step.instance == seat]
    return f"{(names and names[-1]) or f'runtime_{seat}'}.log"


def fields_as_logged(line: Line) -> dict[str, str]:
    fields = dict(reversed(re.findall(r" (\w+)=(\S*)", line.text)))
    if "/" in fields.get("room", ""):
        fields["world"], fields["room"] = fields["room"].split("/", 1)
    return fields
