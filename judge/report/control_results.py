"""Read what `controls --json` printed."""

from pathlib import Path
from typing import Any

from scenarios.documents import DocumentError, read_document


def read_control_results(path: Path) -> dict[str, Any]:
    results = read_document(path)
    if not isinstance(results, dict) or "controls" not in results:
        raise DocumentError("is not what `controls --json` prints for one run")
    for key, field in (("controls", "caught"), ("vacuous", "why"), ("notShown", None)):
        rows = results.get(key, [])
        if not isinstance(rows, list):
            raise DocumentError("must be a list", (key,))
        for index, row in enumerate(rows):
            if field and not (isinstance(row, dict) and field in row):
                raise DocumentError(f"must be an object with {field!r}", (key, index))
    return results
