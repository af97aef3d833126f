"""History as one CSV sheet. Its first column says which table a row belongs to."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

from judge.history.sections import Section

# A spreadsheet may split at ; and at line breaks, and takes these for the start of a formula.
FORMULA = re.compile(r"(?<=[;\t\r\n])(?=[\s\"]*[=+\-@])")
NOT_TEXT = re.compile(
    r"[\W\d_]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\W\d]+$",
    re.IGNORECASE,
)


def as_text(cell: Any) -> Any:
    """Text that a spreadsheet would take for a formula, number or date gets a leading '."""
    if not isinstance(cell, str):
        return cell
    return ("'" if NOT_TEXT.match(cell) else "") + FORMULA.sub("'", cell)


def history_csv(sections: Sequence[Section]) -> bytes:
    rows: list[Mapping[str, Any]] = [
        {"table": section.title, **row} for section in sections for row in section.rows
    ]
    columns = dict.fromkeys(["table", *(name for section in sections for name in section.columns)])
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    writer.writerows({name: as_text(cell) for name, cell in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig", "backslashreplace")  # Excel needs the BOM
