"""Read colours from a screenshot."""

from collections.abc import Iterable
from pathlib import Path

from clips.errors import ClipError


def read_pixels(
    png_path: Path, points: Iterable[tuple[int, int]], reference_size: tuple[int, int]
) -> list[tuple[int, int, int]]:
    """The RGB colour at each (x, y), given on a screen of `reference_size` (width, height)."""
    import cv2
    import numpy as np

    try:
        # cv2.imread cannot open a path with accents on Windows.
        data = png_path.read_bytes()
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except OSError as error:
        raise ClipError(f"cannot read {png_path}: {error.strerror}") from error
    except cv2.error:
        picture = None
    if picture is None:
        raise ClipError(f"cannot read {png_path}: it is not a whole picture")
    height, width = picture.shape[:2]
    across, down = reference_size
    colours = []
    for x, y in points:
        if not (0 <= x < across and 0 <= y < down):
            raise ClipError(f"the point ({x}, {y}) is outside the {across}x{down} screen")
        blue, green, red = picture[y * height // down, x * width // across].tolist()
        colours.append((red, green, blue))
    return colours
