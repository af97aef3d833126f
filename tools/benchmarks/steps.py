"""The benchmarks' own steps, which their rig.yaml names."""

import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from runner.own_steps import Result, Stage, Step, perform
from tools.benchmarks.plain import Instance, PlainRunner

FILLER = b"[puppet 0] frame %d motion 2 -> 0 (stream 0, time 1.0) actor=00007FF602548130\r\n"


class Plain(Step, called="plain"):
    """Play a step by the plain method."""

    step: Mapping[str, Any]
    as_: str = ""


class FillLog(Step, called="fill_log"):
    """Add ordinary lines to the host's log."""

    megabytes: float


class LogLater(Step, called="log_later"):
    """Have a line added to the host's log while the next step runs."""

    line: str
    seconds: float


class SinceLogged(Step, called="since_logged"):
    """Give the seconds since that line was written."""


@perform.register
async def _plain(step: Plain, stage: Stage) -> Result:
    games = [Instance(game.pid, game.log_path) for game in stage.games]
    value = await PlainRunner(stage.rig, games, stage.replay.expressions.saved).play({**step.step})
    if step.as_:
        stage.store(step.as_, value)
    return None


def _append(stage: Stage, data: bytes) -> None:
    with Path(stage.game(0).log_path).open("ab") as log:
        log.write(data)


@perform.register
async def _fill_log(step: FillLog, stage: Stage) -> Result:
    lines = int(step.megabytes * 1e6 / len(FILLER % 10**6))
    _append(stage, b"".join(FILLER % (10**6 + frame) for frame in range(lines)))
    return None


@perform.register
async def _log_later(step: LogLater, stage: Stage) -> Result:
    due = stage.running["logged", 0] = time.perf_counter() + step.seconds

    def write() -> None:
        time.sleep(max(due - time.perf_counter(), 0))
        _append(stage, f"{step.line}\r\n".encode())

    threading.Thread(target=write).start()
    return None


@perform.register
async def _since_logged(step: SinceLogged, stage: Stage) -> Result:
    """Counts from when the line was due, so a writer that the runner delays is counted too."""
    return {"seconds": time.perf_counter() - stage.running["logged", 0]}
