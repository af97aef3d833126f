"""Keep one seat clear of enemies, and have it revive another whenever that goes down."""

from typing import Any

from runner.bots.game_view import PULSE_MS, look, nearest
from runner.bots.repeated_task import RepeatedTask
from runner.bots.reviver import IDLE_SECONDS, Reviver
from runner.control.game import Game
from runner.control.waiting import pause
from runner.play.stage import Stage
from scenarios.format.steps.downing import Aside
from scenarios.game.objects import ground_position, is_live_enemy

KEEP_CLEAR = 300


class ReviveGuardBot:
    def __init__(
        self, stage: Stage, game: Game, downed: Game, hold_ms: float, aside: Aside | None
    ) -> None:
        self.task = RepeatedTask(stage, self._act, 0.01)
        self._game = game
        self._reviver = Reviver(stage, game, downed, hold_ms, aside, self.task.stopping)
        self.episodes = self._reviver.episodes

    async def stop(self) -> list[dict[str, Any]]:
        await self.task.stop()
        return self.episodes

    async def _act(self) -> None:
        if self._reviver.is_needed():
            return await self._reviver.rescue()
        view = await look(self._game)
        if view.me and view.state.is_free and not self._game.is_down():
            here = ground_position(view.me)
            threat = nearest(here, filter(is_live_enemy, view.actors))
            if threat and threat[0] < KEEP_CLEAR:
                await self._game.hold(PULSE_MS, view.stick(threat[1], here))
                return None
        return await pause(self.task.stopping, IDLE_SECONDS)
