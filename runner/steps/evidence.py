"""Pictures, clips, snapshots and moments."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from judge.checks.coop import friends_have_arrived
from judge.finding import Concluded, inconclusive
from runner.control.camera import ClipJob, Receipt
from runner.control.scenes import read_save, read_scene
from runner.control.waiting import together
from runner.play.stage import Stage
from runner.steps.binding import Result, perform
from scenarios.format.steps.combat import FightClip
from scenarios.format.steps.evidence import (
    Capture,
    Clip,
    ClipWait,
    CloseWindow,
    CoopVerdict,
    Observe,
    OpenWindow,
    ProgressSnapshot,
)
from scenarios.game.save import SaveRange


@perform.register
async def _capture(step: Capture, stage: Stage) -> Result:
    game = await stage.loaded_game(step.instance)
    path = stage.folder.claim(f"{step.name}_{game.seat}", ".png")
    receipt = await stage.camera.capture(game, path)
    if not path.is_file():
        raise Concluded(inconclusive(f"kh2ctl capture said ok, but wrote no {path.name}"))
    return {"path": str(path), "receipt": receipt}


def start_clip(stage: Stage, order: Clip | FightClip) -> ClipJob:
    game = stage.game(order.instance)
    path = stage.folder.claim(f"{order.name}_{game.seat}", ".mp4")
    return stage.camera.film(game, path, order.seconds, order.fps, background=order.background)


@perform.register
async def _clip(step: Clip, stage: Stage) -> Result:
    if not stage.camera.is_on:
        # What follows may count on the time that the clip takes.
        await asyncio.sleep(0 if step.background else step.seconds)
        return None
    job = start_clip(stage, step)
    if step.background:
        return {"path": str(job.path), "background": True}
    receipt = await job.filmed()
    _require_whole([receipt])
    return receipt


@perform.register
async def _clip_wait(step: ClipWait, stage: Stage) -> Result:
    """Wait until the clips are filmed; with `require`, until their files are encoded too."""
    jobs = stage.camera.collect()
    receipts = [await (job.finished() if step.require else job.filmed()) for job in jobs]
    if step.require and stage.camera.is_on:
        _require_whole(receipts)
    return {"clips": receipts}


def _require_whole(receipts: Sequence[Receipt]) -> None:
    errors = [f"{receipt['path']}: {receipt['error']}" for receipt in receipts if not receipt["ok"]]
    if errors or not receipts:
        reason = "; ".join(errors) or "no background clip was started"
        raise Concluded(inconclusive(f"EVIDENCE FAILURE (clips): {reason}"))


@perform.register
async def _progress_snapshot(step: ProgressSnapshot, stage: Stage) -> Result:
    games = await together(*map(stage.loaded_game, step.seats))
    saves = await together(*(read_save(game, step.ranges) for game in games))
    stage.outcome.observed = {
        str(seat): {
            row.label: {"saveOffset": row.offset, "hex": data.hex()} for row, data in save.items()
        }
        for seat, save in zip(step.seats, saves, strict=True)
    }
    return {"path": stage.export(step.as_)}


async def _observe_seats(stage: Stage, rows: Sequence[SaveRange]) -> None:
    await together(*map(stage.loads.wait, stage.games))
    scenes = await together(*(read_scene(game, rows) for game in stage.games))
    stage.outcome.observed = [scene.to_json() for scene in scenes]


@perform.register
async def _observe(step: Observe | OpenWindow, stage: Stage) -> Result:
    await _observe_seats(stage, step.rows)
    return {"name": step.name}


@perform.register
async def _close_window(step: CloseWindow, stage: Stage) -> Result:
    openings = stage.scenario.steps_of(OpenWindow).values()
    await _observe_seats(stage, next(each.rows for each in openings if each.name == step.name))
    return {"name": step.name}


@perform.register
async def _coop_verdict(step: CoopVerdict, stage: Stage) -> Result:
    if step.arrival_timeout_ms is not None:
        stage.outcome.observed = {"arrivalWait": await _await_arrivals(step, stage)}
    else:
        friends = map(stage.game, step.friends_among(len(stage.games)))
        await together(*map(stage.loads.wait_for_arrival, friends))
    return {"path": stage.export(step.as_)}


async def _await_arrivals(step: CoopVerdict, stage: Stage) -> dict[str, Any]:
    friends, began = step.friends_among(len(stage.games)), stage.now()
    with suppress(TimeoutError, Concluded):
        async with asyncio.timeout((step.arrival_timeout_ms or 0) / 1000):
            while not friends_have_arrived(stage.evidence(), step.host, friends):
                await stage.logs.next_growth().wait()
            return {"arrived": True, "seconds": round(stage.now() - began, 3)}
    return {"arrived": False, "seconds": round(stage.now() - began, 3)}
