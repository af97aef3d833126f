"""What a benchmark gives, and the table that shows it."""

from collections.abc import Iterable, Iterator
from typing import Any

# `what`, `value` and `unit`; perhaps also `baseline`, `target` and `met`.
Row = dict[str, Any]
VERDICTS = {True: ": met", False: ": **missed**", None: ""}


class Unavailable(Exception):
    """The machine lacks something that the benchmark needs."""


def shorter(what: str, value: float, baseline: float, unit: str, times: float = 0) -> Row:
    """A figure whose target, if it has one, is to be so many times less than its baseline."""
    row = {"what": what, "value": value, "baseline": baseline, "unit": unit}
    return row | {"target": f"{times:g}x less", "met": value * times <= baseline} if times else row


def within(what: str, value: float, baseline: float, unit: str, times: float) -> Row:
    """A figure whose target is to be at most so many times its baseline."""
    target = {"target": f"at most {times:.3g}x", "met": value <= times * baseline}
    return shorter(what, value, baseline, unit) | target


def _figure(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


def _ratio(value: float, baseline: float) -> str:
    if min(value, baseline) <= 0:
        return ""
    if value < baseline / 1.05:
        return f"{_figure(baseline / value)}x less"
    return f"{_figure(value / baseline)}x"


def heading() -> str:
    return "| Benchmark | What | twoseat | Baseline | Ratio | Target |\n|---|---|--:|--:|--:|---|"


def lines(name: str, rows: Iterable[Row]) -> Iterator[str]:
    for row in rows:
        value, baseline = row["value"], row.get("baseline")
        cells = (
            f"`{name}`",
            row["what"],
            f"{_figure(value)} {row['unit']}",
            "" if baseline is None else f"{_figure(baseline)} {row['unit']}",
            _ratio(value, baseline or 0),
            (row.get("target") or "") + VERDICTS[row.get("met")],
        )
        yield f"| {' | '.join(cells)} |"
