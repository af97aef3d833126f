"""index.html: a suite's runs, history's plots and its tables. It has no script."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from judge.history.plot import plots
from judge.history.record import RunRecord
from judge.history.run_strips import scenario_histories
from judge.history.runs_with_one_name import with_distinct_names
from judge.history.sections import Section, by_rig
from judge.report.page.links import history_anchor
from judge.report.page.rendering import style_sheet
from judge.report.provenance import SIMULATED


class ListedRun(NamedTuple):
    name: str
    status: str
    link: str  # relative to the page
    seconds: float
    remarks: Sequence[str]
    message: str
    scenario: str
    counts: bool
    marks: Sequence[str]  # flaky, slow


class SuiteView(NamedTuple):
    status: str
    sentence: str
    runs: Sequence[ListedRun]
    refused: Mapping[str, str]
    earlier: Sequence[RunRecord]  # what other suites left of its scenarios


def index_html(
    records: Sequence[RunRecord],
    sections: Sequence[Section],
    notices: Sequence[str],
    folder: Path,
    suite: SuiteView | None = None,
) -> str:
    """`folder` is where the page will be. `records` keep their scenarios' own names."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("index.html.jinja").render(
        suite=suite,
        count=len(records),
        simulated=SIMULATED if {run.rig for run in records} == {"simulated"} else "",
        notices=notices,
        histories=scenario_histories([*(suite.earlier if suite else ()), *records], folder),
        history_anchor=history_anchor,
        plots=plots(with_distinct_names(records)),
        tables=by_rig(sections),
        style=style_sheet(),
    )
