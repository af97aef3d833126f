"""The scenarios and logs that benchmarks are run on."""

import json
from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import Any
from unittest.mock import patch

from runner.rig.simulated.log import LogWriter
from runner.suite.single import simulate
from scenarios.format.loading import BUNDLED, load_scenario
from scenarios.game import log_marks
from tools.benchmarks.processes import PROJECT
from tools.benchmarks.rows import Unavailable

Json = dict[str, Any]

FLAGSHIP = BUNDLED / "net_prologue_mansion_axel_form.json"
BARRIER = BUNDLED / "net_prologue_mansion_barrier_normal.json"
SAMPLE_FLAGSHIP = PROJECT.parent / "shared/samples/scenarios" / FLAGSHIP.name
OWN_STEPS = Path(__file__).with_name("steps.py")
# The lines that a game goes on writing for as long as it is played.
RECURRING = (b"[puppet ", b"[statehash] ", b"[enemy-mirror] host ", b"[enemy-target] stats ")
NEW_ROOM = (log_marks.LOAD_COMPLETE, log_marks.HOST_ARRIVED, log_marks.FRIEND_ARRIVED)


def sample_steps() -> list[Json]:
    """The users' flagship. The bundled one has steps that the plain method lacks."""
    if not SAMPLE_FLAGSHIP.is_file():
        raise Unavailable("../shared, with the users' sample files, is not beside this checkout")
    steps: list[Json] = json.loads(SAMPLE_FLAGSHIP.read_bytes())["steps"]
    for step in steps:
        if "route" in step:
            step["route"] = str(SAMPLE_FLAGSHIP.parent / step["route"])
    return steps


def write_scenario(path: Path, steps: Sequence[Json]) -> Path:
    path.write_text(json.dumps({"playerDefaults": True, "steps": steps}), encoding="utf-8")
    return path


def newest_run(out: Path) -> Path:
    return max(filter(Path.is_dir, out.iterdir()))


def game_logs(run: Path) -> list[Path]:
    """In seat order, which is pid order on the simulated rig."""
    return sorted(run.glob("kh2coop_inject_*.log"), key=lambda log: (len(log.name), log.name))


class _Padding:
    """After each recurring line, repeats the room's recent ones in turn, so the kinds mingle."""

    def __init__(self, model: Path, megabytes: float, *, varied: bool = False) -> None:
        self._random = Random(0) if varied else None
        with model.open("rb") as lines:
            recurring = sum(line.startswith(RECURRING) for line in lines)
        self._share = (megabytes * 1e6 - model.stat().st_size) / recurring
        self._owed = 0.0
        self._recent: deque[bytes] = deque(maxlen=100)

    def after(self, line: bytes) -> bytes:
        if any(mark in line.decode() for mark in NEW_ROOM):
            self._recent.clear()
        if not line.startswith(RECURRING):
            return b""
        self._recent.append(line)
        self._owed += self._share
        lines, added = cycle(self._recent), []
        while self._owed > 0:
            added.append(self._varied(next(lines)))
            self._owed -= len(added[-1])
        return b"".join(added)

    def _varied(self, line: bytes) -> bytes:
        if not self._random:
            return line
        word = "".join(self._random.choices(ascii_lowercase, k=6))
        return line.rstrip() + f" word={word}\r\n".encode()


def simulated_run(scenario: Path, out: Path, seed: int, megabytes: float = 0) -> Path:
    """A run with no clips, whose games write logs of about that size."""
    file = load_scenario(scenario)
    folder, _ = simulate(file, out, seed=seed, video=False, reports=False)
    if not megabytes:
        return folder
    paddings: dict[LogWriter, _Padding] = defaultdict(
        lambda: _Padding(game_logs(folder)[0], megabytes)
    )
    write = LogWriter.__call__

    def write_padded(log: LogWriter, line: str) -> None:
        for each in (line, *paddings[log].after(f"{line}\r\n".encode()).decode().splitlines()):
            write(log, each)

    with patch.object(LogWriter, "__call__", write_padded):
        return simulate(file, out, seed=seed, video=False)[0]


def grow_log(log: Path, grown: Path, megabytes: float, *, varied: bool = False) -> Path:
    padding = _Padding(log, megabytes, varied=varied)
    with log.open("rb") as lines, grown.open("wb") as file:
        file.writelines(line + padding.after(line) for line in lines)
    return grown
