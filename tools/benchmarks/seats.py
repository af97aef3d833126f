"""The flagship on two stand-in PCs, each behind a slow link and with its clock seconds off."""

import shutil
import threading
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from judge.evidence.loading import load_run
from judge.evidence.model import Evidence
from runner.rig.config import RIG_STATE
from tools.benchmarks.inputs import SAMPLE_FLAGSHIP, newest_run, write_scenario
from tools.benchmarks.live import hold_window, window_ms
from tools.benchmarks.processes import run
from tools.benchmarks.rows import Row, shorter, within
from tools.standins.two_pcs import ROUND_TRIP_MS, TwoPcs, two_pcs

MARKERS = 40
MARKER_SECONDS = 0.113  # out of step with every poll
MARKER = "[warp] marker "


def measure() -> list[Row]:
    plain = hold_window()[0]["baseline"]
    with TemporaryDirectory() as name, two_pcs(folder := Path(name), "--quick-boot") as two:
        shutil.copytree(SAMPLE_FLAGSHIP.parent / "tools", folder / "tools")
        (folder / RIG_STATE).mkdir(parents=True)  # routes are found from a checkout
        window = window_ms(_play(SAMPLE_FLAGSHIP, folder, two).steps)
        gaps = _gaps_ms(folder, two)
    what = f"The hold window at a {ROUND_TRIP_MS} ms round trip, less its scripted wait"
    return [
        shorter(what, window, plain, "ms", 3),
        within("The same, beside one second", window, 1000, "ms", 1),
        {
            "what": "Lines written together lie apart by: median",
            "value": median(gaps),
            "unit": "ms",
        },
        within(f"The most of {MARKERS}, beside 10 ms", max(gaps), 10, "ms", 1),
    ]


def _play(scenario: Path, folder: Path, two: TwoPcs) -> Evidence:
    """Raises RuntimeError unless it passes, both as played and from its folder alone."""
    out = folder / scenario.stem
    run(["-m", "runner", scenario, "--out", out, *two.flags], folder)
    run(["-m", "judge", newest_run(out)], folder)
    return load_run(newest_run(out))


def _gaps_ms(folder: Path, two: TwoPcs) -> list[float]:
    """How far apart the run's timeline puts lines that both games' logs got at one instant."""
    seen = f"log_count({MARKER!r}, 1) == {MARKERS}"
    steps = [{"do": "launch"}, {"do": "launch"}, {"do": "capture", "name": "ready"}]
    waits = [{"do": "wait_until", "expr": seen, "timeoutMs": 60_000}, {"do": "wait", "ms": 200}]
    scenario = write_scenario(folder / "markers.json", [*steps, *waits])
    threading.Thread(target=_write_markers, args=(folder, two), daemon=True).start()
    evidence = _play(scenario, folder, two)
    host, friend = (
        [evidence.time_of(line) or 0 for line in evidence.game_log(seat).find(MARKER)]
        for seat in (0, 1)
    )
    return [1000 * abs(one - other) for one, other in zip(host, friend, strict=True)]


def _write_markers(folder: Path, two: TwoPcs) -> None:
    while not any(folder.glob("markers/*/ready*.png")):
        time.sleep(MARKER_SECONDS)
    folders = [pc.standins.checkout / RIG_STATE / "logs" for pc in two.pcs.values()]
    paths = [
        max(each.glob("*inject*.log"), key=lambda log: log.stat().st_mtime) for each in folders
    ]
    with paths[0].open("ab", buffering=0) as host, paths[1].open("ab", buffering=0) as friend:
        for number in range(MARKERS):
            for log in (host, friend):
                log.write(f"{MARKER}{number}\r\n".encode())
            time.sleep(MARKER_SECONDS)
