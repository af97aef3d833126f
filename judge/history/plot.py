"""Hold length and release lateness as dot plots: one row for each scenario and build."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import ceil, floor, log10
from statistics import median
from typing import NamedTuple

from judge.checks.admission.lease import DEADLINE_MS, GRACE_MS
from judge.history.record import HoldTiming, RunRecord

WIDTH = 520
DOT_PITCH = 4  # nearer values share a dot, so the page does not grow with the runs
MOST_TICKS = 6


class Dot(NamedTuple):
    x: float
    ms: int
    holds: int


class PlotRow(NamedTuple):
    label: str
    summary: str
    dots: list[Dot]
    median_x: float


class Plot(NamedTuple):
    title: str
    rows: list[PlotRow]
    ticks: list[tuple[float, int]]
    limit: tuple[float, str]


MEASURES: dict[str, tuple[Callable[[HoldTiming], int | None], int, str]] = {
    "Hold length": (lambda hold: hold.ms, DEADLINE_MS, "the deadline"),
    "Release lateness": (lambda hold: hold.late_ms, GRACE_MS, "the most that is allowed"),
}


def plots(records: Sequence[RunRecord]) -> Iterator[Plot]:
    for rig in sorted({run.rig for run in records}):
        for title, (measure, limit, limit_name) in MEASURES.items():
            series = defaultdict(list)
            for run in (run for run in records if run.rig == rig):
                for hold in run.holds:
                    if (ms := measure(hold)) is not None:
                        series[f"{run.scenario} · {run.build} · {hold.outcome}"].append(ms)
            if series:
                yield _plot(f"{title} in ms, {rig} runs", series, limit, limit_name)


def _plot(title: str, series: dict[str, list[int]], limit: int, limit_name: str) -> Plot:
    every = [0, limit, *(ms for values in series.values() for ms in values)]
    rough = (max(every) - min(every)) / MOST_TICKS
    power = 10 ** floor(log10(rough))
    step = int(next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough))
    low, high = step * floor(min(every) / step), step * ceil(max(every) / step)

    def x(ms: float) -> float:
        return round(WIDTH * (ms - low) / (high - low), 1)

    def row(label: str, values: list[int]) -> PlotRow:
        places = [round(x(ms) / DOT_PITCH) for ms in values]
        largest, counts = dict(sorted(zip(places, values, strict=True))), Counter(places)
        dots = [Dot(x(ms), ms, counts[place]) for place, ms in largest.items()]
        middle = median(values)
        summary = f"n={len(values)}, median {middle:,.0f}, max {max(values):,}"
        return PlotRow(label, summary, dots, x(middle))

    rows = [row(label, series[label]) for label in sorted(series)]
    ticks = [(x(ms), ms) for ms in range(low, high + 1, step)]
    return Plot(title, rows, ticks, (x(limit), f"{limit_name}, {limit:,} ms"))
