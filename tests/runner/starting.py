"""Start a command as a process of its own, in its own process group."""

import os
import subprocess
import sys

from runner.rig.live.system import system
from tests.needs import ROOT


def start_module(at_exit, *args, cwd=None, **env):
    """`python -m ARGS`, with its output in one pipe. Leaving `at_exit` kills it."""
    process = subprocess.Popen(
        [sys.executable, "-m", *args],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", **env},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        **system.tool_options(),
    )
    at_exit.enter_context(process)
    at_exit.callback(process.kill)
    return process
