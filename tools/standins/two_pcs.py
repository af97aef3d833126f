"""Two stand-in PCs on loopback: one network, a scheduler, and a worker each behind a slow link."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from runner.rig.live.system import system
from tools.standins.checkout import PROJECT, fill_checkout, standin_rig
from tools.standins.client import LOOPBACK
from tools.standins.folder import StandinFolder

CLOCKS_AHEAD_MS = {"pc1": 3000, "pc2": -4000}
ROUND_TRIP_MS = 30


@dataclass
class StandinPc:
    standins: StandinFolder
    worker: subprocess.Popen[str]
    link: subprocess.Popen[str]

    def cut_off(self) -> None:
        print(file=self.link.stdin, flush=True)


class TwoPcs(NamedTuple):
    pcs: dict[str, StandinPc]
    flags: list[str]  # for `runner`


@contextmanager
def two_pcs(folder: Path, *server_options: str) -> Iterator[TwoPcs]:
    with ExitStack() as held:

        def start(*args: object, cwd: Path = folder) -> subprocess.Popen[str]:
            process: subprocess.Popen[str] = subprocess.Popen(
                [sys.executable, "-m", *map(str, args)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                encoding="utf-8",
                cwd=cwd,
                env={**os.environ, "PYTHONPATH": str(PROJECT)},
                **system.tool_options(),
            )
            held.callback(held.enter_context(process).kill)
            return process

        second = fill_checkout(folder / "pc2")
        scheduler = start("runner.cluster", "scheduler", f"{LOOPBACK}:0")
        options = [*server_options, f"--second-pc={second.checkout}"]
        options += [f"--clock-ahead={ms}" for ms in CLOCKS_AHEAD_MS.values()]
        first = held.enter_context(standin_rig(folder / "pc1", options))
        address, pcs = _next_line(scheduler).split()[-1], {}
        for (name, ahead), standins in zip(CLOCKS_AHEAD_MS.items(), (first, second), strict=True):
            port = _free_port()
            link = start("tools.standins.link", ROUND_TRIP_MS / 2, address.split(":")[-1], port)
            to_scheduler, to_worker = _next_line(link).split()
            args = f"{LOOPBACK}:{to_scheduler}", "--name", name, "--port", port
            worker = start("tools.standins.worker", ahead, to_worker, *args, cwd=standins.checkout)
            pcs[name] = StandinPc(standins, worker, link)
        for pc in pcs.values():
            _next_line(pc.worker)
        yield TwoPcs(pcs, ["--scheduler", address, "--seats", ",".join(pcs)])


def _next_line(process: subprocess.Popen[str]) -> str:
    if not (line := process.stdout and process.stdout.readline()):
        raise RuntimeError(f"{process.args!r} did not start")
    return str(line)


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])
