import json
from contextlib import ExitStack
from pathlib import Path
from xml.etree import ElementTree

import pytest

import runner.cli
import runner.suite.running
from tests.runner.playing import call
from tests.runner.rig.live.conftest import eventually
from tests.runner.starting import start_module

PASSES = [{"do": "wait", "ms": 10}]
FAILS = [{"do": "assert", "expr": "1 == 2"}]
CRASHES = [{"do": "launch"}, {"do": "crash"}, {"do": "wait", "ms": 3000}]
NEEDS_READY = [{"do": "assert", "expr": "exists('ready')", "setup": True}]
# Passes at once when there is a file `ready`, and otherwise goes on for longer than any test.
WAITS_FOR_READY = {
    "deadlineSec": 80_000,
    "steps": [
        {"do": "launch"},
        {"do": "wait_until", "expr": "exists('ready')", "timeoutMs": 70_000_000},
    ],
}


class Shelf:
    """A working folder with scenarios in `set/`, and what the last suite left in `out/`."""

    def __init__(self, folder, at_exit):
        self.folder, self.out, self._at_exit = folder, folder / "out", at_exit

    def put(self, **scenarios):
        (self.folder / "set").mkdir(exist_ok=True)
        for name, content in scenarios.items():
            document = {"steps": content} if isinstance(content, list) else content
            (self.folder / f"set/{name}.json").write_text(json.dumps(document), encoding="utf-8")

    def run(self, *args):
        code, stdout, stderr = call(runner.cli.main, "--out", self.out, *args)
        self.output = stdout + stderr
        return code

    def start(self, *args):
        return start_module(self._at_exit, "runner", "--out", self.out, *args)

    def is_waiting(self, name):
        journals = self.out.glob(f"*_{name}_*/journal.jsonl")
        return any(b'"kind":"seat"' in journal.read_bytes() for journal in journals)

    @property
    def summary(self):
        return json.loads((self.out / "last_suite.json").read_bytes())

    @property
    def attempts(self):
        runs = self.summary["attempts"]
        return [f"{run['scenario']}#{run['attempt']} {run['status']}" for run in runs]

    @property
    def junit(self):
        cases = ElementTree.parse(self.out / "junit.xml").iter("testcase")
        marks = (("pass" if c[0].tag == "system-out" else c[0].tag, c.get("name")) for c in cases)
        return [f"{name.removeprefix('[SIMULATED] ')} {mark}" for mark, name in marks]

    @property
    def index(self):
        return (self.out / "index.html").read_text(encoding="utf-8")

    def folders(self, name="*"):
        return sorted(self.out.glob(f"*_{name}_*"))


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ExitStack() as at_exit:
        yield Shelf(tmp_path, at_exit)


@pytest.fixture
def after_each_run(monkeypatch):
    """Has an action follow the judging of each run."""

    def install(action):
        try_reports = runner.suite.running.try_reports

        def act_first(*args):
            action()
            return try_reports(*args)

        monkeypatch.setattr(runner.suite.running, "try_reports", act_first)

    return install


def while_it_runs(process, condition):
    """Waits for the condition. A process that ends first fails the test with its output."""

    def holds():
        assert process.poll() is None, process.stdout.read()
        return condition()

    return eventually(holds, 180)


def get_ready():
    Path("ready").touch()
