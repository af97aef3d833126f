"""`judge --history` over 250, 500 and 1,000 run folders: the CPU time for each must not grow."""

import io
import json
import os
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import judge.cli
from judge.evidence.files import REPORT
from runner.suite.single import simulate
from scenarios.format.loading import BUNDLED, load_scenario
from tools.benchmarks.rows import Row, within

SIZES = (250, 500, 1000)
RUNS_OF_A_SCENARIO = 8  # so that the tables grow with the folders too
ROUNDS = 3
SLACK = 1.2
SCENARIO = BUNDLED / "net_prologue_mansion_barrier_timeout.json"


def _fill(out: Path, model: Path, count: int) -> None:
    report = json.loads((model / REPORT).read_bytes())
    for number in range(count):
        folder = out / f"{model.name}{number}"
        folder.mkdir(parents=True)
        renamed = report | {"scenario": f"scenario_{number // RUNS_OF_A_SCENARIO}"}
        (folder / REPORT).write_text(json.dumps(renamed, indent=2), encoding="utf-8")
        for file in model.iterdir():
            if file.is_file() and file.name != REPORT:
                os.link(file, folder / file.name)


def _seconds(runs: Path, out: Path) -> float:
    args = [str(runs), "--history", "--csv", str(out / "history.csv"), "--out", str(out)]
    started = process_time()
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as warnings:
        code = judge.cli.main(args)
    if code or "warning" in warnings.getvalue():
        raise RuntimeError(warnings.getvalue())
    return process_time() - started


def measure() -> list[Row]:
    seconds = {}
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        for size in SIZES:
            # A model for each size, because NTFS allows a file only 1,024 links.
            model, _ = simulate(load_scenario(SCENARIO), root / "models", video=False)
            _fill(root / str(size), model, size)
            seconds[size] = min(_seconds(root / str(size), root) for _ in range(ROUNDS))
    fewest, *others = SIZES
    rows = []
    for size in others:
        linear = seconds[fewest] * size / fewest
        what = f"{size:,} run folders, against {size // fewest} times {fewest}"
        rows.append(within(what, seconds[size], linear, "s", SLACK))
    return rows
