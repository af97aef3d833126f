"""`judge RUN... --history`."""

import json
from collections.abc import Sequence
from pathlib import Path

from judge.evidence.journal import UnreadableRun
from judge.history.csv_sheet import history_csv
from judge.history.folders import find_runs
from judge.history.reading import read_run
from judge.history.runs_with_one_name import with_distinct_names
from judge.history.sections import Section, by_rig, sections_of, text_lines
from judge.report.terminal import say
from judge.report.writing import as_bytes, replacing

HISTORY_PAGE = "history.html"


def show_history(names: Sequence[Path], csv: Path | None, out: Path | None, as_json: bool) -> None:
    """Raises UnreadableRun if there is nothing to read, and OSError if a file cannot be written."""
    records, notices = [], []
    for path in find_runs(names):
        record, problem = read_run(path)
        if record:
            records.append(record)
        if problem:
            notices.append(
                f"{path}: {problem}" + (f"; counted as {record.status}" if record else "")
            )
            say(f"warning: {notices[-1]}", error=True)
    if not records:
        raise UnreadableRun("none of these folders is a run's own")
    sections = sections_of(with_distinct_names(records))
    if as_json:
        say(json.dumps({section.title: section.rows for section in sections}, indent=2))
    else:
        _print(sections)
    if csv:
        _write(csv, history_csv(sections))
    if out:
        from judge.history.page import index_html

        _write(out / HISTORY_PAGE, as_bytes(index_html(records, sections, notices, out)))


def _print(sections: Sequence[Section]) -> None:
    for heading, own in by_rig(sections).items():
        say(f"== {heading} ==\n", "bold")
        for section in own:
            say(section.title.capitalize(), "bold")
            say("\n".join(text_lines(section)) + "\n")


def _write(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
    say(f"wrote {path}", error=True)
