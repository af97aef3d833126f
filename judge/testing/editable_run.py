"""Spoil a recorded run in memory."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from controls.spoiling.logs import line_at, spliced
from controls.spoiling.records import with_record
from judge.evidence.loading import load_run
from judge.evidence.log import Log
from judge.evidence.model import Evidence
from judge.evidence.records import RELAY_LOG
from judge.testing.spoilable_run import RELAY, Source, SpoilableRun


class EditableRun(SpoilableRun):
    """A run folder, or a zip of one. Its files are never changed."""

    def __init__(self, run: str | PathLike[str]) -> None:
        self._evidence = load_run(Path(run))

    def evidence(self) -> Evidence:
        return self._evidence

    def _log(self, source: Source) -> Log:
        return self._evidence.log(RELAY_LOG) if source == RELAY else self._evidence.game_log(source)

    def texts(self, source: Source) -> list[str]:
        log = self._log(source)
        return [line_at(log, number).text for number in range(1, log.end.lines + 1)]

    def _splice(self, source: Source, edits: Mapping[int, Sequence[str]]) -> None:
        numbered = {index + 1: texts for index, texts in edits.items()}
        self._evidence = spliced(self._evidence, self._log(source).name, numbered)

    def _set_observed(self, step: int, observed: Any) -> None:
        self._evidence = with_record(self._evidence, step, observed=observed)
