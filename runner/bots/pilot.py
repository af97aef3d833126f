"""Look at the game, press its keys and keep the pilot's log, for every route step."""

import asyncio
import json
import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from judge.evidence.journal_format import Sampled
from judge.evidence.records import THORN_FLOOR
from judge.finding import failed
from runner.bots.game_view import PULSE_MS, Point, View, look, position_of
from runner.bots.reviver import Reviver
from runner.bots.stall_watch import StallWatch, Stuck
from runner.control.game import Game
from runner.play.stage import Stage
from scenarios.format.route_keys import ACTIONS, BUTTON_KEYS, STICK_KEYS
from scenarios.format.steps.piloting import Pilot
from scenarios.game.memory import Menu
from scenarios.game.places import TWILIGHT_THORN_FLOOR, TWILIGHT_THORN_ROOM

SHORT_PULSE_MS = 60
SHORT_PULSE_WITHIN = 200
FULL_AXIS_ABOVE = 0.38
TAP_MS = 150  # with no runtime attached, the game looks at the pad only every 100 ms
TAP_GAP_MS = 400
IDLE_SECONDS = 0.1
SAMPLE_SECONDS = 1
BLOCKED_SECONDS, BLOCKED_WITHIN = 1.5, 15
CALM_SECONDS = 2
# A menu takes no keys while it is still opening.
MENU_ANSWER_SECONDS, MENU_KEY_GAP_MS = 3, 1000
MENU_STUCK_SECONDS = 15


def _full_tilt(lx: float, ly: float) -> dict[str, float]:
    length = math.hypot(lx, ly) or 1
    return {"lx": lx / length, "ly": ly / length}


def _eight_way(stick: Mapping[str, float]) -> dict[str, float]:
    return _full_tilt(*(math.copysign(abs(v) > FULL_AXIS_ABOVE, v) for v in stick.values()))


class RoutePilot:
    def __init__(self, step: Pilot, stage: Stage) -> None:
        self.step, self.stage, self.game = step, stage, stage.game(step.instance)
        self.route = stage.file.routes[step.route]
        self.folder = stage.folder.claim(step.name)
        self.folder.mkdir()
        self.number = step.from_step  # of the route step in hand
        self.position: Point | None = None
        self.room: tuple[int, ...] = ()
        self.doors: list[dict[str, Any]] = []
        self.game_overs: list[int] = []  # the route step of each
        self.reviver: Reviver | None = None
        if step.revive_peer is not None:
            peer: Game = stage.game(step.revive_peer)
            self.reviver = Reviver(stage, self.game, peer, step.revive_hold_ms)
        self._log = stage.folder.claim(step.name, ".log")
        self._stall = StallWatch(self.game, stage.now)
        self._anchor: tuple[float, Point] | None = None
        self._next_sample = 0.0
        self._has_fallen = False

    def note(self, event: str, **fields: Any) -> None:
        row = {"t": self.stage.now(), "event": event, "room": self.room, "position": self.position}
        with (self.folder / "pilot.jsonl").open("a", encoding="utf-8") as file:
            print(json.dumps(row | fields), file=file)
        with self._log.open("a", encoding="utf-8") as file:
            print(*(f"{key}={value}" for key, value in (row | fields).items()), file=file)

    async def within(self, seconds: float, what: str, work: Awaitable[Any]) -> Any:
        try:
            async with asyncio.timeout(seconds):
                return await work
        except TimeoutError:
            where = " at ({:.0f}, {:.0f})".format(*self.position) if self.position else ""
            raise Stuck(f"{what} took over {seconds:g} s{where}") from None

    def film(self, name: str, seconds: float) -> None:
        if self.stage.camera.is_on:
            path = self.stage.folder.claim(name, ".mp4", self.folder)
            self.stage.camera.film(self.game, path, seconds, background=True)

    async def capture(self, name: str) -> None:
        path = self.stage.folder.claim(name, ".png", self.folder)
        await self.stage.camera.capture(self.game, path)

    async def look(self, *, with_actors: bool = False) -> View:
        view = await look(self.game, with_actors=with_actors)
        spot = await position_of(self.game, view.followed) if view.state.is_loaded else None
        self.room, self.position = view.state[:2], spot[::2] if spot else None
        if spot and self.room == TWILIGHT_THORN_ROOM and spot[1] > TWILIGHT_THORN_FLOOR:
            self._report_fall(spot)
        if self.stage.now() >= self._next_sample:
            self._next_sample = self.stage.now() + SAMPLE_SECONDS
            self.note("sample", y=spot[1] if spot else None, free=view.state.is_free)
        await self._stall.mind(view.state, self.position)
        return view

    def _report_fall(self, spot: Sequence[float]) -> None:
        if not self._has_fallen:
            self._has_fallen = True
            self.stage.journal.write(Sampled(self.game.seat, {THORN_FLOOR: spot}))
            fell = f"the {self.game.name} fell through the floor of Twilight Thorn's room"
            self.stage.trouble(failed(f"{fell}, to y = {spot[1]:.0f}"))

    async def hold(self, keys: Sequence[str], ms: float) -> None:
        if not keys:
            await asyncio.sleep(ms / 1000)
            return
        raw = [self.route.keys.get(key) or ACTIONS.get(key, key) for key in keys]
        tilts = [STICK_KEYS[key] for key in set(raw) if key in STICK_KEYS]
        stick = _full_tilt(sum(lx for lx, _ in tilts), sum(ly for _, ly in tilts))
        buttons = dict.fromkeys(BUTTON_KEYS[key] for key in raw if key in BUTTON_KEYS)
        await self.game.hold(ms, stick if tilts else {}, *buttons)

    async def tap(self, *keys: str, ms: float = TAP_MS, gap_ms: float = TAP_GAP_MS) -> None:
        """Tap the keys one after another, with a pause after each."""
        for key in keys:
            await self.hold([key], ms)
            await asyncio.sleep(gap_ms / 1000)

    async def idle(self, view: View, advance: bool) -> None:
        self._anchor = None
        if advance and view.state.in_event and not view.state.game_over_task:
            await self.tap("confirm")
        else:
            await asyncio.sleep(IDLE_SECONDS)

    async def wait_for(self, has_come: Callable[[View], bool], advance: bool) -> None:
        while not has_come(view := await self.look()):
            await self.idle(view, advance)

    async def steer(
        self, goal: Callable[[Point], Point], has_arrived: Callable[[View], bool], advance: bool
    ) -> None:
        while not has_arrived(view := await self.look()):
            if view.state.is_free and (here := self.position):
                await self._confirm_if_blocked(here)
                await self.stride(view, here, goal(here))
            else:
                await self.idle(view, advance)

    async def stride(self, view: View, start: Point, goal: Point) -> None:
        ms = SHORT_PULSE_MS if math.dist(start, goal) < SHORT_PULSE_WITHIN else PULSE_MS
        await self.game.hold(ms, _eight_way(view.stick(start, goal)))

    async def _confirm_if_blocked(self, here: Point) -> None:
        """Press confirm if the player cannot move: a message box does not show as an event."""
        now = self.stage.now()
        if self._anchor is None or math.dist(here, self._anchor[1]) >= BLOCKED_WITHIN:
            self._anchor = now, here
        elif now - self._anchor[0] > BLOCKED_SECONDS:
            self._anchor = None
            await self.tap("confirm", gap_ms=0)

    async def settle(
        self, calm_seconds: float = CALM_SECONDS, menus: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        """Wait for that much free play, confirming through events and answering `menus` once."""
        unanswered = {int(menu): keys for menu, keys in (menus or {}).items()}
        now, menu = self.stage.now, int(Menu.NONE)
        busy_at = opened_at = now()
        while True:
            state = (view := await self.look()).state
            if not state.is_free:
                busy_at = now()
            elif now() - busy_at >= calm_seconds:
                return
            waiting = state.menu if state.is_loaded and not state.in_event else Menu.NONE
            if waiting != menu:
                menu, opened_at = waiting, now()
            if menu in unanswered and now() - opened_at >= MENU_ANSWER_SECONDS:
                await self.tap(*unanswered.pop(menu), gap_ms=MENU_KEY_GAP_MS)
                opened_at = now()
            elif menu != Menu.NONE and now() - opened_at > MENU_STUCK_SECONDS:
                raise Stuck(f"menu {menu} stayed open for {MENU_STUCK_SECONDS} s")
            else:
                await self.idle(view, advance=True)
