"""A game's log or a program's console."""

from collections import Counter

from runner.rig.simulated.machine import Sink


class LogWriter:
    def __init__(self, sink: Sink) -> None:
        self._sink = sink
        self._spent: Counter[str] = Counter()

    def __call__(self, line: str) -> None:
        self._sink(f"{line}\r\n".encode())

    def within(self, budget: int, account: str, line: str) -> None:
        """Write the line, unless `budget` lines have been written under the name `account`."""
        self._spent[account] += 1
        if self._spent[account] <= budget:
            self(line)

    def overflow(self, budget: int, account: str) -> int:
        return max(0, self._spent[account] - budget)
