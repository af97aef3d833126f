"""History's tables as plain rows, and on a terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from judge.history.record import RunRecord

RIG_NOTES = {
    "simulated": "SIMULATED runs, which prove nothing about the real game or mod",
    "live": "Live runs",
}


class Section(NamedTuple):
    title: str
    columns: list[str]
    rows: list[dict[str, Any]]


def sections_of(records: Sequence[RunRecord]) -> list[Section]:
    from judge.history.tables import tables

    return [
        Section(
            name.replace("_", " "),
            list(table.columns),
            [{str(k): _plain(v) for k, v in row.items()} for row in table.to_dict("records")],
        )
        for name, table in tables(records)._asdict().items()
    ]


def _plain(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def by_rig(sections: Sequence[Section]) -> dict[str, list[Section]]:
    """Group the tables under a heading for each kind of rig, leaving out empty ones."""
    parts: dict[str, list[Section]] = {}
    for title, columns, rows in sections:
        for rig, own in groupby(rows, lambda row: row["rig"]):
            heading = RIG_NOTES.get(rig, f"Runs on a rig of {rig} kind")
            parts.setdefault(heading, []).append(Section(title, columns[1:], list(own)))
    return parts


def text_lines(section: Section) -> Iterator[str]:
    columns = section.columns
    cells = [columns, *([" ".join(str(row[c]).split()) for c in columns] for row in section.rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    sides = ["<" if isinstance(section.rows[0][name], str) else ">" for name in columns]
    for line in cells:
        padded = zip(line, sides, widths, strict=True)
        yield "  ".join(f"{cell:{side}{width}}" for cell, side, width in padded).rstrip()
