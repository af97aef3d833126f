"""Time `controls RUN` on the flagship, beside one `judge RUN` of the same folder."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from runner.suite.single import simulate
from scenarios.format.loading import load_scenario
from tools.benchmarks.inputs import FLAGSHIP, SAMPLE_FLAGSHIP
from tools.benchmarks.processes import median_seconds, run
from tools.benchmarks.rows import Row, within

FILES = {"the flagship": FLAGSHIP, "the users' flagship": SAMPLE_FLAGSHIP}
ROUNDS = 3
LEAST_CONTROLS = 100
MOST_JUDGINGS = 10


def measure() -> list[Row]:
    rows = []
    with TemporaryDirectory() as scratch:
        out = Path(scratch)
        for name, path in ((name, path) for name, path in FILES.items() if path.is_file()):
            folder, _ = simulate(load_scenario(path), out)
            commands = [("-m", command, folder, "--json") for command in ("controls", "judge")]
            tried = len(json.loads(run(commands[0], out).output)["controls"])
            ours, judging = median_seconds(commands, out, ROUNDS)
            what = f"{tried} controls on {name}, against one `judge RUN`"
            row = within(what, ours, judging, "s", MOST_JUDGINGS)
            rows.append(row | {"met": row["met"] and tried >= LEAST_CONTROLS})
    return rows
