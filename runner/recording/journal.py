"""Append records to the journal, and keep the Evidence that they add up to."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from copy import replace
from typing import BinaryIO

from judge.evidence.journal import JournalReader
from judge.evidence.journal_format import Record, Warned, to_line

# A background task keeps the number of the step that started it.
current_step: ContextVar[int | None] = ContextVar("current_step", default=None)


class Journal:
    def __init__(self, file: BinaryIO, clock: Callable[[], float]) -> None:
        self.reader = JournalReader()
        self.write_error: OSError | None = None
        self._file, self._clock, self._zero = file, clock, clock()

    def now(self) -> float:
        """Seconds on the run's clock."""
        return round(self._clock() - self._zero, 4)

    def write(self, record: Record) -> None:
        """Write it as part of the current step."""
        self.write_for_step(current_step.get(), record)

    def write_for_step(self, step: int | None, record: Record) -> None:
        line = to_line(replace(record, t=self.now(), step=step))
        self.reader.add(line)
        self.append(self._file, line)

    def append(self, file: BinaryIO, data: bytes) -> None:
        """Write to one of the run's files. After an error, such as a full disk, write no more.

        The error is kept and not raised, so that the clean-up goes on. The journal then has no
        closing record, and the run cannot pass.
        """
        if self.write_error is None:
            try:
                file.write(data)
                file.flush()
            except OSError as error:
                self.write_error = error

    def warn(self, message: str, *, derails: bool = False) -> None:
        self.write(Warned(message, derails))

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()
