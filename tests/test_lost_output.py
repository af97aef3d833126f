"""What becomes of a command's output changes neither what it does nor its exit code."""

import json
import os
import subprocess
import sys

import pytest

from tests.needs import ROOT
from tests.runner.playing import play

STEPS = [{"do": "launch"}, {"do": "assert", "expr": "log_count('hook installed') > 0", "note": "é"}]
SCENARIO = {"name": "ロクサス é", "steps": STEPS}
ASCII = {"PYTHONIOENCODING": "ascii", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
CLOSED = """
import os, runpy, sys
os.close(1)
sys.stdout = None
runpy.run_module({!r}, run_name="__main__")
"""


def run_into_a_closed_pipe(command, args, env):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        python = [sys.executable, "-m", command, *args]
        return subprocess.run(python, stdout=pipe, stderr=subprocess.PIPE, env=env)


def run_with_no_stdout(command, args, env):
    python = [sys.executable, "-c", CLOSED.format(command), *args]
    return subprocess.run(python, stderr=subprocess.PIPE, env=env)


def run_in_ascii(command, args, env):
    python = [sys.executable, "-m", command, *args]
    return subprocess.run(python, capture_output=True, env=env | ASCII)


@pytest.fixture(params=[run_into_a_closed_pipe, run_with_no_stdout, run_in_ascii])
def run(request):
    def exit_code(command, *args):
        done = request.param(command, args, os.environ | {"PYTHONPATH": str(ROOT)})
        assert done.stderr == b""
        return done.returncode

    return exit_code


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = play(SCENARIO, tmp_path_factory.mktemp("output")).folder
    return folder.rename(folder.with_name("run"))


def test_runner(run, tmp_path):
    (tmp_path / "case.json").write_text(json.dumps(SCENARIO), encoding="utf-8")
    assert run("runner", tmp_path / "case.json", "--rig", "simulated", "--out", tmp_path) == 0
    summary = json.loads((tmp_path / "last_suite.json").read_bytes())
    assert (summary["ok"], summary["runs"]) == (True, 1)


@pytest.mark.parametrize("command", ["judge", "controls"])
def test_judge_and_controls(run, command, recorded):
    assert run(command, recorded) == 0
