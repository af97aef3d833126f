"""Sample each seat's HP, team, freeze mask and frame rate, if memory can be read directly."""

import asyncio
from contextlib import suppress
from typing import Any

from judge.evidence.journal_format import Sampled
from runner.control.game import Game
from runner.play.stage import Stage
from runner.rig.interface import RigError
from scenarios.game import memory
from scenarios.game.memory import ActorAt, StatusAt
from scenarios.game.save import FORMS, SAVE

PERIOD_SECONDS = 0.1
FPS_SECONDS = 2
FPS_STEP = 5  # a smaller change is jitter
UNREAD = dict.fromkeys(("own", "hp", "team", "mask", "forms"))


async def keep_sampling(stage: Stage) -> None:
    seats: dict[int, _SeatSampler] = {}
    while True:
        await asyncio.sleep(PERIOD_SECONDS)
        for game in stage.games:
            with suppress(RigError):  # the watchdog reports a game that has gone
                if game.in_play and game.memory.is_direct:
                    if game.seat not in seats:
                        seats[game.seat] = _SeatSampler(game)
                    if changes := await seats[game.seat].changes(stage.now()):
                        stage.journal.write(Sampled(game.seat, changes))


class _SeatSampler:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._last: dict[str, Any] = {}
        self._counted: tuple[float, int] | None = None

    async def changes(self, now: float) -> dict[str, Any]:
        try:
            values = await self._vitals()
        except RigError:  # a pointer can go stale between two reads
            values = UNREAD
        values = values | self._frame_rate(now)
        changes = {what: v for what, v in values.items() if self._last.get(what, ...) != v}
        self._last |= changes
        return changes

    async def _vitals(self) -> dict[str, Any]:
        read = self._game.memory
        in_field, own, mask = await read.read(
            memory.IN_FIELD, memory.OWN_PLAYER, memory.FREEZE_MASK
        )
        (forms,) = await read.read_ranges((SAVE + FORMS.offset, FORMS.length))
        values = UNREAD | {"mask": mask, "forms": forms.hex()}
        if in_field and own:
            team, status = await read.read_at(own, ActorAt.TEAM, ActorAt.STATUS)
            (hp,) = await read.read_at(status, StatusAt.HP)
            values |= {"own": own, "team": team, "hp": hp}
        return values

    def _frame_rate(self, now: float) -> dict[str, int]:
        if self._counted and now - self._counted[0] < FPS_SECONDS:
            return {}
        try:
            frame = self._game.frame()
        except RigError:
            frame = None
        earlier, self._counted = self._counted, (now, frame or 0)
        if earlier is None or frame is None:
            return {}
        fps = round((frame - earlier[1]) / (now - earlier[0]))
        return {"fps": fps} if abs(fps - self._last.get("fps", -FPS_STEP)) >= FPS_STEP else {}
