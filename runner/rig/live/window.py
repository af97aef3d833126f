"""A game's window on the real desktop."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from clips.screen import Recorded, ScreenRecording
from clips.stills import window_picture

if TYPE_CHECKING:
    from clips.likeness import Pixels

POLL_SECONDS = 0.05


class LiveWindow:
    def __init__(self, pid: int) -> None:
        self._pid = pid

    async def picture(self) -> Pixels:
        return await asyncio.to_thread(window_picture, self._pid)

    async def film(
        self, path: Path, seconds: float, fps: int, on_first_frame: Callable[[], None]
    ) -> Recorded:
        recording = await asyncio.to_thread(ScreenRecording.start, self._pid, path, fps)
        on_first_frame()
        clock = asyncio.get_running_loop().time
        end = clock() + seconds
        try:
            while clock() < end and not recording.has_ended:
                await asyncio.sleep(min(POLL_SECONDS, end - clock()))
        finally:
            recorded = await asyncio.to_thread(recording.stop)
        return recorded
