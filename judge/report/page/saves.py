"""SAVE differences, as rows of a hex view."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby
from typing import NamedTuple

from judge.checks.save_identity import SaveReading, checkpoints, comparisons_for, table_row
from judge.evidence.model import Evidence
from judge.finding import Concluded
from judge.report.page import DAMAGED
from scenarios.format.checks import SaveIdentity
from scenarios.format.steps.evidence import ProgressSnapshot
from scenarios.game.save import RANGES

ROW_BYTES = 16
MOST_ROWS = 48  # for one seat in one comparison
UNREAD = (-1, -1)


class HexRow(NamedTuple):
    label: str
    offset: int
    cells: list[tuple[int, int]]  # before and after


class SeatDifference(NamedTuple):
    seat: int
    compared: int
    changed: int
    rows: list[HexRow]
    more_rows: int


class SaveComparison(NamedTuple):
    first: SaveReading
    second: SaveReading
    seats: list[SeatDifference]

    @property
    def changed(self) -> int:
        return sum(seat.changed for seat in self.seats)


def save_comparisons(evidence: Evidence) -> list[SaveComparison] | None:
    """The comparisons to show. None if the journal's SAVE readings are damaged."""
    try:
        pairs = {(a.name, a.t, b.name, b.t): (a, b) for a, b in _pairs(evidence)}
        found = [SaveComparison(*pair, list(_differences(*pair))) for pair in pairs.values()]
    except DAMAGED:
        return None
    return sorted((each for each in found if each.seats), key=lambda each: each.second.t)


def _pairs(evidence: Evidence) -> Iterator[tuple[SaveReading, SaveReading]]:
    """Every window, and whatever a snapshot or a check compared."""
    points = checkpoints(evidence)
    for window in evidence.windows():
        yield points[window.opened.step], points[window.closed.step]
    snapshots: dict[str, SaveReading] = {}
    for index, step, _ in evidence.finished_steps():
        if isinstance(step, ProgressSnapshot):
            if step.compare in snapshots:
                yield snapshots[step.compare], points[index]
            snapshots[step.as_] = points[index]
        elif isinstance(step, SaveIdentity):
            with suppress(Concluded):
                yield from ((each.first, each.second) for each in comparisons_for(step, evidence))


def _bytes_read(point: SaveReading, seat: int) -> dict[int, int]:
    return dict(chain.from_iterable(enumerate(data, start) for start, data in point.saves[seat]))


def _differences(first: SaveReading, second: SaveReading) -> Iterator[SeatDifference]:
    for seat in sorted(first.saves.keys() & second.saves.keys()):
        before, after = _bytes_read(first, seat), _bytes_read(second, seat)
        both = before.keys() & after.keys()
        changed = sorted(at for at in both if before[at] != after[at])
        places = [place for place, _ in groupby(changed, _row_of)]
        rows = [_hex_row(place, before, after) for place in places[:MOST_ROWS]]
        if both:
            yield SeatDifference(seat, len(both), len(changed), rows, len(places) - len(rows))


def _row_of(offset: int) -> tuple[str, int]:
    """A hex row's label and offset. Rows count from the start of the record that they show."""
    spans = (span for span in RANGES.values() if 0 <= offset - span.offset < span.length)
    unnamed = next(((span.label, offset - span.offset) for span in spans), ("", offset))
    label, byte = table_row(offset) or unnamed
    return label, offset - byte % ROW_BYTES


def _hex_row(place: tuple[str, int], before: dict[int, int], after: dict[int, int]) -> HexRow:
    label, start = place
    offsets = (at for at in range(start, start + ROW_BYTES) if _row_of(at) == place)
    cells = [(before[at], after[at]) if at in before and at in after else UNREAD for at in offsets]
    return HexRow(label, start, cells)
