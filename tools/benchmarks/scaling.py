"""Time and memory at ten times the usual steps, log and journal, beside the usual size."""

from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

from judge.evidence.loading import from_logs
from judge.evidence.log import LogFile
from judge.evidence.records import SeatRecord
from judge.verdict import judge_run
from scenarios.format.pattern_checks import Follows, LinePattern
from tools.benchmarks.inputs import Json, newest_run, write_scenario
from tools.benchmarks.processes import Finished, run
from tools.benchmarks.rows import Row, within

USUAL_LAPS = 10
PAIRS_PER_LAP = 2000
GROWTH = 10
WAITED_SECONDS_PER_LAP = 20
SESSION: list[Json] = [
    {"do": "boot", "slotMoves": -1},
    {"do": "boot", "slotMoves": -1},
    {"do": "relay"},
    {"do": "runtime", "instance": 0, "role": "player"},
    {"do": "runtime", "instance": 1, "role": "friend1"},
    {"do": "wait_until", "expr": "log_count('[enemysync] client arrived epoch=', 1) > 0"},
    {"do": "progress_snapshot", "instances": [0, 1], "as": "booted"},
]


def _lap(number: int) -> list[Json]:
    """Ten steps and ten seconds of play, which add to the logs, the journal and `saved`."""
    name, hashes = f"lap{number}", "log_count('[statehash] role', 0)"
    return [
        {"do": "save", "as": name, "expr": f"[{hashes}, hp(0), hp(1)]"},
        {"do": "open_window", "name": name},
        {"do": "press", "button": "circle", "times": 5, "gapMs": 1000},
        {"do": "wait_until", "expr": f"{hashes} >= saved['{name}'][0] + 10"},
        {"do": "close_window", "name": name},
        {"do": "check", "name": "hp", "window": name},
        {"do": "check", "name": "save-identity", "window": name},
        {"do": "progress_snapshot", "instances": [0, 1], "as": f"{name}-save", "compare": "booted"},
        {"do": "assert", "expr": f"[hp(0), hp(1)] == saved['{name}'][1:]"},
        {"do": "assert", "expr": f"log_count('[statehash] role', 1, window='{name}') > 0"},
    ]


def _long_wait(laps: int) -> list[Json]:
    """One wait, through which the matches of its pattern grow by one a second."""
    frame = 60 * WAITED_SECONDS_PER_LAP * laps
    matches = r"log_matches(r'\[statehash\] role=\w+ epoch=\d+ frame=(?P<frame>\d+)', 1)"
    expr = f"any(int(m['frame']) >= {frame} for m in {matches})"
    return [*SESSION, {"do": "wait_until", "expr": expr, "timeoutMs": frame * 100}]


def _commands(laps: int) -> dict[str, Finished]:
    steps = [*SESSION, *(step for lap in range(laps) for step in _lap(lap)), {"do": "coop_verdict"}]
    with TemporaryDirectory() as name:
        folder = Path(name)
        file = write_scenario(folder / "laps.json", steps)
        wait = write_scenario(folder / "wait.json", _long_wait(laps))

        def measured(*command: object) -> Finished:
            return run(["-m", *command], folder, watch_memory=True)

        return {
            "`runner --validate`": measured("runner", "--validate", file),
            "A simulated run": measured("runner", file, "--no-video", "--out", folder),
            "`judge RUN`": measured("judge", newest_run(folder)),
            "`controls RUN`": measured("controls", newest_run(folder)),
            "A long `wait_until`": measured("runner", wait, "--no-video", "--out", folder),
        }


def _following_seconds(pairs: int) -> float:
    """The quickest of three verdicts, in this process, so that no start-up flatters the ratio."""
    sent, applied = LinePattern(0, "[lamp] sent"), LinePattern(1, "[lamp] applied")
    check = Follows(sent, applied, ["seq"], ["colour"], within_ms=500)
    texts = {
        head: "".join(f"{head} seq={n} colour=red tickMs={16 * n + lag}\r\n" for n in range(pairs))
        for head, lag in ((sent.line, 0), (applied.line, 32))
    }

    def judge() -> None:
        logs = {name: LogFile.of(name, text.encode()) for name, text in texts.items()}
        verdict = judge_run(from_logs([SeatRecord(0, name, {}) for name in logs], logs), [check])
        assert verdict.ok, verdict.finding

    return min(repeat(judge, "import gc; gc.enable()", repeat=3, number=1))


def measure(laps: int = USUAL_LAPS) -> list[Row]:
    _commands(1)  # warms the caches
    usual, large = _commands(laps), _commands(GROWTH * laps)
    rows = []
    for what, ours in large.items():
        sizes = f"{GROWTH * laps} laps beside {laps}"
        rows += [
            within(f"{what}, {sizes}", ours.seconds, usual[what].seconds, "s", GROWTH),
            within("Its peak memory", ours.megabytes, usual[what].megabytes, "MB", GROWTH),
        ]
    few, many = PAIRS_PER_LAP * laps, GROWTH * PAIRS_PER_LAP * laps
    seconds = _following_seconds(many), _following_seconds(few)
    return [*rows, within(f"`follows`, {many:,} pairs beside {few:,}", *seconds, "s", 12)]
