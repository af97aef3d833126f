"""A route's `fight` step: attack, guard, retreat, heal, revive, and take Continue."""

import asyncio
import math
from collections import deque

from runner.bots.fight_extras import FightExtras
from runner.bots.game_view import Point, View, nearest
from runner.bots.pilot import IDLE_SECONDS, RoutePilot
from runner.bots.stall_watch import Stuck
from scenarios.format.route import Battle
from scenarios.game.memory import SAVE_REACTION, Menu
from scenarios.game.objects import Actor, route_enemies

COMBO = ("attack",) * 3
COMBO_MS, COMBO_GAP_MS = 90, 200
RECENT_SECONDS = 2
GUARD_AFTER_LOSING, GUARD_MS = 0.05, 300
RETREAT_SECONDS = 1
HEAL_GAP_SECONDS = 3
CONTINUE_GAP_MS = 1000


class RouteFightBot:
    def __init__(self, leg: Battle, pilot: RoutePilot) -> None:
        self._leg, self._pilot, self._now = leg, pilot, pilot.stage.now
        self._hp: deque[tuple[float, int]] = deque()  # at each recent look
        self._lately_lost = 0.0  # as a share of full HP
        self._heals = self._locked_among = 0
        self._reacted_at = self._healed_at = self._retreat_until = -math.inf

    async def fight(self) -> int | None:
        """Fight until it is over. If Continue leads elsewhere, return the step to resume at."""
        pilot, leg = self._pilot, self._leg
        room = (await pilot.look()).state[:2]
        extras = FightExtras(leg, pilot, await pilot.game.location())
        busy_at = stood_at = self._now()
        while True:
            view = await pilot.look(with_actors=True)
            if view.state.game_over_task:
                await self._take_continue()
                if pilot.room != room:
                    return self._resumption()
                busy_at = stood_at = self._now()
                continue
            if pilot.room != room:
                return None
            if not pilot.game.is_down():
                stood_at = self._now()
            elif self._now() - stood_at > leg.downed_sec:
                raise Stuck(f"nobody revived it within {leg.downed_sec:g} s")
            if await extras.move(view) or await self._act(view):
                busy_at = self._now()
            elif self._now() - busy_at >= leg.clear_sec:
                return None

    async def _act(self, view: View) -> bool:
        """Make one move. Return False if the player is free and there is nothing to do."""
        pilot, here = self._pilot, self._pilot.position
        enemies = route_enemies(view.actors)
        if not (view.state.is_free and here and view.me) or pilot.game.is_down():
            await pilot.idle(view, advance=True)
        elif pilot.reviver and pilot.reviver.is_needed():
            await pilot.reviver.rescue()
            pilot.note("revive", **pilot.reviver.episodes[-1])
        elif target := nearest(here, enemies):
            if not await self._heal_or_retreat(view, view.me, here, target[1]):
                await self._attack(view, here, target[1], len(enemies))
        else:
            await asyncio.sleep(IDLE_SECONDS)
            return False
        return True

    async def _attack(self, view: View, here: Point, enemy: Point, enemies: int) -> None:
        pilot, leg = self._pilot, self._leg
        may_react = self._now() - self._reacted_at >= leg.react_gap_sec
        if may_react and view.reaction not in (0, SAVE_REACTION):
            pilot.note("react", code=view.reaction)
            await pilot.tap("react", gap_ms=0)
            self._reacted_at = self._now()
        # The key is a toggle, and a death ends the lock.
        if not self._locked_among or enemies < self._locked_among:
            await pilot.tap("lockon", gap_ms=0)
        self._locked_among = enemies
        if math.dist(here, enemy) > leg.reach:
            await pilot.stride(view, here, enemy)
        else:
            await pilot.tap(*COMBO, ms=COMBO_MS, gap_ms=COMBO_GAP_MS)
            if leg.guard_keys and self._lately_lost >= GUARD_AFTER_LOSING:
                pilot.note("guard")
                await pilot.hold(leg.guard_keys, GUARD_MS)

    async def _heal_or_retreat(self, view: View, me: Actor, here: Point, enemy: Point) -> bool:
        """Heal or back off if that is due, and return whether it was."""
        pilot, leg, heal, now = self._pilot, self._leg, self._leg.heal, self._now()
        # Only a fresh hit counts, or a seat on low HP would never attack again.
        was_hit = self._track_hp(me)
        is_hurt = self._lately_lost >= leg.pinned_drop or me["hp"] < leg.low_hp * me["maxHp"]
        if leg.escape and was_hit and is_hurt:
            pilot.note("retreat", hp=me["hp"])
            self._retreat_until = now + RETREAT_SECONDS
        if now < self._retreat_until:
            await pilot.stride(view, enemy, here)
            return True
        is_due = heal and self._heals < heal.max and now - self._healed_at >= HEAL_GAP_SECONDS
        if heal and is_due and me["hp"] < heal.below * me["maxHp"]:
            pilot.note("heal", hp=me["hp"])
            await pilot.tap(*heal.keys)
            self._heals, self._healed_at = self._heals + 1, self._now()
            return True
        return False

    def _track_hp(self, me: Actor) -> bool:
        """Work out what was lost lately, and return whether any of it went since the last look."""
        hp, recent = me["hp"], self._hp
        was_hit = bool(recent) and hp < recent[-1][1]
        recent.append((self._now(), hp))
        while recent[0][0] < self._now() - RECENT_SECONDS:
            recent.popleft()
        self._lately_lost = (max(earlier for _, earlier in recent) - hp) / max(me["maxHp"], 1)
        return was_hit

    async def _take_continue(self) -> None:
        pilot = self._pilot
        pilot.game_overs.append(pilot.number)
        pilot.note("game-over")
        in_this_fight = pilot.game_overs.count(pilot.number)
        if in_this_fight > self._leg.retries or len(pilot.game_overs) > pilot.route.retries:
            raise Stuck(f"game over number {len(pilot.game_overs)} leaves no retry")
        pilot.stage.journal.warn(f"the {pilot.game.name}'s pilot took Continue after a game over")
        while (state := (await pilot.look()).state).game_over_task:
            if state.menu == Menu.GAME_OVER:
                await pilot.tap("confirm", gap_ms=CONTINUE_GAP_MS)
            else:
                await asyncio.sleep(IDLE_SECONDS)
        await pilot.settle()
        self._locked_among = 0

    def _resumption(self) -> int:
        if self._leg.retry_from is None:
            room = list(self._pilot.room)
            raise Stuck(f"Continue led to room {room}, and the step has no retryFrom")
        return self._leg.retry_from
