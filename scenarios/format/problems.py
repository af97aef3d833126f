"""What is wrong with a scenario or route file, and where."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from scenarios.documents import KeyPath, spell_path

SHOWN_PROBLEMS = 20
STEP_LISTS = {"steps": "step", "cleanup": "cleanup step"}


class Problem(NamedTuple):
    at: KeyPath
    reason: str
    is_warning: bool = False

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
    """Holds one line for each problem."""

    def __init__(self, lines: Sequence[str]) -> None:
        more = len(lines) - SHOWN_PROBLEMS
        shown = [*lines[:SHOWN_PROBLEMS], *([f"... and {more} more"] if more > 0 else [])]
        super().__init__("\n".join(shown))
