"""Whole commands, from the start of the process to its end."""

from pathlib import Path
from tempfile import TemporaryDirectory

from judge.evidence.loading import load_run
from judge.evidence.records import RELAY_LOG
from tools.benchmarks.inputs import (
    BARRIER,
    FLAGSHIP,
    game_logs,
    grow_log,
    newest_run,
    simulated_run,
)
from tools.benchmarks.processes import Command, median_seconds, run
from tools.benchmarks.rows import Row, shorter, within

SEED = 34
MOST_MEGABYTES = 150
IMPORT = ["-c", "import jsonschema"]
FIELD_LOOP = """
import sys
for path in sys.argv[1:]:
    for line in open(path, encoding="utf-8", errors="replace"):
        fields = dict(word.split("=", 1) for word in line.split() if "=" in word)
        if "outcome" in fields:
            print(fields)
"""


def start_up() -> list[Row]:
    commands: dict[str, Command] = {}
    with TemporaryDirectory() as name:
        folder = Path(name)
        for case, file in (("a barrier scenario", BARRIER), ("the flagship", FLAGSHIP)):
            judged = simulated_run(file, folder, SEED, megabytes=2)
            commands[f"`runner --validate` of {case}"] = ["-m", "runner", "--validate", file]
            commands[f"`judge RUN` of {case}, two 2 MB logs"] = ["-m", "judge", judged]
        anew = ["-m", "judge", judged, "--out", folder / "reports"]
        *times, rewriting, baseline = (
            1000 * seconds
            for seconds in median_seconds([*commands.values(), anew, IMPORT], folder, 9)
        )
    return [
        *(within(what, ms, baseline, "ms", 3) for what, ms in zip(commands, times, strict=True)),
        shorter("The last, also writing every report with `--out`", rewriting, baseline, "ms"),
    ]


def log_commands(
    source: Path, folder: Path, megabytes: float, *, varied: bool = False
) -> list[Command]:
    """The judge with one check, the judge with all that the logs call for, and the baseline."""
    logs = game_logs(source)
    host, friend = (grow_log(log, folder / log.name, megabytes, varied=varied) for log in logs)
    judge = ["-m", "judge", "--log", host, "--log", friend, "--relay-log", source / RELAY_LOG]
    return [[*judge, "--check", "admission"], judge, ["-c", FIELD_LOOP, host, friend]]


def logs() -> list[Row]:
    rows = []
    with TemporaryDirectory() as name:
        folder = Path(name)
        source = simulated_run(FLAGSHIP, folder, SEED)
        for megabytes, varied, times in ((2, False, 0), (100, False, 5), (100, True, 5)):
            commands = log_commands(source, folder, megabytes, varied=varied)
            one, every, loop = median_seconds(commands, folder, 5)
            what = f"Two {megabytes} MB logs" + " of varied lines" * varied
            rows += [
                shorter(f"{what}, `--check admission`", one, loop, "s", times),
                shorter(f"{what}, every check they call for", every, loop, "s", times),
            ]
        peak = run(commands[1], folder, watch_memory=True).megabytes
    target = {"target": f"under {MOST_MEGABYTES} MB", "met": peak < MOST_MEGABYTES}
    return [*rows, {"what": "Its peak memory", "value": peak, "unit": "MB"} | target]


def simulated() -> list[Row]:
    rows = []
    for what, flags, times in (("with video", [], 50), ("without video", ["--no-video"], 100)):
        with TemporaryDirectory() as name:
            command = ["-m", "runner", FLAGSHIP, "--seed", SEED, "--out", name, *flags]
            (seconds,) = median_seconds([command], Path(name), 3)
            duration = load_run(newest_run(Path(name))).now.t
        rows.append(shorter(f"The simulated flagship, {what}", seconds, duration, "s", times))
    return rows
