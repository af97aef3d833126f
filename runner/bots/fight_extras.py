"""The moves that a route's `fight` makes only if it asks for them, each a few times at most."""

import asyncio
import math
from collections import defaultdict

from runner.bots.game_view import Point, View, nearest
from runner.bots.pilot import BLOCKED_WITHIN, IDLE_SECONDS, RoutePilot
from scenarios.format.route import Battle
from scenarios.game.memory import BATTLE, Menu
from scenarios.game.objects import is_live_thorn, is_living
from scenarios.game.places import Location

MOST_HELP_TAPS, HELP_GAP_SECONDS = 4, 1
MOST_EVENT_REACTIONS = 32
MOST_PROBES, PROBE_GAP_SECONDS = 3, 3
PROBE_BEYOND_REACH, PROBE_BLOCKED_SECONDS = 80, 1
PROBE_KEYS, PROBE_KEY_GAP_MS = ("jump", "attack", "attack"), 200


class FightExtras:
    def __init__(self, leg: Battle, pilot: RoutePilot, first_location: Location) -> None:
        self._leg, self._pilot, self._now = leg, pilot, pilot.stage.now
        self._first_location = first_location
        self._made: defaultdict[str, list[float]] = defaultdict(list)  # when, by move
        self._standing: tuple[float, Point] | None = None  # near Thorn: since when, and where

    async def move(self, view: View) -> bool:
        """Make the move that is called for. Return False to leave this look to the usual ones."""
        if await self._shows_combo_help(view):
            if self._take_turn("combo-help", MOST_HELP_TAPS, HELP_GAP_SECONDS):
                await self._pilot.tap("confirm", gap_ms=0)
        elif await self._offers_event_reaction(view):
            if self._take_turn("event-react", MOST_EVENT_REACTIONS, self._leg.react_gap_sec):
                await self._pilot.tap("react", gap_ms=0)
        elif self._is_kept_from_thorn(view) and self._take_turn(
            "thorn-probe", MOST_PROBES, PROBE_GAP_SECONDS
        ):
            await self._pilot.tap(*PROBE_KEYS, gap_ms=PROBE_KEY_GAP_MS)
        else:
            return False
        await asyncio.sleep(IDLE_SECONDS)
        return True

    def _take_turn(self, move: str, most: int, gap_seconds: float) -> bool:
        made = self._made[move]
        if len(made) >= most or (made and self._now() - made[-1] < gap_seconds):
            return False
        made.append(self._now())
        self._pilot.note(move)
        return True

    async def _shows_combo_help(self, view: View) -> bool:
        state = view.state
        is_open = state.menu == Menu.COMBO_HELP and state.is_loaded and not state.in_event
        if not (self._leg.dismiss_combo_tutorial and is_open):
            return False
        [in_battle] = await self._pilot.game.memory.read(BATTLE)
        return bool(in_battle)

    async def _offers_event_reaction(self, view: View) -> bool:
        state, game = view.state, self._pilot.game
        return (
            view.reaction in self._leg.event_reactions
            and state.is_loaded
            and state.in_event
            and state.menu == Menu.NONE
            and bool(view.me and is_living(view.me) and not game.is_down())
            and await game.location() == self._first_location
        )

    def _is_kept_from_thorn(self, view: View) -> bool:
        leg, here = self._leg, self._pilot.position
        if not (leg.blocked_thorn_probe and here and view.state.is_free):
            self._standing = None
            return False
        thorn = nearest(here, filter(is_live_thorn, view.actors))
        if not (thorn and 0 < thorn[0] - leg.reach <= PROBE_BEYOND_REACH):
            self._standing = None
            return False
        if not self._standing or math.dist(here, self._standing[1]) >= BLOCKED_WITHIN:
            self._standing = self._now(), here
        is_blocked = self._now() - self._standing[0] >= PROBE_BLOCKED_SECONDS
        return is_blocked and not self._pilot.game.is_down()
