"""What the world needs from an operating system. This one keeps nearly all of it in memory.

To run the world against real processes, files and shared memory, override its methods.
"""

import mmap
from collections.abc import Callable
from pathlib import Path
from random import Random

from runner.rig.simulated.quirks import Quirks
from scenarios.game.simulator import MODULE_ALIGNMENT

Sink = Callable[[bytes], object]

SYSTEM_FILE = "KH1.5+2.5_system_WW.png"
PROTECTED_FILES = ("KHIIFM_WW.png", SYSTEM_FILE, "config1525.dat", "steam_autocloud.vdf")


class Machine:
    def __init__(self, folder: Path, seed: int, quirks: Quirks | None = None) -> None:
        self.folder, self.quirks = folder, quirks or Quirks()
        self.saves = folder / "saves"
        self.account = self.saves / "Steam" / "1"
        self.outputs: dict[str, bytearray] = {}
        self.mappings: dict[str, memoryview] = {}
        self.writes = 0
        self._random = Random(f"{seed}/machine")
        self._last_pid = 4 * self._random.randrange(1000, 5000)
        self._module_base = 0x7FF600000000 + self._random.randrange(64) * MODULE_ALIGNMENT
        self.account.mkdir(parents=True, exist_ok=True)
        for name in PROTECTED_FILES:
            (self.account / name).write_bytes(f"simulated {name}\n".encode())

    def new_pid(self) -> int:
        self._last_pid += 4 * self._random.randrange(1, 300)
        return self._last_pid

    async def start_game_process(self) -> int:
        """The pid of a new game."""
        return self.new_pid()

    def end_game_process(self, pid: int) -> None:
        """The game was killed or has crashed."""
        for name in [name for name in self.mappings if name.endswith(f"_{pid}")]:
            del self.mappings[name]

    def create_image(self, pid: int, size: int) -> tuple[int, memoryview]:
        """A game's module base, and zeroed memory that stands for the bytes from there up."""
        return self._module_base, memoryview(mmap.mmap(-1, size))

    def create_mapping(self, name: str, size: int) -> memoryview:
        self.mappings[name] = memoryview(bytearray(size))
        return self.mappings[name]

    def log_path(self, pid: int) -> Path:
        return self.folder / "logs" / f"kh2coop_inject_{pid}.log"

    def create_output(self, name: str) -> Sink:
        """Where a log (named by its path) or a console writes."""
        output = self.outputs.setdefault(name, bytearray())

        def write(data: bytes) -> None:
            output.extend(data)
            self.writes += 1

        return write
