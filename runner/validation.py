"""What `--validate` prints. Its standard output is JSON alone, so the rest goes to the other."""

import json
from collections import Counter
from collections.abc import Iterator

from judge.report.terminal import say
from runner.selection import Selection

MISTAKES = "(mistakes in the file)"


def show_validation(selection: Selection, *, with_table: bool) -> None:
    for name, why in selection.refused.items():
        say(json.dumps({"ok": False, "file": name, "error": why}))
    for warning in (warning for file in selection.files for warning in file.warnings):
        say(f"warning: {warning}", error=True)
    if not selection.refused:
        paths = [str(file.path) for file in selection.files]
        say(json.dumps({"ok": True, "validated": paths, "scope": "files and routes; no rig"}))
    if with_table:
        say("\n".join(_table(selection)), error=True)


def _table(selection: Selection) -> Iterator[str]:
    able, needs = len(selection.files), selection.missing_parts.values()
    yield f"\n{able} of {able + len(needs)} files can run."
    blocked = Counter(part for parts in needs for part in parts)
    alone = Counter(part for parts in needs for part in parts if len(parts) == 1)
    rows = [("Missing part", "Files blocked", "By it alone")] if blocked else []
    for part in sorted(blocked, key=lambda part: (not part, -blocked[part], part)):
        rows.append((part or MISTAKES, str(blocked[part]), str(alone[part])))
    width = max((len(row[0]) for row in rows), default=0)
    yield from (f"{part:<{width}}  {files:>13}  {only:>11}" for part, files, only in rows)
