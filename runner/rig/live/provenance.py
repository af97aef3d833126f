"""What a live run tests: the builds, the commit and the settings."""

import shutil
import subprocess
from dataclasses import asdict
from pathlib import Path
from typing import Any

from runner.recording.digests import sha256_of
from runner.rig.config import RigConfig
from runner.rig.live.system import system

SCRIPT_SUFFIXES = (".py", ".pyz", ".sh", ".ps1", ".bat", ".cmd", ".js", ".exe")


def describe(config: RigConfig) -> dict[str, Any]:
    files = {"dll": config.tested_dll} | {
        name: program_file(config.command(name)) for name in ("kh2ctl", "relay", "runtime")
    }
    return {
        "checkout": str(config.checkout),
        "commit": _commit(config.checkout),
        "files": {name: {"path": str(path), "sha256": _hash(path)} for name, path in files.items()},
        "settings": {"boots": config.boots, "reads": config.reads, "clips": config.clips}
        | {key: given for key, given in asdict(config.overrides).items() if given},
    }


def program_file(command: tuple[str, ...]) -> Path:
    """The file that a rebuild would change: an interpreter's script, or else the program."""
    scripts = (Path(word) for word in command[1:] if word.lower().endswith(SCRIPT_SUFFIXES))
    return next(filter(Path.is_absolute, scripts), Path(shutil.which(command[0]) or command[0]))


def _hash(path: Path) -> str | None:
    try:
        return sha256_of(path)
    except OSError:
        return None


def _commit(checkout: Path) -> str | None:
    if not (checkout / ".git").exists():
        return None
    try:
        commit: str = subprocess.check_output(
            ["git", "-C", checkout, "rev-parse", "HEAD"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            encoding="ascii",
            timeout=10,
            **system.tool_options(),
        )
    except OSError, subprocess.SubprocessError:
        return None
    return commit.strip()
