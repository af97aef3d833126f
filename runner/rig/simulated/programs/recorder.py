"""A screen recorder on the simulated PC."""

import asyncio
from collections.abc import Callable
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING

from clips.errors import ClipError
from clips.screen import Recorded
from runner.rig.simulated.arguments import Refusal
from runner.rig.simulated.mod.mod import ModdedGame
from runner.rig.simulated.programs.pictures import film
from runner.rig.simulated.world import World

if TYPE_CHECKING:
    from clips.likeness import Pixels

FINISHING_SECONDS = 0.5  # the most that the recording benchmark allows a real recorder


class SimulatedWindow:
    def __init__(self, world: World, pid: int) -> None:
        self._world, self._pid = world, pid

    def _game(self) -> ModdedGame:
        if self._world.machine.quirks.window == "none" or self._pid not in self._world.games:
            raise ClipError(f"process {self._pid} has no window")
        return self._world.games[self._pid]

    async def picture(self) -> Pixels:
        game = self._game()
        from runner.rig.simulated.screen import views

        return views.window(game).pixels()

    async def film(
        self, path: Path, seconds: float, fps: int, on_first_frame: Callable[[], None]
    ) -> Recorded:
        from runner.rig.simulated.screen import canvas, views

        game = self._game()
        on_first_frame()
        try:
            taken = await film(game, path, ceil(seconds * fps), fps, views.window)
        except Refusal as refusal:
            raise ClipError(str(refusal)) from None
        await asyncio.sleep(FINISHING_SECONDS)
        return Recorded(len(taken), 0, (canvas.WIDTH, canvas.HEIGHT), taken[0][1], seconds)
