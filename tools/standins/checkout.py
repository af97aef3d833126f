"""Set up a folder as a mod checkout whose programs are stand-ins."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import yaml

from runner.rig.config import PROGRAMS, RIG_FILE, RIG_STATE, STAGED_DLL
from runner.rig.live.system import system
from tools.standins.folder import StandinFolder

PROJECT = Path(__file__).parents[2]


def fill_checkout(checkout: Path, **settings: object) -> StandinFolder:
    standins = StandinFolder(checkout.absolute())
    standins.create()
    (checkout / STAGED_DLL).parent.mkdir(parents=True)
    (checkout / STAGED_DLL).write_bytes(b"a stand-in, not the mod\n")
    rig = {
        "checkout": ".",
        **{program: standins.command(program) for program in PROGRAMS},
        "saves": f"{RIG_STATE}/saves",
        "game_process": standins.game_file.name,
    }
    (checkout / RIG_FILE).write_text(yaml.safe_dump(rig | settings), encoding="utf-8")
    return standins


@contextmanager
def standin_rig(
    checkout: Path, server_options: Sequence[str] = (), **settings: object
) -> Iterator[StandinFolder]:
    """Fill a new folder and serve it. `settings` are added to its rig.yaml."""
    standins = fill_checkout(checkout, **settings)
    with subprocess.Popen(
        [sys.executable, "-m", "tools.standins.server", standins.checkout, *server_options],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=checkout,
        env={**os.environ, "PYTHONPATH": str(PROJECT)},
        **system.tool_options(),
    ) as server:
        if not (server.stdout and server.stdout.readline()):
            raise RuntimeError("the stand-ins' world server did not start")
        yield standins


@contextmanager
def foreign_game(standins: StandinFolder) -> Iterator[subprocess.Popen[bytes]]:
    """A game that somebody started without kh2ctl."""
    command, env = standins.game_command()
    with subprocess.Popen(command, env=os.environ | env) as game:
        try:
            yield game
        finally:
            game.kill()
