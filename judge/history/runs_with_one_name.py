"""Keep apart the runs of different files, or different steps, under one scenario name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from judge.history.record import RunRecord


def with_distinct_names(records: Sequence[RunRecord]) -> list[RunRecord]:
    """Where a row would pool several files or versions, each gets a scenario name of its own."""
    rows, scenarios = defaultdict(list), defaultdict(list)
    for run in records:
        rows[run.rig, run.scenario, run.build].append(run)
    for run in (run for row in rows.values() for run in _labelled(row)):
        scenarios[run.rig, run.scenario].append(run)
    return [run for runs in scenarios.values() for run in _versioned(runs)]


def _versioned(runs: Sequence[RunRecord]) -> Iterator[RunRecord]:
    """Each edit of the steps makes a version. They are numbered as they were first played."""
    in_order = sorted(runs, key=lambda run: run.started)
    digests = dict.fromkeys(run.steps_digest for run in in_order if run.steps_digest)
    versions = {digest: number for number, digest in enumerate(digests, 1)}
    for run in runs:
        version = len(versions) > 1 and versions.get(run.steps_digest)
        yield replace(run, scenario=f"{run.scenario} (version {version})") if version else run


def _labelled(runs: Sequence[RunRecord]) -> Iterator[RunRecord]:
    files = _files(runs)
    labels = {path: min(paths) for paths in files for path in paths}
    for run in runs:
        is_ambiguous = len(files) > 1 and run.file
        yield replace(run, scenario=f"{run.scenario} ({labels[run.file]})") if is_ambiguous else run


def _files(runs: Sequence[RunRecord]) -> list[set[str]]:
    """Group the paths that are one scenario file.

    Two paths are one file if they have had the same file name and content, as on two PCs.
    """
    copies = defaultdict(set)
    for run in runs:
        if run.file:
            # This kind of path takes either slash, wherever the run was made.
            copies[PureWindowsPath(run.file).name.lower(), run.digest].add(run.file)
    files: list[set[str]] = []
    for paths in copies.values():
        others = [file for file in files if file.isdisjoint(paths)]
        files = [*others, paths.union(*(file for file in files if not file.isdisjoint(paths)))]
    return files
