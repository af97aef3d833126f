"""Work the title menu by looking at the screen."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from clips.errors import ClipError
from clips.stills import read_pixels
from runner.control.camera import Camera
from runner.control.game import Game
from runner.recording.folder import RunFolder
from runner.rig.interface import RigError
from scenarios.game.log_marks import LOAD_COMPLETE
from scenarios.game.title_menu import (
    LOAD_ROW,
    NEW_GAME_ROW,
    PROBE_COLUMNS,
    SCREEN_SIZE,
    is_highlight,
)

PRESS_MS = 150  # with no runtime attached, the mod looks for input only every 100 ms
POLL_SECONDS = 0.7
TRIES = 5


async def _retried[Seen](look: Callable[[], Awaitable[Seen]]) -> Seen:
    """Try a look several times, since a capture can fail while the game is starting."""
    for _ in range(TRIES - 1):
        with suppress(RigError):
            return await look()
        await asyncio.sleep(POLL_SECONDS)
    return await look()


class TitleMenu:
    def __init__(self, game: Game, camera: Camera, folder: RunFolder, seconds: float) -> None:
        self._game, self._camera, self._folder, self._seconds = game, camera, folder, seconds
        # It stays behind only if the boot goes wrong, and then shows where.
        self._screen = folder.claim(f"boot_{game.seat}", ".png")

    async def start_new_game(self) -> None:
        await self._reach_menu()
        await self._press("cross", then=2)
        self._screen.unlink(missing_ok=True)

    async def load_save(self, slot_moves: int) -> None:
        await self._reach_menu()
        for _ in range(TRIES):
            await self._press("down", then=POLL_SECONDS)
            if await _retried(lambda: self._shows({LOAD_ROW})):
                break
        else:
            raise RigError(f"LOAD was not lit after {TRIES} presses of Down")
        await self._press("cross", then=2)
        await self._wait("the list of saves", lambda: self._shows(set()), then=1)
        for _ in range(abs(slot_moves)):
            await self._press("down" if slot_moves > 0 else "up", then=0.5)
        if slot_moves:
            path = self._folder.claim(f"save_list_{self._game.seat}", ".png")
            await _retried(lambda: self._camera.capture(self._game, path))
        earlier_load = self._last_load()
        await self._press("cross", then=0)
        await self._wait("the saved game", lambda: self._has_loaded(earlier_load), then=2)
        self._screen.unlink(missing_ok=True)

    async def _reach_menu(self) -> None:
        await self._wait("the title menu", lambda: self._shows({NEW_GAME_ROW}), then=1)

    async def _press(self, button: str, then: float) -> None:
        await self._game.press(button, PRESS_MS)
        await asyncio.sleep(then)

    def _last_load(self) -> int:
        return self._game.log.last_number(LOAD_COMPLETE)

    async def _has_loaded(self, earlier_load: int) -> bool:
        """Whether the log or memory shows a load. The log shows it even if an address has moved."""
        return self._last_load() > earlier_load or (await self._game.play_state()).is_loaded

    async def _shows(self, lit_rows: set[int]) -> bool:
        await self._camera.capture(self._game, self._screen)
        rows = (NEW_GAME_ROW, LOAD_ROW)
        points = [(x, y) for y in rows for x in PROBE_COLUMNS]
        try:
            colours = await asyncio.to_thread(read_pixels, self._screen, points, SCREEN_SIZE)
        except ClipError as error:
            raise RigError(str(error)) from None
        dark = {y for (_, y), rgb in zip(points, colours, strict=True) if not is_highlight(*rgb)}
        return set(rows) - dark == lit_rows

    async def _wait(self, what: str, has_come: Callable[[], Awaitable[bool]], then: float) -> None:
        last_error = ""
        with suppress(TimeoutError):
            async with asyncio.timeout(self._seconds) as limit:
                while True:
                    try:
                        if await has_come():
                            limit.reschedule(None)
                            return await asyncio.sleep(then)
                    except RigError as error:  # captures fail until the game draws
                        last_error = f"; the last error was: {error}"
                    await asyncio.sleep(POLL_SECONDS)
        raise RigError(f"{what} did not appear within {self._seconds:g} s{last_error}")
