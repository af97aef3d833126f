"""Real windows to record, opened the same way on X11 and on Windows."""

import os
import sys
import time

if sys.platform == "win32":
    import win32con
    import win32gui
elif sys.platform == "linux":
    from Xlib import X
    from Xlib.display import Display

    from tools.standins.desktop import open_window


class X11Stage:
    def __init__(self):
        self.display = Display()

    def open(self, place, rgb):
        return open_window(self.display, os.getpid(), place, int.from_bytes(bytes(rgb)))

    def move(self, window, place):
        window.configure(**dict(zip(("x", "y", "width", "height"), place, strict=True)))
        self.wait(0)

    def lift(self, window):
        window.configure(stack_mode=X.Above)
        self.wait(0)

    def minimise(self, window):
        window.unmap()
        self.wait(0)

    def destroy(self, window):
        window.destroy()
        self.wait(0)

    def wait(self, seconds):
        self.display.sync()
        time.sleep(seconds)

    def close(self):
        for window in self.display.screen().root.query_tree().children:
            self.destroy(window)
        self.display.close()


class Win32Stage:
    def __init__(self):
        self.windows = []

    def open(self, place, rgb):
        kind = win32gui.WNDCLASS()
        kind.lpszClassName = f"stage{time.perf_counter_ns()}"
        kind.lpfnWndProc = {}
        brush = win32gui.CreateSolidBrush(int.from_bytes(bytes(rgb), "little"))
        kind.hbrBackground = brush.Detach()  # Or it is deleted when this returns.
        style = win32con.WS_POPUP | win32con.WS_VISIBLE
        window = win32gui.CreateWindowEx(
            win32con.WS_EX_TOPMOST, win32gui.RegisterClass(kind), "", style, *place, 0, 0, 0, None
        )
        self.windows.append(window)
        self.wait(0.3)
        return window

    def move(self, window, place):
        win32gui.MoveWindow(window, *place, True)
        self.wait(0)

    def lift(self, window):
        in_place = win32con.SWP_NOMOVE | win32con.SWP_NOSIZE
        win32gui.SetWindowPos(window, win32con.HWND_TOPMOST, 0, 0, 0, 0, in_place)
        self.wait(0.3)

    def minimise(self, window):
        win32gui.ShowWindow(window, win32con.SW_MINIMIZE)

    def destroy(self, window):
        self.windows.remove(window)
        win32gui.DestroyWindow(window)

    def wait(self, seconds):
        end = time.monotonic() + seconds
        while not win32gui.PumpWaitingMessages() and time.monotonic() < end:
            time.sleep(0.01)

    def close(self):
        for window in list(self.windows):
            self.destroy(window)
