"""What the `judge` command leaves on disk for one run: reports, and a pack if asked."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from judge.evidence.files import FolderFiles
from judge.evidence.journal import UnreadableRun
from judge.report.rejudged_reports import reports_missing_from_run, write_elsewhere, write_in_run
from judge.report.terminal import say
from judge.report.writing import Reports, WriteRefused

USE_OUT = "--out DIR writes them elsewhere"


def out_folders(out: Path | None, runs: Sequence[Path | None]) -> Iterator[Path | None]:
    """Several runs get a folder each."""
    taken = set()
    for run in runs:
        if not out or not run or len(runs) == 1:
            yield out
            continue
        stem = run.resolve().name
        names = (stem + f"-{number}" * (number > 1) for number in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        yield out / name


def save_reports(reports: Reports, out: Path | None, *, quiet: bool) -> bool:
    """False if reports that were asked for could not be written. The verdict stands either way."""
    files = reports.verdict.evidence.files
    try:
        if out:
            say(f"report: {write_elsewhere(reports, out)}", error=quiet)
        elif isinstance(files, FolderFiles):
            say(f"report: {write_in_run(reports, files.folder)}", error=quiet)
        elif files:
            say(f"no reports are written into a zip; {USE_OUT}", error=quiet)
    except (OSError, WriteRefused) as error:
        say(f"the reports were not written: {error}{'' if out else f'; {USE_OUT}'}", error=True)
        return not out
    return True


def save_pack(reports: Reports, run: Path, path: Path | None, *, quiet: bool) -> bool:
    from judge.packing import write_pack

    files = reports.verdict.evidence.files
    assert files
    source = (files.folder if isinstance(files, FolderFiles) else run).resolve()
    path = path or source.with_name(f"{source.name}.zip")
    try:
        own = {name: reports.text(name) for name in reports_missing_from_run(reports) or ()}
        left_out = write_pack(files, own, path)
    except (OSError, WriteRefused, UnreadableRun) as error:
        say(f"{run} was not packed: {error}", error=True)
        return False
    say(f"pack: {path}" + f" (without {', '.join(left_out)})" * bool(left_out), error=quiet)
    return True
