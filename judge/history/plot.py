"""Holds and measures as dot plots: one row for each scenario and build."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from math import ceil, floor, log10
from statistics import median
from typing import NamedTuple

from judge.checks.admission.lease import DEADLINE_MS, GRACE_MS
from judge.history.record import HoldTiming, RunRecord
from judge.measures import HOLD_LENGTH

DOT_PITCH = 0.8  # nearer values share a dot, so the page does not grow with the runs
MOST_TICKS = 6
FINEST_TICK = 0.001


class Dot(NamedTuple):
    x: float  # like every place here, in percent of the plot's width
    largest: str
    values: int


class PlotRow(NamedTuple):
    label: str
    summary: str
    dots: list[Dot]
    median_x: float


class Plot(NamedTuple):
    title: str
    rows: list[PlotRow]
    ticks: list[tuple[float, str]]
    limit: tuple[float, str] | None


HOLD_PLOTS: dict[str, tuple[Callable[[HoldTiming], int | None], int, str]] = {
    "Hold length": (lambda hold: hold.ms, DEADLINE_MS, "the deadline"),
    "Release lateness": (lambda hold: hold.late_ms, GRACE_MS, "the most that is allowed"),
}


def plots(records: Sequence[RunRecord]) -> Iterator[Plot]:
    """A scenario's rows are in the order in which its builds were first played."""
    ordered = sorted(records, key=lambda run: (run.rig, run.scenario, run.started))
    for rig, group in groupby(ordered, lambda run: run.rig):
        runs = list(group)
        for title, (measure, limit, limit_name) in HOLD_PLOTS.items():
            series = defaultdict(list)
            for run in runs:
                for hold in run.holds:
                    if (ms := measure(hold)) is not None:
                        series[f"{run.scenario} · {run.build} · {hold.outcome}"].append(ms)
            if series:
                yield _plot(f"{title} in ms, {rig} runs", series, limit, limit_name)
        yield from _measure_plots(rig, runs)


def _measure_plots(rig: str, runs: Sequence[RunRecord]) -> Iterator[Plot]:
    by_title: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        for name, unit, value in run.measures:
            if name != HOLD_LENGTH:  # every hold is plotted already
                title = f"{name}{f' in {unit}' if unit else ''}, {rig} runs"
                by_title[title][f"{run.scenario} · {run.build}"].append(value)
    return (_plot(title, series) for title, series in by_title.items())


def _spelled(value: float) -> str:
    return f"{value:,.6g}"


def _plot(
    title: str, series: Mapping[str, Sequence[float]], limit: int = 0, limit_name: str = ""
) -> Plot:
    every = [0, limit, *(value for values in series.values() for value in values)]
    rough = max((max(every) - min(every)) / MOST_TICKS, FINEST_TICK)
    power = 10.0 ** floor(log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if factor >= rough / power)
    first = floor(min(every) / step)
    last = max(ceil(max(every) / step), first + 1)

    def x(value: float) -> float:
        return round(100 * (value / step - first) / (last - first), 2)

    def row(label: str, values: Sequence[float]) -> PlotRow:
        places = [round(x(value) / DOT_PITCH) for value in values]
        largest, counts = dict(sorted(zip(places, values, strict=True))), Counter(places)
        dots = [Dot(x(value), _spelled(value), counts[place]) for place, value in largest.items()]
        middle = median(values)
        summary = f"n={len(values)}, median {_spelled(middle)}, max {_spelled(max(values))}"
        return PlotRow(label, summary, dots, x(middle))

    rows = [row(label, values) for label, values in series.items()]
    ticks = [(x(n * step), _spelled(n * step)) for n in range(first, last + 1)]
    return Plot(title, rows, ticks, (x(limit), f"{limit_name}, {limit:,} ms") if limit else None)
