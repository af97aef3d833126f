"""Walk up to a downed seat and revive it, as a player would."""

import asyncio
import math
from dataclasses import dataclass, field
from typing import Any

from runner.bots.game_view import PULSE_MS, Point, View, direction, look, position_of
from runner.control.game import Game
from runner.control.waiting import pause, together
from runner.play.stage import Stage
from runner.rig.interface import RigError
from scenarios.format.steps.downing import Aside
from scenarios.game import log_marks

REVIVE_FROM = 100
SIDESTEP = 90
EPISODE_SECONDS = 60
IDLE_SECONDS = 0.25
GLANCE_SECONDS = 0.05
BETWEEN_HOLDS_SECONDS = 1


@dataclass
class Reviver:
    stage: Stage
    game: Game
    downed: Game
    hold_ms: float
    aside: Aside | None = None
    stopping: asyncio.Event = field(default_factory=asyncio.Event)
    episodes: list[dict[str, Any]] = field(default_factory=list)
    _given_up: bool = False

    def is_needed(self) -> bool:
        """Whether the other seat is down and can be helped. A down that timed out is left alone."""
        if not self.downed.is_down():
            self._given_up = False
            return False
        return not self._given_up and not self.game.is_down()

    async def rescue(self) -> None:
        began = self.stage.now()
        episode: dict[str, Any] = {"result": "context-lost:stopped", "holds": 0, "holdLog": []}
        self.episodes.append(episode)
        try:
            episode["result"] = await self._try_until(began + EPISODE_SECONDS, episode)
        finally:
            episode["seconds"] = round(self.stage.now() - began, 2)
        self._given_up = episode["result"] == "timeout"

    async def _try_until(self, deadline: float, episode: dict[str, Any]) -> str:
        revivals = self.downed.log.count(log_marks.REVIVED)
        while self.downed.is_down():
            if self.game.is_down():
                return "context-lost:reviver-down"
            if self.stopping.is_set():
                episode["stopped"] = True
                return "context-lost:stopped"
            if self.stage.now() >= deadline:
                return "timeout"
            await self._approach_or_hold(episode)
        await asyncio.sleep(GLANCE_SECONDS)  # the line may trail the channel
        revived = self.downed.log.count(log_marks.REVIVED) > revivals
        return "revived" if revived else "context-lost:stood-up"

    async def _approach_or_hold(self, episode: dict[str, Any]) -> None:
        # The downed seat's own game says where it lies, whatever body shows it here.
        games = self.game, self.downed
        view, theirs = await together(*(look(game, with_actors=False) for game in games))
        own, fallen = await together(
            position_of(self.game, view.own), position_of(self.downed, theirs.own)
        )
        if not (own and fallen and view.state.is_free and view.state[:2] == theirs.state[:2]):
            return await pause(self.stopping, IDLE_SECONDS)
        here, spot = own[::2], fallen[::2]
        distance = math.dist(here, spot)
        episode["last"] = {"distance": round(distance), "reaction": view.reaction}
        if distance > REVIVE_FROM:
            ms = PULSE_MS if distance > 2 * REVIVE_FROM else PULSE_MS / 2
            await self.game.hold(ms, view.stick(here, spot))
        elif view.reaction:  # Triangle would take the game's own reaction instead
            await self._step_aside(view, here, spot)
        else:
            await self._hold(episode)
        return None

    async def _hold(self, episode: dict[str, Any]) -> None:
        episode["holds"] += 1
        episode["holdLog"].append({"t": self.stage.now(), **episode["last"]})
        try:
            await self.game.press("triangle", self.hold_ms)
        except RigError:
            episode["result"] = "press-stuck"
            raise
        until = self.stage.now() + BETWEEN_HOLDS_SECONDS
        while self.downed.is_down() and self.stage.now() < until:
            await asyncio.sleep(GLANCE_SECONDS)

    async def _step_aside(self, view: View, here: Point, downed: Point) -> None:
        aside = self.aside
        if aside and await self.game.location() == aside.room_scope:
            dx, dz = direction(downed, here)
            sides = [(downed[0] - s * dz, downed[1] + s * dx) for s in (SIDESTEP, -SIDESTEP)]
            goal = min(sides, key=lambda side: math.dist(side, aside.center))
            if math.dist(goal, aside.center) <= aside.radius:
                await self.game.hold(PULSE_MS / 2, view.stick(here, goal))
                return
        await pause(self.stopping, IDLE_SECONDS)
