"""Which rig a run uses, and how a live one is set up."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from runner.rig.interface import BootOrder, ClipSource, RigUnavailable
from scenarios.game.overrides import Overrides

RIG_FILE = "rig.yaml"
MISNAMED_RIG_FILES = ("rig.yml", "rig.yaml.txt")
GAME_PROCESS = "KINGDOM HEARTS II FINAL MIX.exe"
SAVE_FOLDER = "My Games/KINGDOM HEARTS HD 1.5+2.5 ReMIX"

# Relative to the mod checkout.
PROGRAMS = {
    "kh2ctl": "build/tools/kh2ctl/Release/kh2ctl.exe",
    "relay": "build/Release/kh2coop_server.exe",
    "runtime": "build/Release/kh2coop_runtime_scaffold.exe",
    "avatarctl": "build/Release/avatarctl.exe",
}
STAGED_DLL = "build/inject/staging/kh2coop_inject.dll"
RIG_STATE = "build/rig"


@dataclass(frozen=True)
class RigConfig:
    """A live rig. Every path is absolute, except a program that is found on PATH."""

    checkout: Path
    kh2ctl: tuple[str, ...]
    relay: tuple[str, ...]
    runtime: tuple[str, ...]
    avatarctl: tuple[str, ...]
    saves: Path
    protected: tuple[Path, ...] = ()
    dll: Path | None = None
    game_dir: Path | None = None
    boots: BootOrder = "auto"
    reads: Literal["direct", "kh2ctl"] = "direct"
    clips: ClipSource = "auto"
    steps: Path | None = None
    checks: Path | None = None
    lines: tuple[str, ...] = ()
    waive: Mapping[str, str] = field(default_factory=dict)
    game_process: str = GAME_PROCESS
    addresses: Mapping[str, int] = field(default_factory=dict)
    channel_versions: Mapping[str, int] = field(default_factory=dict)
    player_defaults: Mapping[str, str | None] = field(default_factory=dict)
    seats: tuple[str, ...] = ()
    scheduler: str | None = None
    tls: Path | None = None

    @classmethod
    def of_checkout(cls, checkout: Path) -> RigConfig:
        """The rig that a mod checkout has without any configuration."""
        kh2ctl, relay, runtime, avatarctl = ((str(checkout / path),) for path in PROGRAMS.values())
        return cls(checkout, kh2ctl, relay, runtime, avatarctl, _usual_saves())

    @property
    def state(self) -> Path:
        """Where the lock, the logs and the staged clips are."""
        return self.checkout / RIG_STATE

    @property
    def staged_clips(self) -> Path:
        return self.state / "clips"

    @property
    def tested_dll(self) -> Path:
        return self.dll or self.checkout / STAGED_DLL

    @property
    def overrides(self) -> Overrides:
        return Overrides(self.addresses, self.channel_versions, self.player_defaults)

    def command(self, program: str) -> tuple[str, ...]:
        command: tuple[str, ...] = getattr(self, program)
        return command


def choose_rig(option: str | None, cwd: Path, scenario_files: Sequence[Path]) -> RigConfig | None:
    """The live rig that `--rig` or the working folder names, or None for the simulated one."""
    if option == "simulated":
        return None
    cwd = cwd.resolve()
    if option not in (None, "live"):
        return _read(cwd / str(option), cwd)
    if config := _rig_around(cwd):
        return config

    for file in scenario_files:
        if checkout := find_checkout((cwd / file).parent):
            if option == "live":
                return _rig_around(checkout)
            raise RigUnavailable(
                f"{file} is in the mod checkout {checkout}, but the working folder is not. "
                f"Say which rig to use: --rig live, --rig simulated or --rig {RIG_FILE}"
            )
    if option == "live":
        raise RigUnavailable(
            f"there is no {RIG_FILE} and no mod checkout at or above {cwd}. "
            f"Run from the checkout, or pass --rig PATH/{RIG_FILE}"
        )
    return None


def find_checkout(cwd: Path) -> Path | None:
    """The nearest mod checkout at or above a folder."""
    cwd = cwd.resolve()
    return next(filter(_is_checkout, (cwd, *cwd.parents)), None)


def _is_checkout(folder: Path) -> bool:
    return any((folder / mark).is_dir() for mark in ("tools/kh2ctl", RIG_STATE))


def _rig_around(start: Path) -> RigConfig | None:
    for folder in (start, *start.parents):
        if os.path.lexists(folder / RIG_FILE):
            return _read(folder / RIG_FILE, start)
        for name in MISNAMED_RIG_FILES:
            if (folder / name).is_file():
                raise RigUnavailable(f"rename {folder / name} to {RIG_FILE}, or pass it to --rig")
        if _is_checkout(folder):
            return RigConfig.of_checkout(folder)
    return None


def _read(file: Path, cwd: Path) -> RigConfig:
    from runner.rig.config_file import read_settings

    if not file.is_file():
        raise RigUnavailable(f"{file} is not a file. --rig takes simulated, live or a {RIG_FILE}")
    folder = file.parent.resolve()
    settings = read_settings(folder / file.name)
    checkout = settings.get("checkout") or find_checkout(folder) or find_checkout(cwd) or folder
    return replace(RigConfig.of_checkout(checkout), **settings)


def _usual_saves() -> Path:
    home = Path(os.environ.get("USERPROFILE") or Path.home())
    places = [home / documents / SAVE_FOLDER for documents in ("OneDrive/Documents", "Documents")]
    return next(filter(Path.is_dir, places), places[0])
