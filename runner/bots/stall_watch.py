"""Notice a pilot that is free to move, and gets nowhere."""

import math
from collections.abc import Callable

from runner.bots.game_view import Point
from runner.control.game import Game, PlayState
from runner.control.scenes import read_save
from scenarios.game.objects import route_enemies
from scenarios.game.save import STORY

STALL_SECONDS = 120
MOVED_BEYOND = 50
# The story flags and the enemies cost several calls, so only a pilot that stands still reads them.
SURVEY_SECONDS = 5


class Stuck(Exception):
    """The route cannot be followed any further."""


class StallWatch:
    def __init__(self, game: Game, now: Callable[[], float]) -> None:
        self._game, self._now = game, now
        self._place: tuple[tuple[int, ...], Point] | None = None
        self._survey: object = None
        self._free_at: float | None = None
        self._still = self._surveyed = 0.0  # seconds of free play since the last change

    async def mind(self, state: PlayState, position: Point | None) -> None:
        earlier, self._free_at = self._free_at, self._now() if state.is_free else None
        if self._free_at is None or position is None:
            return
        self._still += 0 if earlier is None else self._free_at - earlier
        room, place = state[:2], self._place
        if not place or place[0] != room or math.dist(place[1], position) > MOVED_BEYOND:
            self._place, self._survey, self._still, self._surveyed = (room, position), None, 0, 0
        elif self._still - self._surveyed >= SURVEY_SECONDS:
            before, self._survey = self._survey, await self._take_survey()
            self._still = self._surveyed = self._still if before in (None, self._survey) else 0
            if self._still >= STALL_SECONDS:
                raise Stuck(f"nothing changed in {STALL_SECONDS} s of free play")

    async def _take_survey(self) -> object:
        enemies = route_enemies(await self._game.actors())
        return await read_save(self._game, [STORY]), sorted(enemy["hp"] for enemy in enemies)
