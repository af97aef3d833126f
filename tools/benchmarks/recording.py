"""Record two 720p windows under Xvfb, beside `ffmpeg -f x11grab`. Needs Linux, Xvfb and ffmpeg."""

import math
import multiprocessing
import os
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from multiprocessing.synchronize import Event
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import av
import cv2
import numpy as np
import psutil
from Xlib import X
from Xlib.display import Display
from Xlib.xobject.drawable import Pixmap, Window

from clips.encoder import KEYFRAME_SECONDS, X264_SETTINGS
from clips.inspection import inspect_clip
from clips.screen import Recorded, ScreenRecording
from tools.benchmarks.rows import Row, Unavailable, shorter
from tools.standins.desktop import open_window

WIDTH, HEIGHT, FPS = 1280, 720, 30
GAME_FPS = 60
COUNTER_BITS, COUNTER_HEIGHT = 16, 40
BIT_WIDTH = WIDTH // COUNTER_BITS
PAN = 120
# Radians of the camera's circle a frame. x264 can follow the first, but not the second.
SCENES = {"slow pan": 0.02, "fast pan": 0.5}


@contextmanager
def virtual_display(width: int, height: int) -> Iterator[int]:
    """Run an Xvfb of our own as DISPLAY. Gives its pid."""
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{width}x{height}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        try:
            with patch.dict(os.environ, DISPLAY=f":{int(server.stdout.readline())}"):
                yield server.pid
        finally:
            server.terminate()


def _scenery(root: Window) -> Pixmap:
    """Soft shapes under a finer texture, somewhat larger than a window."""
    width, height = WIDTH + 2 * PAN, HEIGHT + 2 * PAN
    chance = np.random.default_rng(7)
    shapes, texture = (
        cv2.resize(chance.random((height // grain, width // grain, 4)), (width, height))
        for grain in (80, 6)
    )
    pixmap = root.create_pixmap(width, height, 24)
    pen = pixmap.create_gc()
    for y, row in enumerate((shapes * 210 + texture * 45).astype(np.uint8)):
        pixmap.put_image(pen.id, 0, y, width, 1, X.ZPixmap, 24, 0, row.tobytes())
    return pixmap


def _paint(ready: Event, speed: float) -> None:
    """Pan the whole picture and count frames in binary, in two windows.

    One painter keeps the windows in step, so any skew is the recorder's. It files the left
    window under its own pid and the right one under its parent's.
    """
    display = Display()
    root = display.screen().root
    windows = [
        open_window(display, pid, (seat * WIDTH, 0, WIDTH, HEIGHT))
        for seat, pid in enumerate((os.getpid(), os.getppid()))
    ]
    scenery, counter = _scenery(root), root.create_pixmap(WIDTH, COUNTER_HEIGHT, 24)
    dark, lit = (root.create_gc(foreground=c, graphics_exposures=False) for c in (0, 0xFFFFFF))
    began = time.perf_counter()
    while True:
        frame = int((time.perf_counter() - began) * GAME_FPS)
        for bit in range(COUNTER_BITS):
            pen = lit if frame >> bit & 1 else dark
            counter.fill_rectangle(pen, bit * BIT_WIDTH, 0, BIT_WIDTH, COUNTER_HEIGHT)
        for window in windows:
            window.copy_area(dark.id, counter.id, 0, 0, WIDTH, COUNTER_HEIGHT, 0, 0)
        x, y = (round(PAN + PAN * wave(frame * speed)) for wave in (math.sin, math.cos))
        for window in windows:
            window.copy_area(dark.id, scenery.id, x, y, WIDTH, HEIGHT, 0, COUNTER_HEIGHT)
        display.sync()
        ready.set()
        time.sleep(max(began + (frame + 1) / GAME_FPS - time.perf_counter(), 0))


@contextmanager
def _games(speed: float) -> Iterator[tuple[int, int]]:
    spawn = multiprocessing.get_context("spawn")
    ready = spawn.Event()
    painter = spawn.Process(target=_paint, args=(ready, speed))
    painter.start()
    try:
        if not (ready.wait(60) and painter.pid):
            raise RuntimeError("the windows did not open")
        yield painter.pid, os.getpid()
    finally:
        painter.kill()
        painter.join()


def _cores_used(processes: Sequence[psutil.Process], seconds: float) -> tuple[float, float]:
    """Wait, and give the cores that these processes and the whole machine used meanwhile."""
    for process in processes:
        process.cpu_percent()
    machine = sum(psutil.cpu_percent(seconds, percpu=True))
    return sum(process.cpu_percent() for process in processes) / 100, machine / 100


def _ffmpeg(folder: Path, seconds: float) -> tuple[float, float]:
    settings = [word for name, value in X264_SETTINGS.items() for word in (f"-{name}", value)]
    with ExitStack() as running:
        processes = []
        for seat in range(2):
            grab = f"-f x11grab -draw_mouse 0 -framerate {FPS} -video_size {WIDTH}x{HEIGHT}"
            source = f"-i {os.environ['DISPLAY']}+{seat * WIDTH},0"
            encode = f"-c:v libx264 -pix_fmt yuv420p -threads 1 -g {KEYFRAME_SECONDS * FPS}"
            words = f"ffmpeg -nostdin -v error {grab} {source} {encode}".split()
            command = [*words, *settings, str(folder / f"ffmpeg{seat}.mp4")]
            process = running.enter_context(subprocess.Popen(command))
            running.callback(process.terminate)
            processes.append(psutil.Process(process.pid))
        time.sleep(2)  # Neither side is charged for starting up.
        return _cores_used(processes, seconds)


def _counters(path: Path, recorded: Recorded) -> list[tuple[float, int]]:
    """Each frame's time on the shared clock, and the number that it shows."""
    shown = []
    with av.open(str(path)) as container:
        for frame in container.decode(video=0):
            bits = frame.to_ndarray()[COUNTER_HEIGHT // 2, BIT_WIDTH // 2 :: BIT_WIDTH] > 128
            number = sum(int(lit) << bit for bit, lit in enumerate(bits))
            shown.append((recorded.start + (frame.time or 0), number))
    return shown


def _worst_skew(left: list[tuple[float, int]], right: list[tuple[float, int]]) -> float:
    """In video frames, between the pictures that are nearest in time while both seats film."""
    begin, end = max(left[0][0], right[0][0]), min(left[-1][0], right[-1][0])
    gaps = [
        abs(number - min(right, key=lambda frame: abs(frame[0] - at))[1])
        for at, number in left
        if begin <= at <= end
    ]
    return max(gaps) * FPS / GAME_FPS


def measure(seconds: float = 20) -> list[Row]:
    if missing := [program for program in ("Xvfb", "ffmpeg") if not shutil.which(program)]:
        raise Unavailable(f"it needs {' and '.join(missing)}")
    return [
        row | {"what": f"{scene}: {row['what']}"}
        for scene, speed in SCENES.items()
        for row in _measure_scene(speed, seconds)
    ]


def _measure_scene(speed: float, seconds: float) -> list[Row]:
    with (
        TemporaryDirectory() as folder,
        virtual_display(2 * WIDTH, HEIGHT),
        _games(speed) as pids,
        ThreadPoolExecutor() as seats,
    ):
        paths = [Path(folder, f"seat{seat}.mp4") for seat in range(2)]
        recordings = list(seats.map(ScreenRecording.start, pids, paths, [FPS] * 2))
        ours, our_load = _cores_used([psutil.Process()], seconds)
        stopped = time.perf_counter()
        results = [recording.stop() for recording in recordings]
        ready = time.perf_counter() - stopped
        theirs, their_load = _ffmpeg(Path(folder), seconds)
        their_clips = [inspect_clip(path) for path in Path(folder).glob("ffmpeg*.mp4")]
        megabits = paths[0].stat().st_size * 8e-6 / results[0].seconds
        left, right = map(_counters, paths, results, strict=False)
    expected = sum(result.frames + result.dropped for result in results)
    counted = (left[-1][1] - left[0][1]) / (left[-1][0] - left[0][0])
    their_fps = min(clip.frames / clip.seconds for clip in their_clips)
    return [
        shorter("CPU to record both", ours, theirs, "cores", 2),
        shorter("the whole machine's CPU meanwhile", our_load, their_load, "cores"),
        _row("frames dropped", 100 * (1 - len(left + right) / expected), "%", "under 1"),
        _row("worst skew between seats", _worst_skew(left, right), "frames", "at most 1"),
        _row("counter's rate in the video", counted, "a second", f"about {GAME_FPS}"),
        _row("stop to both files ready", ready, "s", "under 0.5"),
        _row("a clip's bit rate", megabits, "Mbit/s"),
        _row("ffmpeg's frame rate", their_fps, "fps"),
    ]


def _row(what: str, value: float, unit: str, target: str | None = None) -> Row:
    return {"what": what, "value": round(value, 3), "unit": unit, "target": target}
