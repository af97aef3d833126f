"""Wait until a seat's queued or running load is over.

Scenarios were written for a runner slow enough that a load had ended before its next read.
"""

import asyncio
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from judge.evidence.log import Log
from runner.control.game import Game, PlayState
from runner.control.network import Network
from runner.control.waiting import pause
from runner.recording.journal import Journal
from runner.recording.logs import Logs
from runner.rig.interface import RigError
from scenarios.game import log_marks
from scenarios.game.places import Location

LOAD_SECONDS = 20
ANNOUNCEMENT_SECONDS = 5
DIRECT_POLL_SECONDS = 0.01
PEEK_POLL_SECONDS = 0.1
FRAME_POLL_SECONDS = 0.001
FIRST_FRAMES_SECONDS = 0.25  # if the frame counter is still, or cannot be read


class _Pending(NamedTuple):
    why: str
    line: int  # tells this load from the next one
    seconds: float = LOAD_SECONDS


def _last(log: Log, mark: str, pattern: str) -> str | None:
    line = next(log.after(log.last_number(mark) - 1).find(mark), None)
    match = re.search(pattern, line.text) if line else None
    return match[1] if match else None


def _frame(game: Game) -> int:
    with suppress(RigError):
        return game.frame() or 0
    return 0


class Loads:
    def __init__(
        self, games: Sequence[Game], network: Network, logs: Logs, journal: Journal
    ) -> None:
        self._games, self._network, self._logs, self._journal = games, network, logs, journal
        self._given_up: dict[int, _Pending] = {}
        self._settled_after: dict[int, int] = {}

    async def wait(self, game: Game) -> bool:
        """Wait until the game's load is over. Gives whether there was one."""
        if not game.in_play:
            return False
        began = since = self._journal.now()
        earlier = None
        while pending := self._pending(game, await game.play_state()):
            now = self._journal.now()
            since, earlier = since if pending == earlier else now, pending
            if pending == self._given_up.get(game.seat):
                break
            if now - since > pending.seconds or now - began > 3 * LOAD_SECONDS:
                self._given_up[game.seat] = pending
                self._journal.warn(f"stopped waiting for the {game.name}, though {pending.why}")
                break
            if game.memory.is_direct:
                await pause(self._logs.next_growth(), DIRECT_POLL_SECONDS)
            else:  # each look starts a process
                await asyncio.sleep(PEEK_POLL_SECONDS)
        loaded = game.log.last_number(log_marks.LOAD_COMPLETE)
        if self._settled_after.get(game.seat, 0) != loaded:
            await self._first_frames(game)
            self._settled_after[game.seat] = loaded
        return earlier is not None and earlier != self._given_up.get(game.seat)

    async def _first_frames(self, game: Game) -> None:
        """Wait for two frames after a load: until then `kh2ctl hit` knows no actor."""
        deadline, start = self._journal.now() + FIRST_FRAMES_SECONDS, _frame(game)
        while _frame(game) < start + 2 and self._journal.now() < deadline:
            await asyncio.sleep(FRAME_POLL_SECONDS)

    async def wait_for_arrival(self, game: Game) -> None:
        """A friend that is following the host has arrived only once its intro is over too."""
        await self.wait(game)
        deadline = self._journal.now() + LOAD_SECONDS
        while self._journal.now() < deadline and self._network.runtime_of(game.seat):
            if not game.logged_since(log_marks.FOLLOW_QUEUED, log_marks.FRIEND_ARRIVED):
                return
            await pause(self._logs.next_growth(), PEEK_POLL_SECONDS)

    def _pending(self, game: Game, state: PlayState) -> _Pending | None:
        log = game.log
        loaded = log.last_number(log_marks.LOAD_COMPLETE)
        if state.game_over_task:
            return None
        if not state.is_loaded:
            return _Pending("it is still loading", loaded)
        issued = log.last_number(log_marks.FOLLOW_ISSUED)
        begun = max(issued, log.last_number(log_marks.BODIES_BORN))
        room = _last(log, log_marks.LOAD_COMPLETE, r" room=(\S+)")
        if begun > loaded or room not in (None, Location(*state[:2], 0, 0, 0, 0).logged_room):
            return _Pending("its load has not ended", loaded)
        host = self._network.host_seat()
        if host is None or host == game.seat or not self._network.runtime_of(game.seat):
            return None
        if (queued := log.last_number(log_marks.FOLLOW_QUEUED)) > issued:
            return _Pending("it has not yet followed the host", queued)
        host_log = self._games[host].log
        epoch = _last(host_log, log_marks.HOST_ARRIVED, r"epoch=(\d+)")
        heard = (log_marks.FOLLOW_QUEUED, log_marks.FRIEND_ARRIVED)
        if epoch is None or all(_last(log, mark, r"epoch=(\d+)") != epoch for mark in heard):
            announced = host_log.last_number(log_marks.HOST_ARRIVED)
            return _Pending("it has not heard of the host's room", announced, ANNOUNCEMENT_SECONDS)
        return None
