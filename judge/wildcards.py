"""Expand * and ? ourselves, because Windows shells do not."""

import glob
from pathlib import Path


def is_pattern(name: str) -> bool:
    return any(mark in name for mark in "*?") and not Path(name).exists()


def matches(pattern: str, within: Path | None = None) -> list[Path]:
    """`**` crosses folders. Brackets are plain characters, as they are in folder names."""
    found = glob.glob(pattern.replace("[", "[[]"), root_dir=within, recursive=True)  # noqa: PTH207
    return sorted((within or Path()) / name for name in found)
