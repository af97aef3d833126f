"""`save-identity`: SAVE bytes between checkpoints."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from judge.checks.applying import MOST_DETAILS
from judge.checks.games import RecordedGame, games
from judge.checks.rules import (
    Objections,
    asked,
    caution,
    precondition,
    summary,
    warning,
)
from judge.checks.spans import Span, recorded_spans
from judge.evidence.model import Evidence
from judge.evidence.records import Sample
from judge.finding import Finding, failed, inconclusive, passed
from scenarios.format.checks import SaveIdentity
from scenarios.format.steps.evidence import ProgressSnapshot
from scenarios.game.save import CHARACTER_ROW_SIZE, CHARACTERS, FORM_ROW_SIZE, FORMS, SaveRange

_TABLES = (("character", CHARACTERS, CHARACTER_ROW_SIZE), ("form", FORMS, FORM_ROW_SIZE))


class SaveReading(NamedTuple):
    """A moment or a snapshot: for each seat, the bytes read, by their offset."""

    name: str
    t: float
    saves: Mapping[int, Sequence[tuple[int, bytes]]]

    def read(self, seat: int, span: SaveRange) -> bytes | None:
        for offset, data in self.saves.get(seat, ()):
            if offset <= span.offset and span.offset + span.length <= offset + len(data):
                return data[span.offset - offset :][: span.length]
        return None


class Comparison(NamedTuple):
    game: RecordedGame
    span: SaveRange
    when: str
    first: SaveReading
    second: SaveReading

    @property
    def subject(self) -> str:
        rows = next((f"{row} rows" for row, table, _ in _TABLES if table == self.span), None)
        return f"{self.game.name}'s {rows or f'{self.span.label} bytes'}"

    @property
    def readings(self) -> list[bytes | None]:
        return [point.read(self.game.seat, self.span) for point in (self.first, self.second)]

    def sampled_writes(self) -> list[Sample]:
        """The samples in between whose form rows differ from the first checkpoint's."""
        before = self.readings[0]
        samples = self.game.samples_of("forms") if before and self.span == FORMS else []
        inside = (sample for sample in samples if self.first.t < sample.t <= self.second.t)
        return [sample for sample in inside if bytes.fromhex(sample.value) != before]


def checkpoints(evidence: Evidence, name: str | None = None) -> dict[int, SaveReading]:
    """The SAVE readings of moments and snapshots, by step: all, or those of that name."""
    found = {}
    for moment in evidence.moments(name):
        scenes = enumerate(moment.scenes)
        saves = {
            seat: [(s.offset, data) for s, data in scene.save.items()] for seat, scene in scenes
        }
        found[moment.step] = SaveReading(moment.name, moment.end.t, saves)
    for index, step, record in evidence.finished_steps_of(ProgressSnapshot, name):
        saves = {
            int(seat): [(r["saveOffset"], bytes.fromhex(r["hex"])) for r in ranges.values()]
            for seat, ranges in record.observed.items()
        }
        found[index] = SaveReading(step.as_, record.ended.t, saves)
    return dict(sorted(found.items()))


def table_row(offset: int) -> tuple[str, int] | None:
    """The row that holds a SAVE offset, such as "form 10", and the byte within it."""
    for row, table, size in _TABLES:
        if 0 <= offset - table.offset < table.length:
            index, byte = divmod(offset - table.offset, size)
            return f"{row} {index + 1}", byte
    return None


def spell_offset(offset: int) -> str:
    row = table_row(offset)
    return f"SAVE+0x{offset:X}" + (f" ({row[0]}, byte {row[1]})" if row else "")


def _differences(span: SaveRange, before: bytes, after: bytes) -> list[str]:
    pairs = enumerate(zip(before, after, strict=True), span.offset)
    return [f"{spell_offset(at)}: {old:02X} -> {new:02X}" for at, (old, new) in pairs if old != new]


def _along(
    game: RecordedGame, row: SaveRange, points: Sequence[SaveReading]
) -> Iterator[Comparison]:
    for first, second in pairwise(points):
        yield Comparison(game, row, f'between "{first.name}" and "{second.name}"', first, second)


def comparisons_for(check: SaveIdentity, evidence: Evidence) -> Iterator[Comparison]:
    points = checkpoints(evidence, None if check.between else check.window or None)
    named = [points[step] for step in sorted(evidence.moment(name).step for name in check.between)]
    spans = [Span.of(evidence.window(check.window))] if check.window else recorded_spans(evidence)
    for game, row in product(games(evidence, check.seats), check.rows):
        if check.between:
            yield from _along(game, row, named)
            continue
        for span in spans:
            if ends := [points[step] for step in span.steps if set(span.steps) <= points.keys()]:
                yield Comparison(game, row, f"during {span.name}", *ends)
        # Play changes the character rows, so they are compared only across windows.
        if not check.window and row != CHARACTERS:
            yield from _along(game, row, [p for p in points.values() if p.read(game.seat, row)])


def _comparisons(check: SaveIdentity, evidence: Evidence) -> Iterator[Comparison | Finding]:
    yield from (comparisons := list(comparisons_for(check, evidence)))
    if not comparisons:
        yield inconclusive("the run has no two moments or snapshots that hold those SAVE rows")
        return
    for game in games(evidence, check.seats):
        if all(comparison.game.seat != game.seat for comparison in comparisons):
            yield inconclusive(f"the run did not read the {game.name}'s SAVE twice")


@precondition(_comparisons, SaveIdentity)
def both_ends_were_read(comparison: Comparison) -> Objections:
    """Both checkpoints hold the whole range, for that seat."""
    if None in comparison.readings:
        yield inconclusive(f"the run did not read the {comparison.subject} {comparison.when}")


@asked(_comparisons, SaveIdentity)
def bytes_are_identical(comparison: Comparison) -> Objections:
    """No byte of the range differs."""
    before, after = comparison.readings
    if before and after and before != after:
        changes = _differences(comparison.span, before, after)
        count = f"{len(changes)} of {len(before)} bytes differ{'s' * (len(changes) == 1)}"
        when = next((sample.t for sample in comparison.sampled_writes()), comparison.second.t)
        finding = failed(f"{comparison.subject} changed {comparison.when}", at=when)
        yield finding.with_details(f"{changes[0]}    {count}", *changes[1:MOST_DETAILS])


@caution(_comparisons, SaveIdentity)
def no_write_was_undone(comparison: Comparison) -> Objections:
    """Warns if samples saw a write to the form rows that was undone before the next checkpoint."""
    before, after = comparison.readings
    if before and before == after and (writes := comparison.sampled_writes()):
        change = _differences(FORMS, before, bytes.fromhex(writes[0].value))[0]
        yield warning(
            f"{comparison.subject} were written at {writes[0].t:.1f} s and restored "
            f"{comparison.when}: {change}"
        )


def _all_identical(comparisons: Sequence[Comparison]) -> Iterator[str]:
    for row in dict.fromkeys(comparison.span for comparison in comparisons):
        first, *more = dict.fromkeys(c.when for c in comparisons if c.span == row)
        others = f", and between {len(more)} more pair(s) of checkpoints" if more else ""
        yield f"{row.label} are byte-identical {first}{others}"


@summary(SaveIdentity)
def _(check: SaveIdentity, evidence: Evidence) -> Finding:
    """With neither `window` nor `between`, it compares the two ends of every window. It also
    compares each moment or `progress_snapshot` with the next, for all rows but `characters`, which
    play changes. A failure names the offset, the row and both bytes.
    """
    comparisons = list(comparisons_for(check, evidence))
    return passed("; ".join(_all_identical(comparisons)), at=comparisons[0].first.t)
