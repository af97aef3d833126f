import subprocess
import sys
import time
import uuid
from dataclasses import replace
from pathlib import Path

import pytest

from runner.rig.config import RigConfig
from runner.rig.live.locked_rig import LockedRig
from runner.rig.needs import Needs

# Not a virtual environment's python.exe, which is a launcher with a pid of its own.
PUPPET = (sys._base_executable, "-S", str(Path(__file__).with_name("puppet.py")))


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def game_pids(checkout):
    return [int(path.name.removeprefix("ready_")) for path in checkout.glob("ready_*")]


def puppet_config(checkout):
    return replace(
        RigConfig.of_checkout(checkout),
        kh2ctl=PUPPET,
        relay=PUPPET,
        saves=checkout / "saves",
        game_process=uuid.uuid4().hex[:12],
    )


@pytest.fixture
def config(tmp_path):
    checkout = tmp_path / "mod dépôt"
    (checkout / "saves").mkdir(parents=True)
    (checkout / "saves/KHIIFM_WW.png").write_bytes(b"save")
    return puppet_config(checkout)


@pytest.fixture
def needs(tmp_path):
    return Needs(out=tmp_path / "out")


@pytest.fixture
def rig(config, needs):
    with LockedRig(config) as locked_rig:
        rig = locked_rig.rig_for(needs)
        yield rig
        rig.close()


@pytest.fixture
def bystander():
    """A process that the rig did not start."""
    with subprocess.Popen([*PUPPET, "serve"], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process
        process.kill()
