"""Drawing straight into I420 planes, which the encoder takes without a conversion."""

from functools import cache, lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 640, 360
FONT = cv2.FONT_HERSHEY_SIMPLEX

Color = tuple[int, int, int]  # red, green, blue
Pixel = tuple[int, int]
Planes = NDArray[np.uint8]


@cache
def _yuv(color: Color) -> tuple[int, int, int]:
    planes = cv2.cvtColor(np.full((2, 2, 3), color, np.uint8), cv2.COLOR_RGB2YUV_I420)
    return int(planes[0, 0]), int(planes[2, 0]), int(planes[2, 1])


@lru_cache(maxsize=512)
def _lettering(text: str, size: float) -> Planes:
    """Drawing letters is slow, so each text is drawn once and then stamped."""
    weight = 2 if size >= 0.6 else 1
    (width, height), below = cv2.getTextSize(text, FONT, size, weight)
    stamp = np.zeros((height + below + 2, width + 2), np.uint8)
    cv2.putText(stamp, text, (1, height + 1), FONT, size, (235,), weight, cv2.LINE_AA)
    return stamp


class Canvas:
    def __init__(self, planes: Planes | None = None) -> None:
        self.planes = np.zeros((HEIGHT * 3 // 2, WIDTH), np.uint8) if planes is None else planes
        self._luma = self.planes[:HEIGHT]
        self._u, self._v = self.planes[HEIGHT:].reshape(2, HEIGHT // 2, WIDTH // 2)

    def copy(self) -> Canvas:
        return Canvas(self.planes.copy())

    def box(self, left: int, top: int, right: int, bottom: int, color: Color) -> None:
        left, top, right, bottom = max(left, 0), max(top, 0), max(right, 0), max(bottom, 0)
        luma, u, v = _yuv(color)
        self._luma[top:bottom, left:right] = luma
        half = slice(top // 2, bottom // 2), slice(left // 2, right // 2)
        self._u[half], self._v[half] = u, v

    def disc(self, center: Pixel, radius: int, color: Color) -> None:
        luma, u, v = _yuv(color)
        half = center[0] // 2, center[1] // 2
        cv2.circle(self._luma, center, radius, (luma,), -1)
        cv2.circle(self._u, half, radius // 2, (u,), -1)
        cv2.circle(self._v, half, radius // 2, (v,), -1)

    def line(self, start: Pixel, end: Pixel) -> None:
        cv2.line(self._luma, start, end, (235,), 2)

    def text(self, text: str, left: int, top: int, size: float, centered: bool = False) -> None:
        """White text, moved in from the edge if it would not fit."""
        stamp = _lettering(text, size)[:, :WIDTH]
        height, width = stamp.shape
        left = min(max(left - centered * width // 2, 0), WIDTH - width)
        top = min(max(top, 0), HEIGHT - height)
        area = self._luma[top : top + height, left : left + width]
        np.maximum(area, stamp, out=area)

    def pixels(self) -> NDArray[np.uint8]:
        """Rows of blue, green, red."""
        return np.asarray(cv2.cvtColor(self.planes, cv2.COLOR_YUV2BGR_I420), np.uint8)

    def png(self) -> bytes:
        return cv2.imencode(".png", self.pixels())[1].tobytes()
