"""Remember that this PC and game cannot boot two seats at once."""

import json
import os
import platform
from contextlib import suppress
from pathlib import Path

import psutil

from runner.rig.config import RigConfig

FILE_NAME = "twoseat-sequential-boots.json"


class SequentialBootsRecord:
    """A note to boot one seat at a time. It holds for one PC, game folder and game version."""

    def __init__(self, config: RigConfig) -> None:
        self.path = config.state / FILE_NAME
        self._game_dir = str(config.game_dir or os.environ.get("KH2_GAME_DIR", ""))

    def holds(self) -> bool:
        with suppress(OSError, ValueError, LookupError, TypeError):
            record = json.loads(self.path.read_bytes())
            return bool(record == self._facts(record["game"]))
        return False

    def write(self, game: psutil.Process) -> None:
        with suppress(OSError, psutil.Error):  # the next run then finds it out again
            self.path.write_text(json.dumps(self._facts(game.exe()), indent=1), encoding="utf-8")

    def _facts(self, game_file: str) -> dict[str, object]:
        file = Path(game_file).stat()
        return {
            "pc": platform.node(),
            "gameDir": self._game_dir,
            "game": game_file,
            "size": file.st_size,
            "modified": file.st_mtime_ns,
        }
