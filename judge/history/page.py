"""index.html: a suite's runs, history's plots and its tables. It has no script."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from judge.history.plot import WIDTH, plots
from judge.history.record import RunRecord
from judge.history.sections import Section, by_rig
from judge.report.page.rendering import style_sheet
from judge.report.provenance import SIMULATED


class ListedRun(NamedTuple):
    name: str
    status: str
    link: str  # relative to the page
    seconds: float
    remarks: Sequence[str]
    message: str
    counts: bool
    marks: Sequence[str]  # flaky, slow


class SuiteView(NamedTuple):
    status: str
    sentence: str
    runs: Sequence[ListedRun]
    refused: Mapping[str, str]


def index_html(
    records: Sequence[RunRecord],
    sections: Sequence[Section],
    notices: Sequence[str],
    suite: SuiteView | None = None,
) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("index.html.jinja").render(
        suite=suite,
        count=len(records),
        simulated=SIMULATED if {run.rig for run in records} == {"simulated"} else "",
        notices=notices,
        plots=plots(records),
        width=WIDTH,
        tables=by_rig(sections),
        style=style_sheet(),
    )
