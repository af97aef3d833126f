"""Take pictures and clips. A game serves one at a time, so each seat has a queue."""

import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from clips.container import index_problem
from clips.errors import ClipError
from clips.timing import read_capture_times, write_timing
from judge.evidence.journal_format import ClipFilmed, ClipOrdered
from runner.control.game import Game
from runner.control.tools import Reply
from runner.recording.folder import RunFolder
from runner.recording.journal import Journal
from runner.rig.interface import RigError
from scenarios.format.step import USUAL_FPS

ClipSource = Literal["game", "screen"]
Receipt = dict[str, Any]

CLIP_CALL_SECONDS = 180
UNFILMED_SECONDS = 0.5  # kh2ctl measures the frame rate before it films
LATE_SECONDS = 1.0
SLOWED_BELOW = 0.85


class Camera:
    def __init__(self, folder: RunFolder, journal: Journal, source: ClipSource | None) -> None:
        """With no source, nothing is filmed."""
        self._folder, self._journal, self._source = folder, journal, source
        self._queues: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._clips: list[asyncio.Task[Receipt]] = []
        self._background: list[asyncio.Task[Receipt]] = []

    @property
    def is_on(self) -> bool:
        return self._source is not None

    @property
    def is_filming(self) -> bool:
        return not all(clip.done() for clip in self._clips)

    def is_busy(self, game: Game) -> bool:
        return self._queues[game.seat].locked()

    async def capture(self, game: Game, path: Path) -> Reply:
        ordered = self._journal.now()
        async with self._queues[game.seat]:
            self._mind_delay(path, ordered)
            return await game.command("capture", "--out", path)

    def film(
        self, game: Game, path: Path, seconds: float, fps: int = USUAL_FPS, *, background: bool
    ) -> asyncio.Task[Receipt]:
        """A clip that fails says so in its receipt, and keeps the run from passing."""
        name = self._folder.name_of(path)
        self._journal.write(ClipOrdered(name, game.seat, seconds, fps))
        self._clips.append(asyncio.create_task(self._film(game, path, seconds, fps)))
        if background:
            self._background.append(self._clips[-1])
        return self._clips[-1]

    async def collect(self) -> list[Receipt]:
        """The receipts of the background clips, once they are all done."""
        clips, self._background = self._background, []
        return [await asyncio.shield(clip) for clip in clips]

    async def finish(self) -> None:
        if self._clips:
            await asyncio.wait(self._clips)

    async def abandon(self) -> None:
        for clip in self._clips:
            clip.cancel()
        await self.finish()

    def _mind_delay(self, path: Path, ordered: float) -> None:
        if (delay := self._journal.now() - ordered) > LATE_SECONDS:
            self._journal.warn(f"{path.name} started {delay:.1f} s late, behind an earlier clip")

    async def _film(self, game: Game, path: Path, seconds: float, fps: int) -> Receipt:
        receipt: Receipt = {}
        start, error = None, None
        try:
            take = self._from_game if self._source == "game" else self._from_screen
            receipt, start = await take(game, path, seconds, fps)
            if not (error := index_problem(path)):
                write_timing(path, start, game.name)
        except (RigError, ClipError, OSError) as problem:
            error = str(problem)
        self._journal.write(ClipFilmed(self._folder.name_of(path), start, error))
        return receipt | {"path": str(path), "ok": error is None, "error": error}

    async def _from_game(
        self, game: Game, path: Path, seconds: float, fps: int
    ) -> tuple[Receipt, float]:
        ordered = self._journal.now()
        async with self._queues[game.seat]:
            self._mind_delay(path, ordered)
            called = self._journal.now()
            flags = ("--seconds", f"{seconds:g}", "--fps", fps, "--out", path)
            reply = await game.command("clip", *flags, seconds=CLIP_CALL_SECONDS)
        before, during = reply.get("gameFpsBefore"), reply.get("gameFpsDuringCapture")
        if before and during is not None and during < SLOWED_BELOW * before:
            self._journal.warn(f"filming {path.name} slowed the game from {before} to {during} fps")
        now = self._journal.now()
        with suppress(ClipError):
            # The sidecar's clock is perf_counter only if the game ran on this machine's Windows.
            times = read_capture_times(path)
            if times and called <= (start := times[0] - time.perf_counter() + now) <= now:
                return reply, round(start, 4)
        return reply, round(called + UNFILMED_SECONDS, 4)

    async def _from_screen(
        self, game: Game, path: Path, seconds: float, fps: int
    ) -> tuple[Receipt, float]:
        from clips.screen import ScreenRecording

        recording = await asyncio.to_thread(ScreenRecording.start, game.pid, path, fps)
        try:
            await asyncio.sleep(seconds)
        finally:
            recorded = await asyncio.to_thread(recording.stop)
        if recorded.dropped > (1 - SLOWED_BELOW) * seconds * fps:
            self._journal.warn(f"{path.name} dropped {recorded.dropped} frames")
        receipt = {"frames": recorded.frames, "dropped": recorded.dropped}
        return receipt, round(recorded.start - time.monotonic() + self._journal.now(), 4)
