"""Read a screenshot, or take one of a window or from a clip."""

from collections.abc import Iterable
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from clips.container import opened
from clips.desktop import find_window
from clips.errors import ClipError
from clips.timing import read_capture_times

if TYPE_CHECKING:
    from clips.likeness import Pixels


def window_picture(pid: int) -> Pixels:
    """What the screen shows of a process's window. Raises ClipError unless it shows all of it."""
    import mss
    import numpy as np

    try:
        with closing(find_window(pid)) as window, mss.MSS() as screen:
            return np.array(screen.grab(window.clear_area()))[:, :, :3]
    except mss.ScreenShotError as error:
        raise ClipError(f"cannot read the screen: {error}") from error


def save_frame(clip: Path, seconds: float, png_path: Path) -> None:
    """Save the frame that was on the screen this long after the clip's first."""
    import av
    import cv2

    taken, shown = read_capture_times(clip), None
    try:
        with opened(clip) as file, av.open(file, "r", format="mp4") as container:
            for index, frame in enumerate(container.decode(video=0)):
                # A stall puts the video off its pace, and then only the game's times are right.
                at = taken[index] - taken[0] if taken and index < len(taken) else frame.time or 0
                if shown and at > seconds:
                    break
                shown = frame
            if shown is None:
                raise ClipError(f"{clip.name} has no frames")
            _, png = cv2.imencode(".png", shown.to_ndarray(format="bgr24"))
            png_path.write_bytes(png.tobytes())
    except av.FFmpegError as error:
        raise ClipError(f"cannot read {clip.name}: {error.strerror}") from error


def read_picture(png_path: Path) -> Pixels:
    """The result is read-only."""
    try:
        # cv2.imread cannot open a path with accents on Windows.
        picture = _decoded(png_path.read_bytes())
    except OSError as error:
        raise ClipError(f"cannot read {png_path}: {error.strerror}") from error
    if picture is None:
        raise ClipError(f"cannot read {png_path}: it is not a whole picture")
    return picture


@lru_cache(maxsize=2)
def _decoded(data: bytes) -> Pixels | None:
    """Cached, because a boot looks at each of two unchanged screens again and again."""
    import cv2
    import numpy as np

    try:
        decoded = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        return None
    if decoded is None:
        return None
    picture = np.asarray(decoded, np.uint8)
    picture.flags.writeable = False
    return picture


def read_pixels(
    png_path: Path, points: Iterable[tuple[int, int]], reference_size: tuple[int, int]
) -> list[tuple[int, int, int]]:
    """The RGB colour at each (x, y), given on a screen of `reference_size` (width, height)."""
    picture = read_picture(png_path)
    height, width = picture.shape[:2]
    across, down = reference_size
    colours = []
    for x, y in points:
        if not (0 <= x < across and 0 <= y < down):
            raise ClipError(f"the point ({x}, {y}) is outside the {across}x{down} screen")
        blue, green, red = picture[y * height // down, x * width // across].tolist()
        colours.append((red, green, blue))
    return colours
