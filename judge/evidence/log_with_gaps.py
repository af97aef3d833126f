"""A log, less some stretches of its lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from judge.evidence.log import Log, Position, _Hits


@dataclass(frozen=True)
class LogWithGaps(Log):
    gaps: tuple[tuple[int, int], ...] = ()  # each is after one line number, and up to another

    @classmethod
    def of(cls, log: Log, gaps: Sequence[tuple[int, int]]) -> Log:
        return cls(log.file, log.end, log.start, tuple(sorted(gaps))) if gaps else log

    def _stretches(self) -> list[Log]:
        rest, stretches = Log(self.file, self.end, self.start), []
        for after, last in self.gaps:
            stretches.append(rest.until(Position(after)))
            rest = rest.after(last)
        return [log for log in (*stretches, rest) if Position(log.start) < log.end]

    def _hits(self, text: str, order: int = 1) -> Iterator[_Hits]:
        for stretch in self._stretches()[::order]:
            yield from stretch._hits(text, order)

    def count(self, text: str) -> int:
        return sum(stretch.count(text) for stretch in self._stretches())

    def text(self) -> str:
        return "".join(stretch.text() for stretch in self._stretches())
