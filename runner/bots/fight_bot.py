"""The bot of the `fight` step: it chases the nearest enemy and attacks it."""

import asyncio
from typing import Any

from runner.bots.game_view import PULSE_MS, look, nearest
from runner.control.game import Game
from runner.control.waiting import pause
from runner.rig.interface import RigError
from scenarios.format.steps.combat import Fight
from scenarios.game.objects import ground_position, is_living

ATTACK_MS = 80
RECOVERY_SECONDS = 0.25


class FightBot:
    def __init__(self, game: Game, step: Fight) -> None:
        self.game, self._step = game, step
        self.tally: dict[str, Any] = {"presses": 0, "pulses": 0}
        self.tally |= dict.fromkeys(("closest", "enemiesStart", "enemiesEnd"))

    async def fight(self, over: asyncio.Event) -> None:
        try:
            while not over.is_set() and await self._move(over):
                pass
        except RigError as error:
            self.tally["error"] = str(error)
            raise RigError(f"the {self.game.name}'s fighter stopped: {error}") from None

    async def _move(self, over: asyncio.Event) -> bool:
        """Make one move. Return False when there is nothing left to fight."""
        step, tally, view = self._step, self.tally, await look(self.game)
        enemies = [a for a in view.actors if a["objectType"] in step.types and is_living(a)]
        if view.me:
            tally["enemiesEnd"] = len(enemies)
            if tally["enemiesStart"] is None:
                tally["enemiesStart"] = len(enemies)
        here = ground_position(view.me) if view.me else None
        target = nearest(here, enemies) if here else None
        # In a menu, Cross would choose Continue or whatever else is lit.
        if not (here and target) or not view.state.is_free or view.state.game_over_task:
            await pause(over, RECOVERY_SECONDS)
            return step.until is not None or not view.state.is_free
        distance, spot = target
        if tally["closest"] is None or distance < tally["closest"]:
            tally["closest"] = round(distance, 1)
        if distance > step.reach:
            tally["pulses"] += 1
            await self.game.hold(PULSE_MS, view.stick(here, spot))
        else:
            tally["presses"] += 1
            await self.game.press(step.button, ATTACK_MS)
            await pause(over, RECOVERY_SECONDS)
        return True
