"""The doctor's findings, printed as they come."""

from collections.abc import Iterable

from judge.report.terminal import say


class Checklist:
    def __init__(self) -> None:
        self.problems = 0

    def note(self, subject: str, healthy: object) -> None:
        say(f"ok       {subject}: {healthy}")

    def require(self, subject: str, faults: Iterable[str], healthy: object = "") -> None:
        self.problems += self._show("PROBLEM", "red", subject, list(faults), healthy)

    def advise(self, subject: str, faults: Iterable[str], healthy: object = "") -> None:
        """As `require`, but a fault is only a warning, because few scenarios would meet it."""
        self._show("warning", "yellow", subject, list(faults), healthy)

    def _show(self, word: str, style: str, subject: str, faults: list[str], healthy: object) -> int:
        for fault in faults:
            say(f"{word}  {subject}: {fault}", style)
        if healthy and not faults:
            self.note(subject, healthy)
        return len(faults)
