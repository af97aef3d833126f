"""History as tables. No row mixes rig kinds, scenarios or builds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pandas as pd

from judge.finding import Cause
from judge.history.record import FAULTY, RunRecord
from judge.history.reliability import is_flaky, pass_interval
from judge.status import Status

KEYS = ["rig", "scenario", "build"]
STEPS_SHOWN = 3
QUANTILES = {"min": 0.0, "median": 0.5, "p90": 0.9, "max": 1.0}


class Tables(NamedTuple):
    runs: pd.DataFrame
    steps_that_fail_most: pd.DataFrame
    steps_that_take_longest: pd.DataFrame
    hold_length: pd.DataFrame
    release_lateness: pd.DataFrame
    measures: pd.DataFrame


def tables(records: Sequence[RunRecord]) -> Tables:
    steps = _frame(
        ["step", "status", "seconds"],
        ((run, step) for run in records for step in run.steps if step.status is not Status.SKIPPED),
    )
    holds = _frame(["outcome", "ms", "late"], ((run, h) for run in records for h in run.holds))
    measures = _frame(
        ["measure", "unit", "value"], ((run, one) for run in records for one in run.measures)
    )
    return Tables(
        _runs(records),
        _failing(steps),
        _slowest(steps),
        _spread(holds, "ms", "outcome", counted="holds", unit="ms"),
        _spread(holds, "late", counted="releases", unit="ms"),
        _spread(measures, "value", "measure", "unit", counted="runs", unit="", digits=6),
    )


def _frame(columns: list[str], rows: Iterable[tuple[RunRecord, Sequence[Any]]]) -> pd.DataFrame:
    data = [(run.rig, run.scenario, run.build, *values) for run, values in rows]
    # Plain objects, because a name from a file need not be valid Unicode.
    return pd.DataFrame(data, columns=[*KEYS, *columns], dtype=object)


def _runs(records: Sequence[RunRecord]) -> pd.DataFrame:
    def counts(run: RunRecord) -> dict[str, bool]:
        status = None if run.passed else run.status
        cause = (run.cause or Cause.EVIDENCE) if status is Status.INCONCLUSIVE else None
        return {
            "runs": True,
            "passed": run.passed,
            **{str(each): status is each for each in (*FAULTY, Status.INCONCLUSIVE)},
            **{str(each): cause is each for each in Cause},
        }

    names = list(counts(records[0]))
    flags = _frame(names, ((run, list(counts(run).values())) for run in records))
    table = flags.astype(dict.fromkeys(names, int)).groupby(KEYS).sum()
    table.insert(2, "pass %", (100 * table["passed"] / table["runs"]).round(1))
    intervals = list(map(pass_interval, table["passed"], table["runs"], strict=True))
    table.insert(3, "low %", [low for low, _ in intervals])
    table.insert(4, "high %", [high for _, high in intervals])
    rows = defaultdict(list)
    for run in records:
        rows[run.rig, run.scenario, run.build].append(run)
    table.insert(5, "flaky", [is_flaky(rows[key]) for key in table.index])
    return table.reset_index()


def _failing(steps: pd.DataFrame) -> pd.DataFrame:
    flags = steps.assign(
        played=1,
        failed=steps["status"].isin(FAULTY),
        inconclusive=steps["status"].isin([Status.INCONCLUSIVE]),
    )
    table = flags.groupby([*KEYS, "step"])[["played", "failed", "inconclusive"]].sum()
    troubled = table[table["failed"] + table["inconclusive"] > 0]
    return _top(troubled.reset_index(), "failed", "inconclusive")


def _slowest(steps: pd.DataFrame) -> pd.DataFrame:
    table = _spread(steps, "seconds", "step", counted="played", unit="s")
    return _top(table[table["max s"] > 0], "median s")


def _top(table: pd.DataFrame, *by: str) -> pd.DataFrame:
    order = [True] * len(KEYS) + [False] * len(by)
    return table.sort_values([*KEYS, *by], ascending=order).groupby(KEYS).head(STEPS_SHOWN)


def _spread(
    rows: pd.DataFrame, value: str, *by: str, counted: str, unit: str, digits: int = 1
) -> pd.DataFrame:
    """For each group, its size in a column named `counted`, then the quantiles of `value`."""
    groups = rows.astype({value: float}).dropna(subset=[value]).groupby([*KEYS, *by])[value]
    spread = {
        f"{name} {unit}".strip(): groups.quantile(q).round(digits) for name, q in QUANTILES.items()
    }
    return pd.DataFrame({counted: groups.size(), **spread}).reset_index()
