"""What is wrong with a scenario or route file, and where."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from scenarios.documents import KeyPath, spell_path

STEP_LISTS = {"steps": "step", "cleanup": "cleanup step"}
ADD_OWN_STEP = "add a step of your own (`steps` in rig.yaml)"


class Problem(NamedTuple):
    at: KeyPath
    reason: str
    is_warning: bool = False
    missing_part: str = ""  # the part of the format that is not supported, if that is the problem

    @classmethod
    def unsupported(cls, at: KeyPath, part: str, instead: str = "") -> Problem:
        advice = ", or ".join(filter(None, [instead, ADD_OWN_STEP]))
        return cls(at, f"{part} is not supported; {advice}", missing_part=part)

    def describe(self, file: object, document: Any = None) -> str:
        return ": ".join(filter(None, [str(file), self._place(document), self.reason]))

    def _place(self, document: Any) -> str:
        match self.at:
            case (str(section), int(index), *rest) if section in STEP_LISTS:
                place = f"{STEP_LISTS[section]} {index}"
                step = document[section][index] if document else None
                if isinstance(step, dict) and isinstance(step.get("do"), str):
                    place += f" ({step['do'][:40]})"
                return f"{place}, field {spell_path(tuple(rest))}" if rest else place
        return f"field {spell_path(self.at)}" if self.at else ""


class InvalidScenario(Exception):
    """Holds one line for each problem, and the `missing_part` of each, which may be empty."""

    def __init__(self, lines: Sequence[str], missing_parts: Collection[str] = ("",)) -> None:
        super().__init__("\n".join(lines))
        self.missing_parts = frozenset(missing_parts)


class Problems:
    """Those found so far in a scenario file and its routes."""

    def __init__(self) -> None:
        self._described: list[tuple[Problem, str]] = []

    def add(self, problems: Iterable[Problem], file: object, document: Any = None) -> None:
        self._described += [(problem, problem.describe(file, document)) for problem in problems]

    def warnings_or_refusal(self) -> tuple[str, ...]:
        """Raises InvalidScenario if any problem is an error."""
        if errors := [(each, line) for each, line in self._described if not each.is_warning]:
            parts = [problem.missing_part for problem, _ in errors]
            raise InvalidScenario([line for _, line in errors], parts)
        return tuple(line for _, line in self._described)
