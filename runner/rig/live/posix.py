"""The live rig's Linux calls."""

import mmap
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

assert sys.platform != "win32"

MAPPINGS = Path("/dev/shm")
FAMILY_VARIABLE = "TWOSEAT_FAMILY"


def tool_options(*, held: bool = False) -> dict[str, Any]:
    """How to start a child: in a session of its own, which the terminal's Ctrl-C does not reach."""
    return {"start_new_session": True}


def tick_ms() -> int:
    return time.monotonic_ns() // 10**6


def has_desktop() -> bool:
    return True


class Family:
    """Our children and all their descendants, known by a variable that they inherit."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.environment = {FAMILY_VARIABLE: name}

    def admit(self, pid: int, *, held: bool = False) -> None:
        """Only Windows needs this. Here a child inherits the variable."""

    def members(self) -> list[psutil.Process]:
        found = []
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if process.environ().get(FAMILY_VARIABLE) == self._name:
                    found.append(process)
        return found

    def close(self) -> None:
        """Only Windows has a handle to close."""


class ProcessMemory:
    def __init__(self, pid: int) -> None:
        self._file = os.open(f"/proc/{pid}/mem", os.O_RDONLY)

    def read(self, address: int, length: int) -> bytes:
        return os.pread(self._file, length, address)

    def close(self) -> None:
        os.close(self._file)


@contextmanager
def mapped(name: str) -> Iterator[memoryview]:
    """An existing mapping. SharedMemory would have its resource tracker unlink it at our exit."""
    with (MAPPINGS / name).open("r+b") as file:
        if not os.fstat(file.fileno()).st_size:
            raise FileNotFoundError(f"{name} is still being created")
        with mmap.mmap(file.fileno(), 0) as pages, memoryview(pages) as view:
            yield view


def process_names() -> dict[int, str]:
    return {process.pid: process.info["name"] or "" for process in psutil.process_iter(["name"])}


def has_ended(process: psutil.Process) -> bool:
    return process.status() in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)


@contextmanager
def kept_awake() -> Iterator[None]:
    yield
