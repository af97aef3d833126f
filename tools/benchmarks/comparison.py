"""`judge RUN --against GOOD` on long runs."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tools.benchmarks.inputs import FLAGSHIP, simulated_run
from tools.benchmarks.processes import median_seconds
from tools.benchmarks.rows import Row, within

SEEDS = (34, 35)
LOG_MEGABYTES = 50  # a run has two


def measure() -> list[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        run, good = (simulated_run(FLAGSHIP, folder / str(s), s, LOG_MEGABYTES) for s in SEEDS)
        judge = ["-m", "judge", run]
        compared, judged = median_seconds([[*judge, "--against", good], judge], folder, 5)
    return [within("`judge RUN --against GOOD`, two 100 MB runs", compared, judged, "s", 3)]
