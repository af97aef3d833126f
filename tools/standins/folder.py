"""The folder through which a stand-in rig's server, clients and tests find each other."""

import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from tools.standins import client

# Not a virtual environment's python.exe, which is a launcher with a pid of its own.
PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()

Manner = Literal["hang", "die", "garbage", "slow"]


class Mischief(NamedTuple):
    manner: Manner
    seconds: float = 0


@dataclass(frozen=True)
class StandinFolder:
    checkout: Path

    @property
    def path(self) -> Path:
        return self.checkout / "standins"

    @property
    def address(self) -> Path:
        return self.path / client.ADDRESS_FILE

    @property
    def game_file(self) -> Path:
        """The games' executable: Python, under a name that is unique to this rig."""
        return next(self.path.glob("kh2-*"))

    def create(self) -> None:
        self.path.mkdir(parents=True)
        game = self.path / f"kh2-{os.urandom(3).hex()}.exe"
        if sys.platform == "win32":
            shutil.copy(PYTHON, game)
        else:
            game.symlink_to(PYTHON)
        (self.path / "starts.jsonl").touch()

    def command(self, program: str) -> list[str]:
        return [str(PYTHON), "-I", "-S", client.__file__, str(self.path), program]

    def game_command(self, *args: str) -> tuple[list[str], dict[str, str]]:
        """A game's arguments, and the variables with which a copied Python finds its files."""
        command = [str(self.game_file), "-P", "-S", client.__file__, str(self.path), "game", *args]
        path = os.pathsep.join([sys.base_prefix, os.environ.get("PATH", "")])
        return command, {"PYTHONHOME": sys.base_prefix, "PATH": path}

    def misbehave(self, who: str, manner: Manner, seconds: float = 0) -> None:
        """Have a program, or one command such as "kh2ctl entities", go wrong from now on."""
        unfinished = self.path / "mischief.part"
        unfinished.write_text(json.dumps([manner, seconds]), encoding="utf-8")
        unfinished.replace(self.path / f"{who}.mischief")

    def mischief(self, program: str, args: list[str]) -> Mischief | None:
        for file in sorted(self.path.glob("*.mischief"), key=lambda file: -len(file.name)):
            if file.stem in (program, " ".join([program, *args[:1]])):
                return Mischief(*json.loads(file.read_bytes()))
        return None

    def note_start(self, start: dict[str, Any]) -> None:
        with (self.path / "starts.jsonl").open("a", encoding="utf-8") as file:
            file.write(json.dumps(start) + "\n")

    def starts(self) -> list[dict[str, Any]]:
        """Every stand-in process so far: its `time`, `program`, `args`, `env` and `pid`.

        `held` lists the games whose pad was not neutral at that moment.
        """
        *whole, _ = (self.path / "starts.jsonl").read_bytes().split(b"\n")
        return [json.loads(line) for line in whole]
