"""Find a process's window, and say where it is while all of it can be seen."""

import sys

from clips.desktop.window import DesktopWindow
from clips.errors import ClipError


def find_window(pid: int) -> DesktopWindow:
    """The largest window of a process. Use it only on the thread that found it."""
    if sys.platform == "win32":
        from clips.desktop.win32 import Win32Window

        return Win32Window(pid)
    elif sys.platform == "linux":  # noqa: RET505 (mypy reads a platform test only in this form)
        from clips.desktop.x11 import X11Window

        return X11Window(pid)
    else:
        raise ClipError("screen recording needs Windows or X11")
