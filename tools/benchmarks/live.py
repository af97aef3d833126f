"""`runner` on the stand-ins, in real time, beside the plain method in the same run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from judge.evidence.loading import load_run
from judge.evidence.records import StepRecord
from scenarios.game.save import FORMS, SAVE_SIZE
from tools.benchmarks.inputs import OWN_STEPS, Json, newest_run, sample_steps, write_scenario
from tools.benchmarks.plain import plainly
from tools.benchmarks.processes import run
from tools.benchmarks.rows import Row, shorter, within
from tools.standins.checkout import standin_rig

Records = Mapping[int, StepRecord]

LAST_STEP = {"do": "wait", "ms": 0}
WAKE_MEGABYTES = (2, 200)
WAKE_DELAYS = [0.15 + 0.09 * sample for sample in range(11)]  # they span two of the plain polls


def play(steps: Sequence[Json]) -> Records:
    with TemporaryDirectory() as name:
        checkout, out = Path(name, "mod"), Path(name, "runs")
        with standin_rig(checkout, ["--quick-boot"], boots="overlapped", steps=str(OWN_STEPS)):
            scenario = write_scenario(Path(name, "benchmark.json"), [*steps, LAST_STEP])
            run(["-m", "runner", scenario, "--out", out], checkout)
        return load_run(newest_run(out)).steps


def _ms(records: Records, first: int, count: int = 1) -> float:
    """The steps' time up to the start of the next, which includes journalling and judging."""
    return 1000 * (records[first + count].start.t - records[first].start.t)


def _window_of(steps: Sequence[Json]) -> tuple[int, int]:
    names = [step.get("as") for step in steps]
    return names.index("window_open"), names.index("window_close") + 1


def window_ms(records: Records, start: int | None = None) -> float:
    """The flagship's hold window, or a copy of it from `start`, less its scripted wait."""
    first, end = _window_of(steps := sample_steps())
    scripted: float = sum(step["ms"] for step in steps[first:end] if step["do"] == "wait")
    return _ms(records, start or first, end - first) - scripted


def hold_window() -> list[Row]:
    first, end = _window_of(steps := sample_steps())
    window = steps[first:end]
    # The step after the window requires that the hold has covered it.
    records = play([*steps[: end + 1], *window, *map(plainly, window)])
    ours, again, plain = (window_ms(records, n) for n in (first, end + 1, end + 1 + len(window)))
    return [
        shorter("The hold window, less its scripted wait", ours, plain, "ms", 10),
        shorter("The same steps again, once the room has loaded", again, plain, "ms"),
    ]


def snapshot() -> list[Row]:
    usual: Json = {
        "do": "progress_snapshot",
        "instances": [0, 1],
        "as": "save",
        "extraRanges": [FORMS],
    }
    whole = usual | {"instances": [0], "extraRanges": [["whole", 0, SAVE_SIZE]], "only": ["whole"]}
    cases = {"Both seats' named SAVE ranges": usual, "One seat's whole SAVE block": whole}
    boots: list[Json] = [{"do": "boot"}, {"do": "boot"}, {"do": "observe", "name": "booted"}]
    turns = [turn for step in cases.values() for turn in (*[step] * 5, plainly(step))]
    calls = [plainly({"do": "save", "expr": "room(0)"})] * 10
    records = play([*boots, *turns, *calls])
    rows = []
    for number, case in enumerate(cases):
        *ours, plain = (_ms(records, len(boots) + 6 * number + turn) for turn in range(6))
        rows.append(shorter(case, median(ours), plain, "ms", 100))
    call = _ms(records, len(boots) + len(turns), len(calls)) / len(calls)
    return [
        *rows,
        {"what": "For scale: one call of the stand-in kh2ctl", "value": call, "unit": "ms"},
    ]


def wake_steps(line: str, delay: float, *, plain: bool) -> list[Json]:
    wait = {"do": "wait_until", "expr": f"log_count({line!r}, 0) > 0"}
    later = {"do": "log_later", "line": line, "seconds": delay}
    return [later, plainly(wait) if plain else wait, {"do": "since_logged"}]


def wake() -> list[Row]:
    steps: list[Json] = [{"do": "boot"}]
    timers: dict[tuple[int, bool], list[int]] = {}
    for size, before in zip(WAKE_MEGABYTES, (0, *WAKE_MEGABYTES), strict=False):
        steps.append({"do": "fill_log", "megabytes": size - before})
        for plain in (False, True):
            for delay in WAKE_DELAYS:
                # Each wait is for a text that has not been asked about before.
                steps += wake_steps(f"[warp] request {len(steps)} is done", delay, plain=plain)
                timers.setdefault((size, plain), []).append(len(steps) - 1)
    records = play(steps)
    ms = {
        case: 1000 * median(records[number].result["seconds"] for number in numbers)
        for case, numbers in timers.items()
    }
    small, large = WAKE_MEGABYTES
    return [
        *(
            shorter(
                f"Line to end of wait, {size} MB log", ms[size, False], ms[size, True], "ms", 20
            )
            for size in WAKE_MEGABYTES
        ),
        within(f"At {large} MB, beside {small} MB", ms[large, False], ms[small, False], "ms", 1.5),
    ]
