"""kh2ctl's commands that look at the screen."""

import asyncio
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING

from runner.rig.simulated.arguments import Refusal
from runner.rig.simulated.clock import TICK_RATE
from runner.rig.simulated.mod.mod import ModdedGame
from runner.rig.simulated.programs.tool_run import Reply, ToolCommand, ToolRun, six_digits

if TYPE_CHECKING:
    from runner.rig.simulated.screen.canvas import Canvas

RENDERER = {"renderer": 12, "backbufferFormat": 28}
CAPTURE_TIMEOUT, CLIP_GRACE, MEASURING_SECONDS = 10, 30, 0.5
QPC_FREQUENCY = 10_000_000


def _destination(call: ToolRun, game: ModdedGame, folder: str, suffix: str) -> Path:
    default = call.world.machine.folder / folder / f"{game.pid}_{game.clock.tick_ms}{suffix}"
    path = Path(call.given.text("--out", str(default))).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


@contextmanager
def _capture_lease(game: ModdedGame) -> Iterator[None]:
    if game.capture_busy:
        raise Refusal("Capture caller lease Busy")
    game.capture_busy = True
    try:
        yield
    finally:
        game.capture_busy = False


async def _frame_rate(game: ModdedGame, seconds: float) -> float:
    before = game.presents
    await asyncio.sleep(seconds)
    return six_digits((game.presents - before) / seconds)


async def capture(call: ToolRun) -> Reply:
    from runner.rig.simulated.screen import canvas, views

    game = call.game()
    path, asked_at = _destination(call, game, "shots", ".png"), game.presents
    with _capture_lease(game):
        if not await game.clock.until(lambda: game.presents != asked_at, CAPTURE_TIMEOUT):
            raise Refusal("Timed out waiting for the game to present a frame")
        path.write_bytes(views.png(game))
    return {
        "processId": game.pid,
        "path": str(path),
        "width": canvas.WIDTH,
        "height": canvas.HEIGHT,
        "expectedRequestSeq": asked_at,
        "doneSeq": asked_at,
        "nativeStatus": 0,
        "framesWritten": 1,
        **RENDERER,
    }


async def film(
    game: ModdedGame, path: Path, frames: int, fps: int, draw: Callable[[ModdedGame], Canvas]
) -> list[tuple[int, float]]:
    """Encode the frames as the game presents them, and give each one's number and time."""
    from clips.encoder import Encoder
    from runner.rig.simulated.screen import canvas

    taken: list[tuple[int, float]] = []
    first = game.presents + 1

    def take_frame() -> None:
        if len(taken) < frames and (game.presents - first) * fps >= len(taken) * TICK_RATE:
            taken.append((game.presents, game.clock.seconds))
            encoder.add(draw(game).planes, taken[-1][1] - taken[0][1])

    with Encoder(path, canvas.WIDTH, canvas.HEIGHT, fps) as encoder:
        game.on_present = take_frame
        try:
            await game.clock.until(
                lambda: len(taken) == frames or not game.running, frames / fps + CLIP_GRACE
            )
        finally:
            game.on_present = None
    if len(taken) < frames:
        raise Refusal(f"The game stopped presenting after {len(taken)} of {frames} frames")
    return taken


def _write_timing(path: Path, taken: list[tuple[int, float]]) -> None:
    rows = (
        {
            "schema": 1,
            "frame": frame,
            "qpcBegin": round(seconds * QPC_FREQUENCY),
            "qpcEnd": round((seconds + 0.001) * QPC_FREQUENCY),
            "present": present,
            "qpcFrequency": QPC_FREQUENCY,
        }
        for frame, (present, seconds) in enumerate(taken)
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


async def clip(call: ToolRun) -> Reply:
    from runner.rig.simulated.screen import canvas, views

    seconds = call.given.number("--seconds", 3, 0.001, 30)
    fps, game = call.given.integer("--fps", 30, 1, 60), call.game()
    frames, path = ceil(seconds * fps), _destination(call, game, "clips", ".mp4")
    # The real tool makes the file only after filming, so it must not be found before then.
    unfinished = path.with_name(f"{path.name}.{game.pid}.part")
    with _capture_lease(game):
        rate = await _frame_rate(game, MEASURING_SECONDS)
        try:
            taken = await film(game, unfinished, frames, fps, views.draw)
            await asyncio.sleep(seconds)  # encoding takes as long as filming
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    timing = path.with_name(f"{path.name}.capture-time.jsonl")
    _write_timing(timing, taken)
    reply = {
        "ok": True,
        "processId": game.pid,
        "path": str(path),
        "frames": frames,
        "width": canvas.WIDTH,
        "height": canvas.HEIGHT,
        "clipFps": fps,
        "gameFpsBefore": rate,
        "gameFpsDuringCapture": TICK_RATE,
        "captureSeconds": six_digits(frames / fps),
        "captureInterval": round(TICK_RATE / fps),
        "timingMethod": "native-Present-QPC-bounds-v1",
        "clockDomain": "SIMULATED",
        "captureTiming": str(timing),
    }
    path.with_name(f"{path.name}.receipt.json").write_text(json.dumps(reply), encoding="utf-8")
    return reply


async def frame_rate(call: ToolRun) -> Reply:
    game = call.game()
    rate = await _frame_rate(game, call.given.integer("--window-ms", 2000, 1) / 1000)
    return {"processId": game.pid, "fps": rate, **RENDERER}


async def overlay(shown: bool, call: ToolRun) -> Reply:
    game = call.game()
    game.overlay = shown
    return {"processId": game.pid, "overlay": shown}


COMMANDS = {
    "capture": ToolCommand(capture, "--pid --out"),
    "clip": ToolCommand(clip, "--pid --seconds --fps --out", "--keep-frames"),
    "fps": ToolCommand(frame_rate, "--pid --window-ms"),
    "overlay on": ToolCommand(partial(overlay, True)),
    "overlay off": ToolCommand(partial(overlay, False)),
}
