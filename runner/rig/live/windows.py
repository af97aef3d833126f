"""The live rig's Windows calls."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from ctypes import wintypes
from multiprocessing.shared_memory import SharedMemory
from typing import Any

import psutil
import pywintypes
import win32api
import win32con
import win32event
import win32job
import win32process
import win32ts

assert sys.platform == "win32"

TH32CS_SNAPPROCESS = 2
ES_CONTINUOUS = 0x80000000
ES_SYSTEM_REQUIRED = 1
ES_DISPLAY_REQUIRED = 2  # a game may stop drawing when the display sleeps
SERVICES_SESSION = 0


def tool_options(*, held: bool = False) -> dict[str, Any]:
    """How to start a child: out of reach of Ctrl-C, and with no console to cover a game.

    A held child waits for `Family.admit`, so that it can start nothing outside the job.
    """
    flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    return {"creationflags": flags | (win32con.CREATE_SUSPENDED if held else 0)}


def tick_ms() -> int:
    return int(ctypes.WINFUNCTYPE(ctypes.c_uint64)(("GetTickCount64", ctypes.windll.kernel32))())


def has_desktop() -> bool:
    session = win32ts.ProcessIdToSessionId(os.getpid())  # type: ignore[no-untyped-call]
    return bool(session != SERVICES_SESSION)


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except pywintypes.error as error:
        raise OSError(None, error.strerror, None, error.winerror) from error


@contextmanager
def _opened(pid: int, access: int) -> Iterator[int]:
    with _as_os_error():
        handle = win32api.OpenProcess(access, False, pid)
        try:
            yield handle
        finally:
            win32api.CloseHandle(handle)


class Family:
    """Our children and all their descendants, in a job that Windows ends when we do."""

    def __init__(self, name: str) -> None:
        self.environment: dict[str, str] = {}
        create_job: Any = win32job.CreateJobObject  # its stub says that it returns None
        self._job = create_job(None, "")
        kind = win32job.JobObjectExtendedLimitInformation
        limits = win32job.QueryInformationJobObject(self._job, kind)
        limits["BasicLimitInformation"]["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        win32job.SetInformationJobObject(self._job, kind, limits)

    def admit(self, pid: int, *, held: bool = False) -> None:
        access = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
        # One that was not held may have ended already.
        with nullcontext() if held else suppress(OSError), _opened(pid, access) as process:
            win32job.AssignProcessToJobObject(self._job, process)
        if held:
            psutil.Process(pid).resume()

    def members(self) -> list[psutil.Process]:
        found = []
        for pid in win32job.QueryInformationJobObject(
            self._job, win32job.JobObjectBasicProcessIdList
        ):
            with suppress(psutil.Error):
                found.append(psutil.Process(pid))
        return found

    def close(self) -> None:
        self._job.Close()


class ProcessMemory:
    def __init__(self, pid: int) -> None:
        with _as_os_error():
            self._process = win32api.OpenProcess(win32con.PROCESS_VM_READ, False, pid)

    def read(self, address: int, length: int) -> bytes:
        with _as_os_error():
            return bytes(win32process.ReadProcessMemory(self._process, address, length))

    def close(self) -> None:
        win32api.CloseHandle(self._process)


@contextmanager
def mapped(name: str) -> Iterator[memoryview]:
    """An existing mapping. `mmap(tagname=...)` would create a blank one."""
    with closing(SharedMemory(f"Local\\{name}")) as mapping:
        assert mapping.buf is not None
        yield mapping.buf


class _ProcessEntry(ctypes.Structure):
    _fields_ = (
        ("dwSize", wintypes.DWORD),
        ("cntUsage", wintypes.DWORD),
        ("th32ProcessID", wintypes.DWORD),
        ("th32DefaultHeapID", ctypes.c_size_t),
        ("th32ModuleID", wintypes.DWORD),
        ("cntThreads", wintypes.DWORD),
        ("th32ParentProcessID", wintypes.DWORD),
        ("pcPriClassBase", wintypes.LONG),
        ("dwFlags", wintypes.DWORD),
        ("szExeFile", wintypes.WCHAR * wintypes.MAX_PATH),
    )


def process_names() -> dict[int, str]:
    """From one snapshot. psutil asks once a process, in a way that Wine lacks."""
    kernel32 = ctypes.windll.kernel32
    entry = _ProcessEntry(dwSize=ctypes.sizeof(_ProcessEntry))
    snapshot = wintypes.HANDLE(kernel32.CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0))
    names = {}
    more = kernel32.Process32FirstW(snapshot, ctypes.byref(entry))
    while more:
        names[entry.th32ProcessID] = entry.szExeFile
        more = kernel32.Process32NextW(snapshot, ctypes.byref(entry))
    kernel32.CloseHandle(snapshot)
    return names


def has_ended(process: psutil.Process) -> bool:
    """Asks for the exit itself, because psutil's status lists every thread on the machine."""
    try:
        with _opened(process.pid, win32con.SYNCHRONIZE) as handle:
            return bool(win32event.WaitForSingleObject(handle, 0) == win32event.WAIT_OBJECT_0)
    except OSError as error:
        return not isinstance(error, PermissionError)


@contextmanager
def kept_awake() -> Iterator[None]:
    set_state = ctypes.windll.kernel32.SetThreadExecutionState
    set_state(ctypes.c_uint32(ES_CONTINUOUS | ES_SYSTEM_REQUIRED | ES_DISPLAY_REQUIRED))
    try:
        yield
    finally:
        set_state(ctypes.c_uint32(ES_CONTINUOUS))
