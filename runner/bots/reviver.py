"""Keep one seat clear of enemies, and have it revive another as a player would."""

import math
from typing import Any

from runner.bots.chore import Chore, pause
from runner.bots.view import PULSE_MS, Point, View, direction, look, nearest
from runner.control.game import Game
from runner.play.stage import Stage
from scenarios.format.steps.downing import Aside
from scenarios.game import log_marks
from scenarios.game.objects import Motion, clones_among, ground_position, is_live_enemy

KEEP_CLEAR = 300
REVIVE_FROM = 100
SIDESTEP = 90
EPISODE_SECONDS = 60
IDLE_SECONDS = 0.25
BETWEEN_HOLDS_SECONDS = 1


class Reviver:
    def __init__(
        self, stage: Stage, game: Game, patient: Game, hold_ms: float, aside: Aside | None
    ) -> None:
        self.episodes: list[dict[str, Any]] = []
        self._stage, self._game, self._patient = stage, game, patient
        self._hold_ms, self._aside = hold_ms, aside
        self._given_up = False
        self.chore = Chore(stage, self._act, 0.01)

    async def stop(self) -> list[dict[str, Any]]:
        await self.chore.stop()
        return self.episodes

    async def _act(self) -> None:
        if not self._patient.is_down():
            self._given_up = False
        elif not self._given_up and not self._game.is_down():
            return await self._rescue()
        view = await look(self._game)
        if view.me and view.state.is_free and not self._game.is_down():
            here = ground_position(view.me)
            threat = nearest(here, filter(is_live_enemy, view.actors))
            if threat and threat[0] < KEEP_CLEAR:
                await self._game.hold(PULSE_MS, view.stick(threat[1], here))
                return None
        return await pause(self.chore.stopping, IDLE_SECONDS)

    async def _rescue(self) -> None:
        began, revivals = self._stage.now(), self._patient.log.count(log_marks.REVIVED)
        episode: dict[str, Any] = {"result": "timeout", "holds": 0}
        self.episodes.append(episode)
        while self._stage.now() - began < EPISODE_SECONDS:
            if not self._patient.is_down():
                await pause(self.chore.stopping, 0.05)  # the line may trail the channel
                revived = self._patient.log.count(log_marks.REVIVED) > revivals
                episode["result"] = "revived" if revived else "context-lost:stood-up"
            elif self._game.is_down():
                episode["result"] = "context-lost:reviver-down"
            elif self.chore.stopping.is_set():
                episode |= {"result": "context-lost:stopped", "stopped": True}
            else:
                await self._approach_or_hold(episode)
                continue
            break
        self._given_up = episode["result"] == "timeout"
        episode["seconds"] = round(self._stage.now() - began, 2)

    async def _approach_or_hold(self, episode: dict[str, Any]) -> None:
        view = await look(self._game)
        clones = clones_among(view.actors, view.own)
        fallen = [clone for clone in clones if clone["motionId"] == Motion.DOWN] or clones
        here = ground_position(view.me) if view.me else None
        target = nearest(here, fallen) if here else None
        if not (here and target and view.state.is_free):
            return await pause(self.chore.stopping, IDLE_SECONDS)
        distance, spot = target
        episode["last"] = {"distance": round(distance), "reaction": view.reaction}
        if distance > REVIVE_FROM:
            ms = PULSE_MS if distance > 2 * REVIVE_FROM else PULSE_MS / 2
            await self._game.hold(ms, view.stick(here, spot))
        elif view.reaction:  # Triangle would take the game's own reaction instead
            await self._step_aside(view, here, spot)
        else:
            episode["holds"] += 1
            await self._game.press("triangle", self._hold_ms)
            until = self._stage.now() + BETWEEN_HOLDS_SECONDS
            while self._patient.is_down() and self._stage.now() < until:
                await pause(self._stage.ended, 0.05)
        return None

    async def _step_aside(self, view: View, here: Point, patient: Point) -> None:
        aside = self._aside
        if aside and await self._game.location() == aside.room_scope:
            dx, dz = direction(patient, here)
            sides = [(patient[0] - s * dz, patient[1] + s * dx) for s in (SIDESTEP, -SIDESTEP)]
            goal = min(sides, key=lambda side: math.dist(side, aside.center))
            if math.dist(goal, aside.center) <= aside.radius:
                await self._game.hold(PULSE_MS / 2, view.stick(here, goal))
                return
        await pause(self.chore.stopping, IDLE_SECONDS)
