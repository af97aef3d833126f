"""Run commands as users do, and time them."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import psutil

PROJECT = Path(__file__).parents[2]
SAMPLE_SECONDS = 0.002

Command = Sequence[object]  # what follows `python`


class Finished(NamedTuple):
    seconds: float
    output: str
    megabytes: float  # of peak resident memory, if that was watched


@cache
def _bytecode() -> TemporaryDirectory[str]:
    """Give commands a bytecode cache, as they would have after `pip install`."""
    return TemporaryDirectory(prefix="twoseat-bytecode-")


def _environment() -> dict[str, str]:
    return os.environ | {
        "PYTHONPATH": str(PROJECT),
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": _bytecode().name,
    }


def seconds_until(text: str, command: Command, folder: Path) -> float:
    """From its start until it prints a line with this text. It must go on to succeed."""
    words, began = [sys.executable, *map(str, command)], time.perf_counter()
    with subprocess.Popen(words, cwd=folder, env=_environment(), stdout=subprocess.PIPE) as process:
        lines = [(time.perf_counter() - began, line.decode()) for line in process.stdout or ()]
    if process.returncode:
        raise RuntimeError(f"{' '.join(words)} exited with {process.returncode}: {lines[-5:]}")
    return next(seconds for seconds, line in lines if text in line)


def run(command: Command, folder: Path, *, watch_memory: bool = False) -> Finished:
    words, env, peak = [sys.executable, *map(str, command)], _environment(), 0
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as file:
        began = time.perf_counter()
        process = psutil.Popen(words, cwd=folder, env=env, stdout=file, stderr=subprocess.STDOUT)
        while watch_memory and process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(SAMPLE_SECONDS)
        process.communicate()
        seconds = time.perf_counter() - began
        file.seek(0)
        output = file.read()
    if process.returncode:
        raise RuntimeError(f"{' '.join(words)} exited with {process.returncode}:\n{output[-2000:]}")
    return Finished(seconds, output, peak / 1e6)


def median_seconds(commands: Sequence[Command], folder: Path, rounds: int) -> list[float]:
    """Time the commands in turns, so that load affects all alike. The first round is a warm-up."""
    times = [[run(command, folder).seconds for command in commands] for _ in range(1 + rounds)]
    return list(map(median, zip(*times[1:], strict=True)))
