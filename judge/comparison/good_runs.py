"""Which runs are fit to compare a run with."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from judge.evidence.files import REPORT, FolderFiles
from judge.evidence.journal import MALFORMED, UnreadableRun
from judge.evidence.loading import RUN_NAME, load_run
from judge.evidence.model import Evidence
from judge.status import Status
from judge.verdict import Verdict, judge_run

MOST_GOOD_RUNS = 3


def why_unfit(good: Verdict, run: Evidence) -> str | None:
    header = good.evidence.header
    if header.scenario != run.header.scenario:
        return f"is a run of {header.scenario}, not of {run.header.scenario}"
    if header.rig != run.header.rig:
        return f"ran on a {header.rig} rig, and this run on a {run.header.rig} one"
    if header.partial:
        return "is a partial run"
    # Logs alone may leave nothing to judge, and then its own runner's pass stands.
    unjudged = not good.evidence.scenario and not good.evidence.troubles
    if good.ok or (unjudged and good.status is Status.INCONCLUSIVE):
        return None
    return f"did not pass: {good.problems[0]}"


def good_runs_beside(run: Evidence) -> dict[str, Verdict]:
    """The newest good runs of its scenario in the folder that holds it, by their folders' names."""
    if not isinstance(run.files, FolderFiles) or run.header.partial:
        return {}
    return dict(islice(_good_runs(run.files.folder.resolve(), run), MOST_GOOD_RUNS))


def _good_runs(own: Path, run: Evidence) -> Iterator[tuple[str, Verdict]]:
    folders = (path for path in own.parent.glob("*/") if RUN_NAME.fullmatch(path.name))
    for folder in sorted(set(folders) - {own}, reverse=True):
        with suppress(OSError, UnreadableRun, *MALFORMED):
            # Its report rules most runs out without their being loaded.
            report = json.loads((folder / REPORT).read_bytes())
            kind = report["scenario"], report.get("rig", "live")
            passed = report.get("asExpected", report["status"] == Status.PASS)
            if passed and kind == (run.header.scenario, run.header.rig):
                good = judge_run(load_run(folder))
                if not why_unfit(good, run):
                    yield folder.name, good
