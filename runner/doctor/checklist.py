"""The doctor's findings, printed as they come."""

from collections.abc import Iterable
from typing import NamedTuple

from judge.report.terminal import say
from judge.status import ExitCode

STYLES = {"ok": "", "warning": "yellow", "PROBLEM": "red"}


class Row(NamedTuple):
    word: str
    subject: str
    text: str


class Checklist:
    def __init__(self) -> None:
        self.problems = 0

    def add(self, row: Row) -> None:
        self.problems += row.word == "PROBLEM"
        say(f"{row.word:<9}{row.subject}: {row.text}", STYLES[row.word])

    def note(self, subject: str, healthy: object) -> None:
        self.add(Row("ok", subject, str(healthy)))

    def require(self, subject: str, faults: Iterable[str], healthy: object = "") -> None:
        self._show("PROBLEM", subject, list(faults), healthy)

    def advise(self, subject: str, faults: Iterable[str], healthy: object = "") -> None:
        """As `require`, but a fault is only a warning, because few scenarios would meet it."""
        self._show("warning", subject, list(faults), healthy)

    def conclude(self) -> int:
        """Gives the exit code."""
        say(f"{self.problems} to mend" if self.problems else "nothing to mend", "bold")
        return ExitCode.RIG_UNAVAILABLE if self.problems else ExitCode.OK

    def _show(self, word: str, subject: str, faults: list[str], healthy: object) -> None:
        for fault in faults:
            self.add(Row(word, subject, fault))
        if healthy and not faults:
            self.note(subject, healthy)


class KeptChecklist(Checklist):
    """Prints nothing, and keeps its rows for another PC to show."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []

    def add(self, row: Row) -> None:
        self.rows.append(row)
