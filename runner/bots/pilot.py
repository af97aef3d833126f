"""Play a route."""

import asyncio
import json
import math
from collections.abc import Callable
from contextlib import suppress
from functools import singledispatch
from typing import Any

from runner.bots.view import PULSE_MS, Point, View, look
from runner.control.game import Game
from runner.play.stage import Stage
from runner.rig.interface import RigError
from scenarios.format.route import Door, RouteStep, Walk
from scenarios.format.steps.piloting import Pilot
from scenarios.game.memory import ActorAt

GRACE_SECONDS = 120
SHORT_PULSE_MS = 60
SHORT_PULSE_WITHIN = 200
FULL_AXIS_ABOVE = 0.38
PUSH_WITHIN = 60
TAP_MS = 90
IDLE_SECONDS = 0.1
CONFIRM_GAP_SECONDS = 0.4
BLOCKED_SECONDS, BLOCKED_WITHIN = 1.5, 15
CALM_SECONDS = 2
STUCK_CLIP_SECONDS = 10
CLIP_FPS = 30


class Stuck(Exception):
    """The route cannot be followed any further."""


def _eight_way(stick: dict[str, float]) -> dict[str, float]:
    full = {
        axis: math.copysign(abs(value) > FULL_AXIS_ABOVE, value) for axis, value in stick.items()
    }
    return {axis: value / (math.hypot(*full.values()) or 1) for axis, value in full.items()}


class RoutePilot:
    def __init__(self, step: Pilot, stage: Stage, game: Game) -> None:
        self.step, self.stage, self.game = step, stage, game
        self.route = stage.file.routes[step.route]
        self.folder = stage.folder.claim(step.name)
        self.position: Point | None = None
        self._log = stage.folder.claim(step.name, ".log")
        self._anchor: tuple[float, Point] | None = None

    def note(self, event: str, **fields: Any) -> None:
        row = {"t": self.stage.now(), "event": event, "position": self.position, **fields}
        with (self.folder / "pilot.jsonl").open("a", encoding="utf-8") as file:
            print(json.dumps(row), file=file)
        with self._log.open("a", encoding="utf-8") as file:
            print(*(f"{key}={value}" for key, value in row.items()), file=file)

    async def fly(self) -> None:
        self.folder.mkdir()
        if self.step.from_step >= len(self.route.steps):
            raise RigError(f"fromStep is {self.step.from_step}, past the end of the route")
        try:
            await self.within(self.step.seconds + GRACE_SECONDS, "the route", self._follow_route())
        except Stuck as stuck:
            self.note("stuck", why=str(stuck))
            await self.game.release_input()
            if not self.step.external_evidence:
                await self._keep_evidence()
            raise
        self.note("done")

    async def _follow_route(self) -> None:
        for number, leg in list(enumerate(self.route.steps))[self.step.from_step :]:
            self.note("step", number=number, do=leg.called)
            if leg.clip:
                self.film(leg.name or f"step{number}", leg.clip)
            try:
                await follow(leg, self)
            except Stuck as stuck:
                raise Stuck(f"route step {number} ({leg.called}): {stuck}") from None

    async def within(self, seconds: float, what: str, work: Any) -> None:
        try:
            async with asyncio.timeout(seconds):
                await work
        except TimeoutError:
            where = " at ({:.0f}, {:.0f})".format(*self.position) if self.position else ""
            raise Stuck(f"{what} took over {seconds:g} s{where}") from None

    def film(self, name: str, seconds: float) -> None:
        if self.stage.camera.is_on:
            path = self.stage.folder.claim(name, ".mp4", self.folder)
            self.stage.camera.film(self.game, path, seconds, CLIP_FPS, background=True)

    async def _keep_evidence(self) -> None:
        with suppress(RigError):
            path = self.stage.folder.claim("stuck", ".png", self.folder)
            await self.stage.camera.capture(self.game, path)
        self.film("stuck", STUCK_CLIP_SECONDS)

    async def look(self) -> View:
        view = await look(self.game, with_actors=False)
        self.position = None
        if view.state.is_loaded and view.followed:
            try:
                x, z = await self.game.memory.read_at(view.followed, *ActorAt.POSITION[::2])
                self.position = (x, z)
            except RigError:
                if (await self.game.play_state()).is_loaded:  # or else a load has freed the actor
                    raise
        return view

    async def idle(self, view: View, advance: bool) -> None:
        self._anchor = None
        if advance and view.state.in_event and not view.state.game_over_task:
            await self.game.press("cross", TAP_MS)
            await asyncio.sleep(CONFIRM_GAP_SECONDS)
        else:
            await asyncio.sleep(IDLE_SECONDS)

    async def steer(
        self, goal: Callable[[Point], Point], has_arrived: Callable[[View], bool], advance: bool
    ) -> None:
        while not has_arrived(view := await self.look()):
            if not (view.state.is_free and (here := self.position)):
                await self.idle(view, advance)
                continue
            await self._confirm_if_blocked(here)
            is_near = math.dist(here, goal(here)) < SHORT_PULSE_WITHIN
            stick = _eight_way(view.stick(here, goal(here)))
            await self.game.hold(SHORT_PULSE_MS if is_near else PULSE_MS, stick)

    async def _confirm_if_blocked(self, here: Point) -> None:
        """A message box stops the player without showing as an event."""
        now = self.stage.now()
        if self._anchor is None or math.dist(here, self._anchor[1]) >= BLOCKED_WITHIN:
            self._anchor = now, here
        elif now - self._anchor[0] > BLOCKED_SECONDS:
            self._anchor = None
            await self.game.press("cross", TAP_MS)

    async def settle(self, calm_seconds: float = CALM_SECONDS) -> None:
        since = self.stage.now()
        while self.stage.now() - since < calm_seconds:
            view = await self.look()
            await self.idle(view, advance=True)
            since = since if view.state.is_free else self.stage.now()


@singledispatch
async def follow(leg: RouteStep, pilot: RoutePilot) -> None:
    raise NotImplementedError(leg.called)


@follow.register
async def _walk(leg: Walk, pilot: RoutePilot) -> None:
    def has_arrived(view: View) -> bool:
        return pilot.position is not None and math.dist(pilot.position, leg.to) <= leg.tol

    walking = pilot.steer(lambda here: leg.to, has_arrived, leg.advance)
    await pilot.within(leg.timeout_sec, f"the walk to {list(leg.to)}", walking)


@follow.register
async def _door(leg: Door, pilot: RoutePilot) -> None:
    is_pushing = False

    def goal(here: Point) -> Point:
        nonlocal is_pushing
        is_pushing |= math.dist(here, leg.to) <= PUSH_WITHIN
        return (leg.to[0] + leg.push[0], leg.to[1] + leg.push[1]) if is_pushing else leg.to

    walking = pilot.steer(goal, lambda view: view.state[:2] == leg.room, leg.advance)
    await pilot.within(leg.timeout_sec, f"the way into room {list(leg.room)}", walking)
    pilot.note("door", room=leg.room)
    if leg.settle:
        await pilot.within(leg.settle_sec, "the wait for free play", pilot.settle())
