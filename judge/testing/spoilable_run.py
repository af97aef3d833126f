"""The edits that a synthetic run and a recorded one share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Final, Literal, Self

from controls.spoiling.not_applicable import NotApplicable
from controls.spoiling.records import flipped, with_save
from judge.evidence.model import Evidence

type Source = int | Literal["relay"]  # whose log: a seat's, or the relay's

HOST, FRIEND = 0, 1
RELAY: Final = "relay"


class SpoilableRun(ABC):
    """Each edit changes the run and gives it back. One that would change nothing is an error."""

    @abstractmethod
    def evidence(self) -> Evidence: ...

    @abstractmethod
    def texts(self, source: Source) -> list[str]:
        """The lines of one log."""

    @abstractmethod
    def _splice(self, source: Source, edits: Mapping[int, Sequence[str]]) -> None:
        """Replace the line at each index with its texts."""

    @abstractmethod
    def _set_observed(self, step: int, observed: Any) -> None: ...

    def _first(self, source: Source, text: str) -> tuple[int, str]:
        for index, line in enumerate(self.texts(source)):
            if text in line:
                return index, line
        raise ValueError(f"no line of log {source!r} has {text!r}")

    def swap(self, source: Source, old: str, new: str, within: str = "") -> Self:
        """Reword every line that has both `old` and `within`."""
        lines = enumerate(self.texts(source))
        edits = {n: [line.replace(old, new)] for n, line in lines if old in line and within in line}
        if not edits:
            wanted = " and ".join(map(repr, filter(None, [old, within])))
            raise ValueError(f"no line of log {source!r} has {wanted}")
        self._splice(source, edits)
        return self

    def drop(self, source: Source, *texts: str) -> Self:
        """Remove the first line that has each text."""
        for text in texts:
            self._splice(source, {self._first(source, text)[0]: []})
        return self

    def double(self, source: Source, text: str) -> Self:
        """Repeat the first line that has the text."""
        return self.insert(source, text, self._first(source, text)[1])

    def insert(self, source: Source, after: str, *lines: str) -> Self:
        """Add lines behind the first that has `after`."""
        index, line = self._first(source, after)
        self._splice(source, {index: [line, *lines]})
        return self

    def cut(self, source: Source, before: str) -> Self:
        """End the log just before the first line that has this text."""
        rest = range(self._first(source, before)[0], len(self.texts(source)))
        self._splice(source, dict.fromkeys(rest, ()))
        return self

    def flip_save_bit(self, seat: int, offset: int, moment: str) -> Self:
        """Change the byte at SAVE+offset, as read at that moment or at that window's end."""
        evidence = self.evidence()
        if not (moments := evidence.moments(moment)):
            raise ValueError(f"the run never observed {moment!r}")
        step = moments[-1].step
        try:
            evidence = with_save(evidence, seat, step, lambda at, row: flipped(row, offset - at))
        except NotApplicable:
            raise ValueError(f"{moment!r} has no read of seat {seat}'s SAVE+{offset:#x}") from None
        self._set_observed(step, evidence.steps[step].observed)
        return self
