"""One running game, and what can be asked of it."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from judge.evidence.log import Log
from judge.evidence.model import seat_name
from runner.control.channels import OpenChannel
from runner.control.memory import GameMemory
from runner.control.tools import DEFAULT_SECONDS, CommandRefused, Reply, Tools
from runner.recording.logs import Logs
from runner.rig.interface import Rig, RigError
from scenarios.game import log_marks, memory
from scenarios.game.channels import DOWNED, WARP, Channel, DownedAt, DownedState, WarpAt
from scenarios.game.memory import Field, Menu
from scenarios.game.objects import Actor
from scenarios.game.overrides import Overrides
from scenarios.game.places import Location

RELEASE_SECONDS = 5


class PlayState(NamedTuple):
    world: int
    room: int
    in_field: int
    cutscene: int
    event_context: int
    menu: int
    game_over_task: int

    @property
    def is_loaded(self) -> bool:
        return bool(self.in_field) and self.world != memory.NO_WORLD

    @property
    def in_event(self) -> bool:
        return bool(self.cutscene or self.event_context)

    @property
    def is_free(self) -> bool:
        return self.is_loaded and not self.in_event and self.menu == Menu.NONE


PLAY_STATE = (
    memory.WORLD,
    memory.ROOM,
    memory.IN_FIELD,
    memory.CUTSCENE,
    memory.EVENT_CONTEXT,
    memory.OPEN_MENU,
    memory.GAME_OVER_TASK,
)


class Game:
    def __init__(
        self,
        seat: int,
        pid: int,
        log_path: str,
        log_name: str,
        rig: Rig,
        tools: Tools,
        logs: Logs,
        overrides: Overrides,
    ) -> None:
        self.seat, self.pid, self.log_path, self.log_name = seat, pid, log_path, log_name
        self.overrides = overrides
        self.name = seat_name(seat)
        self.is_booting = False  # while it is, the boot step decides what its exit means
        self.in_play = False  # past the title menu
        self.watched_for_hang = False
        self.last_progress = 0.0  # when its frame counter last moved, on the run's clock
        self.memory = GameMemory(
            self.peek, partial(rig.open_memory, pid), overrides, partial(rig.bring_memory, pid)
        )
        self._rig, self._tools, self._logs = rig, tools, logs
        self._input_held = False

    def watch_for_hang(self, on: bool, now: float) -> None:
        self.watched_for_hang, self.last_progress = on, now

    @property
    def log(self) -> Log:
        return self._logs.current(self.log_name)

    async def command(self, *args: object, seconds: float = DEFAULT_SECONDS) -> Reply:
        try:
            return await self._tools.call(
                (*args, "--pid", self.pid), seat=self.seat, seconds=seconds
            )
        except (asyncio.CancelledError, RigError) as error:
            # kh2ctl writes neutral as it ends, which it cannot do if it was killed.
            self._input_held |= str(args[0]).startswith("player-") and not isinstance(
                error, CommandRefused
            )
            raise

    async def peek(self, fields: str) -> Reply:
        return await self.command("peek", "--rva", fields)

    async def release_input(self) -> None:
        if self._input_held and self._rig.is_running(self.pid):
            with suppress(RigError):
                await self.command("player-input", "--duration-ms", 1, seconds=RELEASE_SECONDS)
            self._input_held = False

    async def hold(self, ms: float, axes: Mapping[str, float | None], *buttons: str) -> Reply:
        given = ((f"--{axis}", f"{value:.3g}") for axis, value in axes.items() if value is not None)
        flags = (word for pair in given for word in pair)
        pressed = ("--buttons", ",".join(buttons)) if buttons else ()
        return await self._input(ms, "player-input", *flags, *pressed)

    async def press(self, button: str, ms: float) -> Reply:
        return await self._input(ms, "player-press", "--button", button)

    async def _input(self, ms: float, *args: str) -> Reply:
        seconds = DEFAULT_SECONDS + ms / 1000
        return await self.command(*args, "--duration-ms", round(ms), seconds=seconds)

    async def poke(self, address: int, field: Field, value: object, kind: str = "") -> Reply:
        target = memory.spell_address(address + self.overrides.in_record(field).offset)
        return await self.command(
            "poke", "--addr", target, "--type", kind or field.kind, "--value", value
        )

    async def actors(self) -> list[Actor]:
        actors = (await self.command("entities")).get("actors")
        if not isinstance(actors, list):
            raise RigError("kh2ctl entities gave a reply with no list of actors")
        return actors

    async def location(self) -> Location:
        return Location(*await self.memory.read(*memory.LOCATION))

    async def play_state(self) -> PlayState:
        return PlayState(*await self.memory.read(*PLAY_STATE))

    def channel(self, channel: Channel) -> OpenChannel | None:
        return OpenChannel.of(self._rig, self.overrides.channel(channel), self.pid)

    def frame(self) -> int | None:
        warp = self.channel(WARP)
        return warp[WarpAt.FRAME] if warp else None

    def is_down(self) -> bool:
        """Whether the player is down, by the channel or the log. A downed Roxas keeps 1 HP."""
        if downed := self.channel(DOWNED):
            return downed[DownedAt.STATE] == DownedState.DOWNED or self._is_about_to_sit_out()
        return self.is_logged_as_down()

    def is_logged_as_down(self) -> bool:
        ends = (log_marks.REVIVED, log_marks.STOOD_UP, log_marks.LOAD_COMPLETE)
        downs = (log_marks.DOWN, log_marks.SAT_OUT)
        return any(self.logged_since(down, *ends) for down in downs) or self._is_about_to_sit_out()

    def _is_about_to_sit_out(self) -> bool:
        """Whether a downed Roxas is between rooms, where the channel does not show him as down."""
        return self.logged_since(log_marks.WILL_SIT_OUT, log_marks.SAT_OUT, log_marks.RESOLVED)

    def logged_since(self, mark: str, *others: str) -> bool:
        """Whether the log has `mark` after the last of each of the others."""
        log = self.log
        return log.last_number(mark) > max(map(log.last_number, others))
