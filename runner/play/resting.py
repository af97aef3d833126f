"""Look after the games while nobody is playing on them."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress

from judge.evidence.journal_format import AidSwitched, Sampled
from runner.bots.repeated_task import RepeatedTask
from runner.control.game import Game
from runner.control.waiting import together
from runner.play.stage import Stage
from runner.rig.interface import RigError
from runner.steps.aids import PROTECT_SECONDS, hittable_player
from scenarios.format.steps.games import Protect
from scenarios.game import memory
from scenarios.game.memory import ActorAt
from scenarios.game.objects import Team

POLL_SECONDS = 0.01


async def idle_until(condition: Callable[[], bool]) -> None:
    """Half of the wait is in real time, which keeps a simulated game near its real speed."""
    while not condition():
        await asyncio.to_thread(time.sleep, POLL_SECONDS)
        await asyncio.sleep(POLL_SECONDS)


class Rest:
    """Seats are protected, and neither the deadline nor a hang counts: a game may be paused."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._watched = [game for game in stage.games if game.watched_for_hang]
        self._exposed = [
            game
            for game in stage.games
            if game.in_play and (Protect.called, game.seat) not in stage.running
        ]
        self._teams: dict[Game, tuple[int, int]] = {}  # each player's address and earlier team

    async def begin(self) -> None:
        self._stage.deadline = math.inf
        for game in self._watched:
            game.watched_for_hang = False
        self._note_protection(on=True)
        await self._protect_all()
        self._task = RepeatedTask(self._stage, self._protect_all, PROTECT_SECONDS)

    async def end(self) -> None:
        """Put everything back as it was."""
        stage = self._stage
        await self._task.stop()
        self._note_protection(on=False)
        with suppress(RigError):  # the judge sees a seat that is left on team 0
            await together(*(self._put_back(game, *was) for game, was in self._teams.items()))
        stage.deadline = stage.now() + stage.scenario.deadline_sec
        for game in self._watched:
            game.watch_for_hang(True, stage.now())

    def _note_protection(self, *, on: bool) -> None:
        for game in self._exposed:
            self._stage.journal.write(AidSwitched(Protect.called, game.seat, on, resting=True))

    async def _protect_all(self) -> None:
        await together(*map(self._protect, self._exposed))

    async def _protect(self, game: Game) -> None:
        with suppress(RigError):  # a load has begun, and the next round tries again
            if player := await hittable_player(game):
                (team,) = await game.memory.read_at(player, ActorAt.TEAM)
                self._teams[game] = player, team
                await game.poke(player, ActorAt.TEAM, Team.UNHITTABLE.value)

    async def _put_back(self, game: Game, player: int, team: int) -> None:
        """A player that a load has made anew has its own team already."""
        if await game.memory.read(memory.FOLLOWED_ACTOR) != [player]:
            return
        if await game.memory.read_at(player, ActorAt.TEAM) == [Team.UNHITTABLE]:
            await game.poke(player, ActorAt.TEAM, team)
            if game.memory.is_direct:  # the sampler would note it only after the step has begun
                self._stage.journal.write(Sampled(game.seat, {"team": team}))
