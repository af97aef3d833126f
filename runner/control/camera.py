"""Take pictures and clips. A game serves one at a time, and is busy until its clip is encoded."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from clips.container import index_problem
from clips.errors import ClipError
from clips.stills import save_frame
from clips.timing import read_capture_times, read_timing, write_timing
from judge.evidence.journal_format import ClipFilmed, ClipOrdered
from judge.evidence.records import last_frame_name
from runner.control.game import Game
from runner.control.tools import Reply
from runner.control.window_check import WindowView, compare_window
from runner.recording.folder import RunFolder
from runner.recording.journal import Journal
from runner.rig.interface import ClipSource, Rig, RigError
from scenarios.format.step import USUAL_FPS

Receipt = dict[str, Any]

CLIP_CALL_SECONDS = 180
UNFILMED_SECONDS = 0.5  # kh2ctl measures the frame rate before it films
LATE_SECONDS = 1.0
SLOWED_BELOW = 0.85


@dataclass
class ClipJob:
    """A clip, from its order until its file is whole. If it fails, the run cannot pass."""

    game: Game
    path: Path
    seconds: float
    fps: int
    background: bool
    ordered: float
    task: asyncio.Task[Receipt] = field(init=False)
    filming_over: asyncio.Event = field(default_factory=asyncio.Event)
    source: str = "screen"
    window_problem: str | None = None  # why `clips: auto` took the game's clip
    _timer: asyncio.TimerHandle | None = None

    @property
    def receipt(self) -> Receipt:
        """What is known so far."""
        if self.task.done():
            return self.task.result()
        return {"path": str(self.path), "ok": True, "error": None, "unfinished": True}

    async def filmed(self) -> Receipt:
        await self.filming_over.wait()
        return self.receipt

    async def finished(self) -> Receipt:
        return await asyncio.shield(self.task)

    def ends_filming_in(self, seconds: float | None) -> None:
        """Time the end of filming, since kh2ctl does not say when it turns to encoding."""
        if self._timer:
            self._timer.cancel()
        if seconds is not None:
            self._timer = asyncio.get_running_loop().call_later(seconds, self.filming_over.set)


class Camera:
    def __init__(
        self, folder: RunFolder, journal: Journal, source: ClipSource | None, rig: Rig
    ) -> None:
        """With no source, nothing is filmed."""
        self._folder, self._journal, self._source, self._rig = folder, journal, source, rig
        self._queues: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._views: dict[int, WindowView] = {}  # by pid
        self._jobs: list[ClipJob] = []
        self._uncollected: list[ClipJob] = []

    @property
    def is_on(self) -> bool:
        return self._source is not None

    @property
    def is_filming(self) -> bool:
        return not all(job.task.done() for job in self._jobs)

    def is_busy(self, game: Game) -> bool:
        return self._queues[game.seat].locked()

    async def wait_until_free(self, *seats: int) -> None:
        """Wait for these seats' earlier clips, so that the next one starts on time.

        A background clip that is still filming is not waited for.
        """
        await _finish(
            job
            for job in self._jobs
            if job.game.seat in seats
            and job.source == "game"
            and (job.filming_over.is_set() or not job.background)
        )

    async def capture(self, game: Game, path: Path) -> Reply:
        await self.wait_until_free(game.seat)
        ordered = self._journal.now()
        async with self._queues[game.seat]:
            self._warn_if_late(path, ordered)
            return await game.command("capture", "--out", path)

    async def frame_from_a_clip(self, game: Game, t: float, path: Path) -> bool:
        """Wait for the seat's clips, and save the frame of time `t` if one of them has it."""
        jobs = [job for job in self._jobs if job.game is game and job.source == "game"]
        await _finish(jobs)
        for job in jobs:
            timing = read_timing(job.path)  # only a whole clip has one
            if timing and 0 <= (offset := t - timing.start) <= job.seconds:
                await asyncio.to_thread(save_frame, job.path, offset, path)
                return True
        return False

    def film(
        self, game: Game, path: Path, seconds: float, fps: int = USUAL_FPS, *, background: bool
    ) -> ClipJob:
        self._journal.write(ClipOrdered(self._folder.name_of(path), game.seat, seconds, fps))
        job = ClipJob(game, path, seconds, fps, background, self._journal.now())
        job.task = asyncio.create_task(self._make(job))
        job.task.add_done_callback(lambda _: job.filming_over.set())
        self._jobs.append(job)
        if background:
            self._uncollected.append(job)
        return job

    def collect(self) -> list[ClipJob]:
        """The background clips since the last call."""
        jobs, self._uncollected = self._uncollected, []
        return jobs

    async def finish(self) -> None:
        await _finish(self._jobs)

    async def finish_encoding(self, and_filming: Sequence[Game] = ()) -> None:
        """Wait for the files of the clips that have been filmed, and for all of these games'."""
        await _finish(
            job for job in self._jobs if job.filming_over.is_set() or job.game in and_filming
        )

    async def abandon(self) -> None:
        for job in self._jobs:
            job.task.cancel()
        await self.finish()

    async def window_view(self, game: Game) -> WindowView:
        """Each game's window is compared once. Raises ClipError if it is out of sight."""
        if self._views.get(game.pid, WindowView.UNKNOWN) is WindowView.UNKNOWN:
            window = self._rig.window_of(game.pid)
            self._views[game.pid] = await compare_window(window, partial(self.capture, game))
        return self._views[game.pid]

    def _warn_if_late(self, path: Path, ordered: float, why: str = "") -> None:
        if (delay := self._journal.now() - ordered) > LATE_SECONDS:
            self._journal.warn(
                f"{path.name} started {delay:.1f} s late, {why or 'behind an earlier clip'}"
            )

    async def _make(self, job: ClipJob) -> Receipt:
        receipt: Receipt = {}
        start, error = None, None
        try:
            receipt, start = await self._film(job)
            if not (error := await asyncio.to_thread(_problem_with, job.path)):
                write_timing(job.path, start, job.game.name)
        except (RigError, ClipError, OSError) as problem:
            error = str(problem)
        name = self._folder.name_of(job.path)
        self._journal.write(ClipFilmed(name, start, error, job.source, job.window_problem))
        return receipt | {"path": str(job.path), "ok": error is None, "error": error}

    async def _film(self, job: ClipJob) -> tuple[Receipt, float]:
        """Gives the receipt, and the time of the first frame."""
        if self._source != "game":
            try:
                return await self._from_window(job)
            except ClipError as problem:
                if has_died := not self._rig.is_running(job.game.pid):
                    await _keep_last_frame(job.path)
                if has_died or self._source == "screen":
                    raise
                job.window_problem = str(problem)
        return await self._from_game(job)

    async def _from_window(self, job: ClipJob) -> tuple[Receipt, float]:
        view = await self.window_view(job.game)
        # `clips: screen` has no other way to film, and a blank clip is still noticed afterwards.
        if view is not WindowView.MATCHES and (self._source, view) != (
            "screen",
            WindowView.UNKNOWN,
        ):
            raise ClipError(view.value)
        on_first_frame = partial(job.ends_filming_in, job.seconds)
        window = self._rig.window_of(job.game.pid)
        recorded = await window.film(job.path, job.seconds, job.fps, on_first_frame)
        if recorded.dropped > (1 - SLOWED_BELOW) * job.seconds * job.fps:
            self._journal.warn(f"{job.path.name} dropped {recorded.dropped} frames")
        receipt = {"frames": recorded.frames, "dropped": recorded.dropped}
        return receipt, self._run_time(recorded.start)

    async def _from_game(self, job: ClipJob) -> tuple[Receipt, float]:
        game, path, job.source = job.game, job.path, "game"
        job.ends_filming_in(None)
        path.unlink(missing_ok=True)  # what the window gave before it went out of sight
        was_busy = self.is_busy(game)
        async with self._queues[game.seat]:
            why = "" if was_busy or not job.window_problem else f"because {job.window_problem}"
            self._warn_if_late(path, job.ordered, why)
            called = self._journal.now()
            job.ends_filming_in(UNFILMED_SECONDS + job.seconds)
            flags = ("--seconds", f"{job.seconds:g}", "--fps", job.fps, "--out", path)
            reply = await game.command("clip", *flags, seconds=CLIP_CALL_SECONDS)
        before, during = reply.get("gameFpsBefore"), reply.get("gameFpsDuringCapture")
        if before and during is not None and during < SLOWED_BELOW * before:
            self._journal.warn(f"filming {path.name} slowed the game from {before} to {during} fps")
        with suppress(ClipError):
            times = read_capture_times(path)
            # A time outside the call is from a game that does not share the rig's clock.
            if (
                times
                and called <= (start := self._first_frame_time(game, times)) <= self._journal.now()
            ):
                return reply, start
        return reply, round(called + UNFILMED_SECONDS, 4)

    def _first_frame_time(self, game: Game, times: list[float]) -> float:
        return self._run_time(self._rig.our_time(game.pid, times[0]))

    def _run_time(self, rig_time: float) -> float:
        """The run's clock is the rig's, which is the event loop's, counted from the run's start."""
        return round(rig_time - asyncio.get_running_loop().time() + self._journal.now(), 4)


async def _finish(jobs: Iterable[ClipJob]) -> None:
    if unfinished := [job.task for job in jobs if not job.task.done()]:
        await asyncio.wait(unfinished)


async def _keep_last_frame(clip: Path) -> None:
    """Of a clip that was cut short, and then is of no more use."""
    with suppress(ClipError, OSError):
        await asyncio.to_thread(save_frame, clip, inf, clip.with_name(last_frame_name(clip.name)))
        clip.unlink()


def _problem_with(clip: Path) -> str | None:
    from clips.inspection import inspect_clip  # loads the video codecs

    return index_problem(clip) or ("it is blank" if inspect_clip(clip).blank else None)
