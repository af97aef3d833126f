"""Where `judge` writes its reports. They never replace those that the run wrote."""

import json
import re
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from judge.evidence.files import REPORT, FolderFiles
from judge.evidence.journal import UnreadableRun
from judge.evidence.loading import load_run
from judge.evidence.manifest import is_pack
from judge.evidence.records import JOURNAL
from judge.report.data import JUNIT, MARKDOWN, PAGE, REJUDGED, linked_files, media_files
from judge.report.writing import REPORTS, Reports, WriteRefused, replacing

LONGEST_NAME = 60


def reports_missing_from_run(reports: Reports) -> list[str] | None:
    """The reports to add to the run folder, or None if they must go in a subfolder.

    That is so when the verdict differs from the recorded one, or the folder is a pack.
    """
    evidence = reports.verdict.evidence
    if reports.rejudged or not evidence.files:
        return None
    names = evidence.files.names()
    if JOURNAL not in names and not evidence.cut_short:
        due = [JUNIT, PAGE]  # another runner wrote report.json and report.md
    elif REPORT in names and not _agrees_with_record(reports):
        return None
    else:
        due = [name for name in REPORTS if name not in names or (name == PAGE and reports.controls)]
    return None if due and is_pack(evidence.files) else due


def _agrees_with_record(reports: Reports) -> bool:
    files = reports.verdict.evidence.files
    assert files
    try:
        with files.open(REPORT) as file:
            recorded = dict(json.load(file))
    except OSError, ValueError, TypeError, RecursionError, UnreadableRun:
        return False
    # The other keys change with the version, or when people add a file to the folder.
    judged = json.loads(reports.text(REPORT))
    return all(recorded.get(key) == judged.get(key) for key in ("status", "cause", "error"))


def write_in_run(reports: Reports, folder: Path) -> Path:
    if (due := reports_missing_from_run(reports)) is not None:
        return reports.write(folder, due)
    evidence = reports.verdict.evidence
    media = {name: f"../{name}" for name in (*media_files(evidence), *linked_files(evidence))}
    # No report.json or junit.xml, which a search of the runs would count as one more run.
    return replace(reports, media=media).write(folder / _subfolder(reports), [MARKDOWN, PAGE])


def _subfolder(reports: Reports) -> str:
    scenario, checks = reports.rejudged or (None, ())
    words = [REJUDGED, *([Path(scenario).stem] if scenario else []), *checks]
    return _safe_name("-".join(words))[:LONGEST_NAME].rstrip(".")


def write_elsewhere(reports: Reports, out: Path) -> Path:
    """Write to `--out`, with copies of the clips and captures so that it stands alone."""
    files = reports.verdict.evidence.files
    if isinstance(files, FolderFiles) and out.is_dir() and out.samefile(files.folder):
        return write_in_run(reports, out)
    if _holds_a_run(out):
        raise WriteRefused(
            f"{out} holds a run, whose own reports would be lost; name another folder"
        )
    media = dict.fromkeys(linked_files(reports.verdict.evidence), "")  # these stay behind
    for number, name in enumerate(media_files(reports.verdict.evidence)):
        assert files
        copy = f"media/{number}_{_safe_name(PurePosixPath(name).name)}"
        media[name] = ""  # the page says that it cannot be shown
        with suppress(FileNotFoundError, UnreadableRun):
            with files.open(name) as source, replacing(out / copy) as target:
                shutil.copyfileobj(source, target)
            media[name] = copy
    return replace(reports, media=media).write(out)


def _holds_a_run(folder: Path) -> bool:
    """Whether the folder is a run's own, and not one that `write_elsewhere` filled earlier."""
    if (folder / JOURNAL).exists():
        return True
    try:
        evidence = load_run(folder)
    except UnreadableRun:
        return False
    return bool(evidence.logs) or not evidence.cut_short


def _safe_name(name: str) -> str:
    return re.sub(r"[^\w.-]", "_", name)
