"""Record a process's window, encoding as it goes."""

import math
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from clips.desktop import find_window
from clips.errors import ClipError

MOST_FPS = 60
_LONGEST_SLEEP = 0.05
_ANSWER_SECONDS = 30
# A frame needs the GIL a dozen times. At Python's 5 ms a turn, one busy thread halves the rate.
_SWITCH_SECONDS = 0.0005


@dataclass(frozen=True)
class Recorded:
    """A finished recording."""

    frames: int
    dropped: int
    """Frames not taken, because the machine was busy or the window was moving."""
    size: tuple[int, int]
    start: float
    """When the first frame was taken, on `time.monotonic()`."""
    seconds: float


class ScreenRecording:
    """A recording under way, on a thread of its own."""

    def __init__(self, pid: int, path: Path, fps: int) -> None:
        self._pid, self._path, self._fps = pid, path, fps
        self._stopping = threading.Event()
        self._rolling: Future[None] = Future()
        self._finished: Future[Recorded] = Future()

    @classmethod
    def start(cls, pid: int, path: Path, fps: int = 30) -> Self:
        """Return once the first frame is taken. Raises ClipError if it cannot be."""
        if not 1 <= fps <= MOST_FPS:
            raise ClipError(f"the frame rate must be from 1 to {MOST_FPS}, not {fps}")
        sys.setswitchinterval(_SWITCH_SECONDS)
        recording = cls(pid, path, fps)
        threading.Thread(target=recording._run, name=f"record {pid}", daemon=True).start()
        try:
            recording._await(recording._rolling)
        except BaseException:
            recording._stopping.set()
            raise
        return recording

    @property
    def has_ended(self) -> bool:
        """Before `stop`, this means that it has failed."""
        return self._finished.done()

    def stop(self) -> Recorded:
        """Finish the file. Raises ClipError if the window was ever out of sight.

        The file then holds the frames from before that moment.
        """
        self._stopping.set()
        self._await(self._finished)
        return self._finished.result()

    def _await(self, stage: Future[None] | Future[Recorded]) -> None:
        try:
            stage.result(_ANSWER_SECONDS)
        except TimeoutError:
            raise self._error(f"the screen or disk gave no answer in {_ANSWER_SECONDS} s") from None

    def _error(self, cause: object) -> ClipError:
        return ClipError(f"cannot record {self._path.name}: {cause}")

    def _run(self) -> None:
        try:
            self._finished.set_result(self._record())
        except Exception as cause:  # Whatever ends the thread must reach the caller.
            error = self._error(cause)
            error.__cause__ = cause
            self._finished.set_exception(error)
            if not self._rolling.done():
                self._rolling.set_exception(error)

    def _record(self) -> Recorded:
        import mss

        from clips.camera import WindowCamera
        from clips.encoder import Encoder

        with closing(find_window(self._pid)) as window, mss.MSS() as screen:
            camera = WindowCamera(window, screen)
            frames, first_tick, tick, start, taken = 0, 0, 0, 0.0, 0.0
            with Encoder(self._path, *camera.size, self._fps, durable=True) as encoder:
                for tick in self._ticks():
                    if (shot := camera.take()) is None:
                        continue
                    picture, taken = shot
                    if not frames:
                        first_tick, start = tick, taken
                        self._rolling.set_result(None)
                    encoder.add(picture, taken - start)
                    frames += 1
        return Recorded(
            frames=frames,
            dropped=tick - first_tick + 1 - frames,
            size=camera.size,
            start=start,
            seconds=taken - start + 1 / self._fps,
        )

    def _ticks(self) -> Iterator[int]:
        """Wake at each multiple of the frame time, as every other recording does.

        A tick that passes during a stall is skipped, not made up for.
        """
        due = math.ceil(time.monotonic() * self._fps)
        while not self._stopping.is_set():
            now = time.monotonic() * self._fps
            if now < due:
                # On Windows `sleep` is precise and `Event.wait` is not.
                time.sleep(min((due - now) / self._fps, _LONGEST_SLEEP))
            else:
                yield int(now)
                due = int(now) + 1
