"""A window on a Windows desktop."""

import ctypes
import sys
from contextlib import suppress
from ctypes import wintypes

import pywintypes
import win32api
import win32con
import win32gui
import win32process

from clips.desktop.window import Area, DesktopWindow

assert sys.platform == "win32"

_PER_MONITOR_DPI_AWARE = wintypes.HANDLE(-3)
_FRAME_BOUNDS, _CLOAKED = 9, 14
_MOST_WINDOWS = 65_536

# A desktop has hundreds of hidden windows. Unlike pywin32, PyDLL keeps the GIL over each call,
# so that walking them does not wait for the other threads hundreds of times a frame.
_user32 = ctypes.PyDLL("user32")
_user32.FindWindowExW.argtypes = [wintypes.HWND, wintypes.HWND, wintypes.LPCWSTR, wintypes.LPCWSTR]
_user32.FindWindowExW.restype = wintypes.HWND
_user32.IsWindowVisible.argtypes = [wintypes.HWND]
_dwm = ctypes.PyDLL("dwmapi")


class Win32Window(DesktopWindow):
    def __init__(self, pid: int) -> None:
        super().__init__(pid)
        # Otherwise a scaled display reports places that are not where the pixels are.
        _user32.SetThreadDpiAwarenessContext(_PER_MONITOR_DPI_AWARE)
        ranked = []
        for handle in _visible_from_the_top():
            with suppress(pywintypes.error):  # Other windows come and go.
                if _owner(handle) == pid and win32gui.GetClassName(handle) != "ConsoleWindowClass":
                    ranked.append((_restored_size(handle), handle))
        if not ranked:
            raise self._not_found()
        self._handle = max(ranked)[1]

    def clear_area(self) -> Area:
        try:
            return super().clear_area()
        except pywintypes.error as cause:
            raise self._unseen("was closed") from cause

    def close(self) -> None:
        """A window's handle needs no release."""

    def _client_area(self) -> Area | None:
        _, _, width, height = win32gui.GetClientRect(self._handle)
        if not (_user32.IsWindowVisible(self._handle) and _is_drawn(self._handle)):
            return None
        return Area.sized(*win32gui.ClientToScreen(self._handle, (0, 0)), width, height)

    def _screens(self) -> set[Area]:
        return {Area(*rectangle) for _, _, rectangle in win32api.EnumDisplayMonitors()}

    def _cover(self, area: Area) -> str | None:
        for other in self._above():
            with suppress(pywintypes.error):
                if _outside(other).overlap(area) and _is_drawn(other):
                    return f"a {win32gui.GetClassName(other)!r} window of process {_owner(other)}"
        return None

    def _above(self) -> list[int]:
        # A window that closes or is restacked under the walk cuts it short.
        for _ in range(5):
            stack = _visible_from_the_top(down_to=self._handle)
            if self._handle in stack:
                return stack[:-1]
        raise self._unseen("is no longer on the desktop")


def _visible_from_the_top(down_to: int | None = None) -> list[int]:
    """Visible windows, topmost first. EnumWindows would miss the Start menu and notifications."""
    visible, handle = [], None
    for _ in range(_MOST_WINDOWS):
        handle = _user32.FindWindowExW(None, handle, None, None)
        if handle and _user32.IsWindowVisible(handle):
            visible.append(handle)
        if not handle or handle == down_to:
            break
    return visible


def _owner(handle: int) -> int:
    return win32process.GetWindowThreadProcessId(handle)[1]


def _restored_size(handle: int) -> int:
    """The size when not minimised, so that a minimised game is still its largest window."""
    if win32gui.IsIconic(handle):
        return Area(*win32gui.GetWindowPlacement(handle)[4]).pixels
    return Area(*win32gui.GetWindowRect(handle)).pixels


def _ask_compositor(handle: int, attribute: int, answer: wintypes.RECT | wintypes.DWORD) -> bool:
    status: int = _dwm.DwmGetWindowAttribute(
        wintypes.HWND(handle), attribute, ctypes.byref(answer), ctypes.sizeof(answer)
    )
    return status == 0


def _outside(handle: int) -> Area:
    """The window's rectangle, less the invisible resize border that overlaps its neighbours."""
    bounds = wintypes.RECT()
    if _ask_compositor(handle, _FRAME_BOUNDS, bounds):
        return Area(bounds.left, bounds.top, bounds.right, bounds.bottom)
    return Area(*win32gui.GetWindowRect(handle))


def _is_drawn(handle: int) -> bool:
    """False for a window that is minimised, on another virtual desktop or fully transparent."""
    cloaked = wintypes.DWORD()
    if win32gui.IsIconic(handle) or (_ask_compositor(handle, _CLOAKED, cloaked) and cloaked.value):
        return False
    with suppress(pywintypes.error):  # Only a window with one opacity for all of it answers.
        _, opacity, flags = win32gui.GetLayeredWindowAttributes(handle)
        return bool(opacity or not flags & win32con.LWA_ALPHA)
    return True
