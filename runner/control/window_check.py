"""Show that a game's window can be filmed, by comparing it with the game's own capture.

The game draws with D3D12, and a screen recorder may see only black.
"""

import asyncio
from collections.abc import Awaitable, Callable
from enum import Enum
from pathlib import Path
from tempfile import TemporaryDirectory

from clips.errors import ClipError
from clips.stills import read_picture
from runner.rig.interface import GameWindow, RigError

LOOK_SECONDS = 0.03


class WindowView(Enum):
    MATCHES = "the window shows what the game draws"
    BLACK = "the screen shows only black or one colour where the game draws"
    DIFFERS = "the window's picture is not the one that the game captures"
    UNKNOWN = "the game gave no capture with enough detail to compare the window with"


async def compare_window(
    window: GameWindow, capture: Callable[[Path], Awaitable[object]]
) -> WindowView:
    """Raises ClipError if the window is out of sight."""
    first = await window.picture()
    from clips.likeness import Thumbnail  # slow to import, and needless without a window

    seen = [Thumbnail(first)]
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        path = Path(scratch, "capture.png")
        capturing = asyncio.ensure_future(capture(path))
        try:
            # The scene may be moving, so the window is watched for as long as the capture takes.
            while not capturing.done():
                await asyncio.wait([capturing], timeout=LOOK_SECONDS)
                seen.append(Thumbnail(await window.picture()))
        finally:
            capturing.cancel()
        try:
            await capturing
            drawn = Thumbnail(await asyncio.to_thread(read_picture, path))
        except RigError, ClipError:
            return WindowView.UNKNOWN
    if not drawn.has_detail:
        return WindowView.UNKNOWN
    if any(map(drawn.looks_like, seen)):
        return WindowView.MATCHES
    return WindowView.DIFFERS if any(each.has_detail for each in seen) else WindowView.BLACK
