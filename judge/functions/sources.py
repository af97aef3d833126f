"""What one evaluation of an expression can draw on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import singledispatch
from typing import Any

from judge.evidence.lines.loggable import Search
from judge.evidence.log import Log, Position
from judge.evidence.log_with_gaps import LogWithGaps
from judge.evidence.model import Evidence
from judge.evidence.records import Instant, Reads
from scenarios.expressions.errors import ExpressionError, MissingReads, Read
from scenarios.expressions.functions import Function
from scenarios.expressions.interpreter import MAX_READS, Interpreter

LOG_END = "log"


@singledispatch
def answer(call: Function, sources: Sources) -> Any:
    raise NotImplementedError(call.called)


@dataclass
class Sources:
    evidence: Evidence
    saved: Mapping[str, Any]
    reads: Reads
    # How far the logs had got, for a log that `reads` does not mention.
    moment: Instant | None = None
    # Lines to imagine wherever the game had stopped logging what is asked about.
    imagined_lines: int = 0
    # Each log that evaluating has searched, and for what.
    searches: list[tuple[Log, Search]] = field(default_factory=list)
    # The stretches of each log that do not count, in place of those that a partial run leaves out.
    left_out: Mapping[str, Sequence[tuple[int, int]]] | None = None

    def evaluate(self, source: str, interpreter: Interpreter | None = None) -> Any:
        try:
            return (interpreter or Interpreter(self.saved, self.answer)).run(source)
        except MissingReads as missing:
            if len(self.reads) + len(missing.reads) <= MAX_READS:
                raise
            raise ExpressionError(f"it makes more than the limit of {MAX_READS} reads") from None

    def explain(self, source: str) -> list[str]:
        from scenarios.expressions.explanation import explain  # a run that passes never needs it

        return explain(source, self.saved, self.answer)

    def answer(self, call: Function) -> Any:
        call.refuse_wrong_types()
        return answer(call, self)

    def seat(self, index: Any) -> int:
        if not isinstance(index, int) or not 0 <= index < len(self.evidence.seats):
            raise ExpressionError(f"seat {index!r} is not launched")
        return int(index)

    def read(self, *reads: Read) -> list[Any]:
        if missing := [read for read in reads if read not in self.reads]:
            raise MissingReads(*missing)
        return [self.reads[read] for read in reads]

    def log(self, name: str, end: Position) -> Log:
        part, gaps = self.evidence.header.partial, self.left_out
        if gaps is None:
            gaps = part.left_out if part else {}
        return LogWithGaps.of(self.evidence.log(name, end), gaps.get(name, ()))

    def log_end(self, name: str, seat: int) -> Position:
        read = Read(LOG_END, seat, name)
        if self.moment and read not in self.reads:
            return self.moment.logs.get(name, Position())
        return Position(*self.read(read)[0])
