"""Write a verdict's reports into a folder."""

from pathlib import Path

from judge.evidence.files import REPORT
from judge.report.data import report_json
from judge.report.markdown import report_markdown
from judge.verdict import Verdict


def write_reports(verdict: Verdict, folder: Path) -> Path:
    """Gives the report that a person should open."""
    for name, text in {REPORT: report_json(verdict), "report.md": report_markdown(verdict)}.items():
        (folder / name).write_text(text, encoding="utf-8", errors="backslashreplace")
    return folder / "report.md"
