"""Write a verdict's reports into a folder."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from judge.evidence.files import REPORT
from judge.report.data import JUNIT, MARKDOWN, PAGE, report_data, report_json
from judge.report.provenance import Rejudged
from judge.verdict import Verdict

REPORTS = (REPORT, MARKDOWN, JUNIT, PAGE)


class WriteRefused(Exception):
    """Writing would overwrite a run's own reports, or make a misleading pack."""


@dataclass(frozen=True)
class Reports:
    """Each report is made, and its code loaded, only when it is asked for."""

    verdict: Verdict
    controls: Mapping[str, Any] | None = None  # what `controls --json` prints
    rejudged: Rejudged | None = None
    # Where the page finds each clip and capture, if not under its own name.
    media: Mapping[str, str] = field(default_factory=dict)
    against: dict[str, Any] | None = None  # a comparison with good runs that the user named

    @cached_property
    def comparison(self) -> dict[str, Any] | None:
        from judge.comparison.telling import compare_with_runs_beside

        if self.against or self.verdict.ok or self.rejudged:
            return self.against
        return compare_with_runs_beside(self.verdict)

    def text(self, name: str) -> str:
        if name == REPORT:
            return report_json(self.verdict, self.rejudged)
        if name == MARKDOWN:
            from judge.report.markdown import report_markdown

            return report_markdown(self.verdict, self.rejudged, self.comparison)
        if name == JUNIT:
            from judge.report.junit import junit_xml

            return junit_xml([report_data(self.verdict, self.rejudged)])
        from judge.report.page.rendering import report_html

        return report_html(self.verdict, self.controls, self.rejudged, self.media, self.comparison)

    def write(self, folder: Path, names: Sequence[str] = REPORTS) -> Path:
        for name in names:
            data = as_bytes(self.text(name))
            with replacing(folder / name) as file:
                file.write(data)
        return folder / PAGE


def write_reports(verdict: Verdict, folder: Path) -> Path:
    """Write all reports into the run's own folder. Gives the path of report.html."""
    return Reports(verdict).write(folder)


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a draft that replaces `path` once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    file = draft.open("xb")
    try:
        with file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
