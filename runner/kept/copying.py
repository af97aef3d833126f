"""Copy a partial run out of the keeper's record, into a folder that `judge` reads alone."""

import shutil
from copy import replace
from datetime import datetime
from pathlib import Path

from judge.evidence.journal_format import to_line
from judge.evidence.records import JOURNAL
from runner.play.run import closing_record
from runner.play.stage import Stage
from runner.recording.folder import SCENARIO_COPY, RunFolder
from runner.suite.job import SuiteScenario


def _sizes(folder: Path) -> set[tuple[Path, int]]:
    return {(path, path.stat().st_size) for path in folder.rglob("*") if path.is_file()}


class RunCopy:
    """Make it when the run begins. It then takes the files that are new, and every log whole."""

    def __init__(self, stage: Stage, case: SuiteScenario, out: Path) -> None:
        self._stage, self._case = stage, case
        self._earlier = _sizes(stage.folder.path)
        self.folder = RunFolder.create(out, case.name, 1, datetime.now()).path

    def write(self) -> None:
        """It does not await, so the journal and the logs are copied at one moment."""
        stage, source = self._stage, self._stage.folder.path
        if is_open := stage.journal.reader.evidence().cut_short:
            stage.logs.catch_up(is_last=True)
        new = {path for path, _ in _sizes(source) - self._earlier}
        for path in new | {source / name for name in (JOURNAL, *stage.logs.files)}:
            (copy := self.folder / path.relative_to(source)).parent.mkdir(
                parents=True, exist_ok=True
            )
            shutil.copyfile(path, copy)
        suffix = self._case.file.path.suffix.lower()
        (self.folder / f"{SCENARIO_COPY}{suffix}").write_bytes(self._case.source)
        if is_open:
            with (self.folder / JOURNAL).open("ab") as journal:
                journal.write(to_line(replace(closing_record(stage), t=stage.now())))
