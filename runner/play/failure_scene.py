"""At a failure, keep what each seat looked like: its screen, its actors and its SAVE."""

import asyncio
from collections.abc import Sequence
from typing import Any

from judge.evidence.journal_format import SceneKept
from runner.control.camera import LATE_SECONDS
from runner.control.game import Game
from runner.control.scenes import read_scene
from runner.control.waiting import together
from runner.play.stage import Stage, finding_for
from runner.recording.folder import write_json
from scenarios.game.save import RANGES

LOOK_SECONDS = 15
SCREEN_SECONDS = 75  # it may have to queue behind a clip


async def keep_failure_scene(
    stage: Stage, games: Sequence[Game], step: int | None, *, play_goes_on: bool = False
) -> None:
    if games:
        seats = await together(*(_seat_scene(stage, game, play_goes_on) for game in games))
        path = stage.folder.claim("failure_scene", ".json")
        write_json(path, {"step": step, "seats": seats})
        screens = [seat["screen"] for seat in seats if "screen" in seat]
        stage.journal.write_for_step(step, SceneKept(path.name, screens))


async def _seat_scene(stage: Stage, game: Game, play_goes_on: bool) -> dict[str, Any]:
    """One seat's screen, actors and SAVE. What cannot be read is listed under `errors`."""
    seat: dict[str, Any] = {"seat": game.seat, "errors": []}
    failed_at = stage.now()
    try:
        async with asyncio.timeout(LOOK_SECONDS):
            seat |= (await read_scene(game, list(RANGES.values()))).to_json()
    except Exception as error:
        seat["errors"].append(f"actors and SAVE: {finding_for(error).message or 'timed out'}")
    if play_goes_on and stage.camera.is_busy(game):
        # Waiting for the clip would leave the seats standing in the fight.
        seat["errors"].append("screen: the game was busy with a clip")
        return seat
    try:
        async with asyncio.timeout(SCREEN_SECONDS):
            seat |= await _screen(stage, game, failed_at)
    except Exception as error:
        seat["errors"].append(f"screen: {finding_for(error).message or 'timed out'}")
    return seat


async def _screen(stage: Stage, game: Game, failed_at: float) -> dict[str, Any]:
    """A game that is busy with a clip cannot capture, but the clip may show the failure."""
    camera, screen = stage.camera, stage.folder.claim(f"failure_{game.seat}", ".png")
    if camera.is_busy(game):
        if await camera.frame_from_a_clip(game, failed_at, screen):
            return {"screen": screen.name, "screenAt": failed_at, "screenFromClip": True}
        if stage.now() - failed_at > LATE_SECONDS:
            screen = stage.folder.claim(f"after_failure_{game.seat}", ".png")
    taken = stage.now()
    await camera.capture(game, screen)
    return {"screen": screen.name, "screenAt": taken}
