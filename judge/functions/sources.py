"""What one evaluation of an expression can draw on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import singledispatch
from typing import Any

from judge.evidence.log import Log, Position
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
    overlook_types: bool = False
    # What evaluating has come across.
    searches: list[tuple[Log, str]] = field(default_factory=list)
    slip: str = ""

    def evaluate(self, source: str) -> Any:
        interpreter = Interpreter(self.saved, self._answer, overlook_types=self.overlook_types)
        try:
            value = interpreter.run(source)
        except MissingReads as missing:
            if len(self.reads) + len(missing.reads) <= MAX_READS:
                raise
            raise ExpressionError(f"it makes more than the limit of {MAX_READS} reads") from None
        self.slip = interpreter.slip
        return value

    def explain(self, source: str) -> list[str]:
        from scenarios.expressions.explanation import explain  # a run that passes never needs it

        return explain(source, self.saved, self._answer)

    def _answer(self, call: Function) -> Any:
        return answer(call, self)

    def seat(self, index: Any) -> int:
        if not isinstance(index, int) or not 0 <= index < len(self.evidence.seats):
            raise ExpressionError(f"seat {index!r} is not launched")
        return int(index)

    def read(self, *reads: Read) -> list[Any]:
        if missing := [read for read in reads if read not in self.reads]:
            raise MissingReads(*missing)
        return [self.reads[read] for read in reads]

    def log_end(self, name: str, seat: int) -> Position:
        read = Read(LOG_END, seat, name)
        if self.moment and read not in self.reads:
            return self.moment.logs.get(name, Position())
        return Position(*self.read(read)[0])
