"""Tell whether two pictures show the same scene, whatever their sizes."""

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # rows of blue, green, red

# Small enough to even out a frame or two of movement.
_SIZE = (48, 27)
_LEAST_SPREAD = 3  # of grey levels
_LEAST_CORRELATION = 0.8


class Thumbnail:
    def __init__(self, picture: Pixels) -> None:
        small = cv2.resize(picture, _SIZE, interpolation=cv2.INTER_AREA)
        self._grey = np.asarray(small, np.float64).mean(axis=2).ravel()

    @property
    def has_detail(self) -> bool:
        """A picture of nearly one colour, as in a fade, cannot be compared."""
        return bool(self._grey.std() >= _LEAST_SPREAD)

    def looks_like(self, other: Thumbnail) -> bool:
        if not (self.has_detail and other.has_detail):
            return False
        return bool(np.corrcoef(self._grey, other._grey)[0, 1] >= _LEAST_CORRELATION)
