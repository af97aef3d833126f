"""Run the real `runner` command against a stand-in rig, and require that nothing is left."""

import json
import socket
import subprocess
from contextlib import ExitStack

import pytest

from runner.rig.live import processes
from tests.runner.playing import Played
from tests.runner.rig.live.conftest import eventually
from tests.runner.starting import start_module
from tools.standins.checkout import standin_rig

LAUNCH = {"do": "launch"}
# Holds a run until `Desk.open_gate`, so that the test need not be quicker than the runner.
GATE = {"do": "wait_until", "expr": "exists('gate')", "pollMs": 50, "timeoutMs": 300_000}


def spare_port():
    with socket.socket(type=socket.SOCK_DGRAM) as spare:
        spare.bind(("127.0.0.1", 0))
        return spare.getsockname()[1]


class Desk:
    """A terminal in a stand-in checkout."""

    def __init__(self, standins, at_exit):
        self.standins, self.checkout = standins, standins.checkout
        self._at_exit = at_exit

    def start(self, scenario, *flags, **env):
        """`scenario` is a list of steps, a document, or an argument."""
        if isinstance(scenario, list | dict):
            document = {"steps": scenario} if isinstance(scenario, list) else scenario
            scenario = self.checkout / "essai é.json"
            scenario.write_text(json.dumps(document), encoding="utf-8")
        return start_module(self._at_exit, "runner", scenario, *flags, cwd=self.checkout, **env)

    def finish(self, runner):
        output, _ = runner.communicate(timeout=900)
        print(output)
        assert "Traceback" not in output
        folders = self.run_folders()
        return Played(runner.returncode, output, folders[-1] if folders else None)

    def run(self, scenario, *flags, **env):
        return self.finish(self.start(scenario, *flags, **env))

    def open_gate(self):
        (self.checkout / "gate").touch()

    def run_folders(self):
        return sorted(path.parent for path in self.checkout.glob("build/scenarios/*/journal.jsonl"))

    def starts(self, program, command=None):
        starts = [start for start in self.standins.starts() if start["program"] == program]
        return [start for start in starts if command in (None, *start["args"][:1])]

    def wait_for(self, program, command=None):
        return eventually(lambda: self.starts(program, command))[0]

    def wait_for_steps(self, count, runs_before=0):
        """Until the next run has a journal, and has started that many steps."""
        journal = eventually(lambda: self.run_folders()[runs_before:])[0] / "journal.jsonl"
        eventually(lambda: journal.read_bytes().count(b'{"kind":"start"') >= count)

    def held_pads(self):
        """The server notes them whenever a stand-in starts."""
        subprocess.run([*self.standins.command("kh2ctl"), "state"], capture_output=True, check=True)
        return self.starts("kh2ctl", "state")[-1]["held"]

    def survivors(self):
        found = ((processes.find(start["pid"]), start) for start in self.standins.starts())
        return [start for it, start in found if it and it.create_time() <= start["time"] + 1]


@pytest.fixture
def desk_with(tmp_path):
    with ExitStack() as at_exit:

        def make(*server_options, **settings):
            rig = standin_rig(tmp_path / "mod dépôt", ["--quick-boot", *server_options], **settings)
            desk = Desk(at_exit.enter_context(rig), at_exit)

            # Before the world server stops, because that would end the stand-ins itself.
            @at_exit.callback
            def nothing_is_left():
                assert desk.survivors() == []
                assert not (desk.checkout / "build/rig/rig.lock").exists()

            return desk

        yield make


@pytest.fixture
def desk(desk_with):
    return desk_with()
