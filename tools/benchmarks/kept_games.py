"""Trying the flagship's input steps again on kept games, on the stand-ins, in real time."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from scenarios.format.loading import load_scenario
from scenarios.format.step_names import step_named
from tools.benchmarks.inputs import FLAGSHIP
from tools.benchmarks.processes import median_seconds, run, seconds_until
from tools.benchmarks.rows import Row, shorter, within
from tools.standins.checkout import standin_rig

WINDOW = "host-moves"
TRIES = 3
EVAL_ROUNDS = 9


def measure() -> list[Row]:
    scenario = load_scenario(FLAGSHIP).scenario
    first, last = step_named(scenario, WINDOW), scenario.numbers_by_name[WINDOW][-1]
    play = ["-m", "runner", FLAGSHIP, "--until", last + 1, "--keep", "--no-video"]
    with TemporaryDirectory() as name, standin_rig(checkout := Path(name, "mod")):
        try:
            new = seconds_until(f"step {first} ", play, checkout)
            again = [*play, "--from", first]
            kept = median(seconds_until(f"step {first} ", again, checkout) for _ in range(TRIES))
            commands = [["-m", "runner", "--eval", "hp(0)"], ["-c", "import jsonschema"]]
            answer, baseline = median_seconds(commands, checkout, EVAL_ROUNDS)
        finally:
            run(["-m", "runner", "--release"], checkout)
    what = "`--from` to the first input step at Axel II"
    return [
        shorter(f"{what}, beside a new run", kept, new, "s", 50),
        {"what": what, "value": kept, "unit": "s", "target": "at most 1 s", "met": kept <= 1},
        within("`--eval`, beside importing jsonschema", answer, baseline, "s", 2),
    ]
