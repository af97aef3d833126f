"""A real scheduler and real workers on loopback, each worker with its own stand-in rig."""

import shutil
import subprocess
from contextlib import ExitStack
from importlib.util import find_spec

import pytest

from tests.live.conftest import Desk
from tests.needs import require
from tests.runner.rig.live.conftest import eventually
from tests.runner.starting import start_module
from tests.runner.suite.conftest import shelf
from tools.standins.checkout import standin_rig

__all__ = ["shelf"]


class Cluster:
    def __init__(self, folder, at_exit):
        self._folder, self._at_exit = folder, at_exit
        self.desks, self.workers = {}, {}

    def start(self, *args, cwd=None):
        return start_module(self._at_exit, "runner.cluster", *args, cwd=cwd)

    def up(self, *names, flags=(), **settings):
        self.scheduler = self.start("scheduler", "127.0.0.1:0", *flags)
        self.address = self.scheduler.stdout.readline().removeprefix("scheduler at ").strip()
        for name in names:
            rig = standin_rig(self._folder / f"rig {name}", ["--quick-boot"], **settings)
            self.desks[name] = Desk(self._at_exit.enter_context(rig), self._at_exit)
            self.add_worker(name, *flags)
        for name in names:
            assert f"{name} has joined" in self.workers[name].stdout.readline()
        return ["--scheduler", self.address, *flags]

    def add_worker(self, name, *flags):
        cwd = self.desks[name].checkout
        self.workers[name] = self.start("worker", self.address, "--name", name, *flags, cwd=cwd)

    def launched(self, *names):
        """The scenarios whose games have really started, as the stand-ins saw it."""
        games = [game for name in names or self.desks for game in self.desks[name].starts("game")]
        return sorted(game["env"]["KH2COOP_CASE"] for game in games)

    def wait_until_clean(self):
        for desk in self.desks.values():
            lock = desk.checkout / "build/rig/rig.lock"
            eventually(lambda desk=desk, lock=lock: not desk.survivors() and not lock.exists())


@pytest.fixture
def cluster(tmp_path):
    require(find_spec("distributed"), "Dask is not installed: pip install twoseat[rigs]")
    with ExitStack() as at_exit:
        yield Cluster(tmp_path, at_exit)


def make_keys(folder):
    """As docs/several-rigs.md says."""
    require(shutil.which("openssl"), "openssl is not installed")
    folder.mkdir()
    command = "openssl req -x509 -newkey rsa:2048 -nodes -days 3650 -subj /CN=twoseat"
    files = "-keyout key.pem -out cert.pem"
    subprocess.run([*command.split(), *files.split()], cwd=folder, capture_output=True, check=True)
    shutil.copy(folder / "cert.pem", folder / "ca.pem")
    return folder
