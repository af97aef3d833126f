"""Each scenario's runs in order, a strip for each build, with links to their reports."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge.history.record import RunRecord
from judge.history.runs_with_one_name import with_distinct_names
from judge.report.data import PAGE
from judge.report.page.links import as_url, history_anchor


class RunStrip(NamedTuple):
    label: str
    runs: list[tuple[RunRecord, str]]  # each with its link, if it has a page


class ScenarioHistory(NamedTuple):
    name: str
    anchor: str
    strips: list[RunStrip]


def scenario_histories(records: Sequence[RunRecord], page_folder: Path) -> list[ScenarioHistory]:
    scenarios = defaultdict(list)
    for run in sorted(records, key=lambda run: (run.scenario, run.started)):
        scenarios[run.scenario].append(run)
    return [
        ScenarioHistory(name, history_anchor(name), _strips(name, runs, page_folder))
        for name, runs in scenarios.items()
    ]


def _strips(name: str, runs: Sequence[RunRecord], page_folder: Path) -> list[RunStrip]:
    strips = defaultdict(list)
    for run in with_distinct_names(runs):
        label = f"{run.rig}, {run.build}{run.scenario.removeprefix(name)}"
        strips[label].append((run, _link(run, page_folder)))
    return [RunStrip(*strip) for strip in strips.items()]


def _link(run: RunRecord, page_folder: Path) -> str:
    if not (run.folder and (page := run.folder.absolute() / PAGE).is_file()):
        return ""
    try:
        return as_url(page.resolve().relative_to(page_folder.resolve(), walk_up=True).as_posix())
    except ValueError:  # on another drive
        return page.as_uri()
