"""Take pictures of one window, and of nothing else."""

import time

import cv2
import mss
import numpy as np

from clips.desktop.window import DesktopWindow
from clips.encoder import Picture
from clips.errors import ClipError

# The screen shows a move later than the window system reports it.
_SETTLE_SECONDS = 0.15


class WindowCamera:
    """Every picture has the size that the window had at first, rounded down to even."""

    def __init__(self, window: DesktopWindow, screen: mss.MSS) -> None:
        self._window, self._screen = window, screen
        self._area = area = window.clear_area()
        self._settled_at = 0.0
        self.size = width, height = (area.right - area.left) & ~1, (area.bottom - area.top) & ~1
        if not (width and height):
            raise ClipError(f"the window of process {window.pid} is too small to record")
        self._planes = np.empty((height * 3 // 2, width), np.uint8)
        # Sharing out so short a conversion costs more CPU than it saves time.
        cv2.setNumThreads(1)

    def take(self) -> tuple[Picture, float] | None:
        """An I420 picture and its time on `monotonic`, or None while the window moves.

        The window is checked before and after, so that what covers it is never in a picture.
        """
        if not self._is_steady():
            return None
        taken = time.monotonic()
        try:
            shot = self._screen.grab(self._area)
        finally:
            steady = self._is_steady()
        if not steady:
            return None
        pixels = np.asarray(shot)[: shot.height & ~1 or 1, : shot.width & ~1 or 1]
        if pixels.shape[1::-1] != self.size:
            pixels = cv2.resize(pixels, self.size)
        cv2.cvtColor(pixels, cv2.COLOR_BGRA2YUV_I420, self._planes)
        return self._planes, taken

    def _is_steady(self) -> bool:
        area = self._window.clear_area()
        if area != self._area:
            self._area, self._settled_at = area, time.monotonic() + _SETTLE_SECONDS
        return time.monotonic() >= self._settled_at
