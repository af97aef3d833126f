"""End the run when a game, relay or runtime dies or freezes, or somebody else's game starts."""

import asyncio
from contextlib import suppress
from itertools import count

from judge.finding import Cause, Finding, inconclusive
from judge.status import Status
from runner.control.game import Game
from runner.play.stage import Stage
from runner.rig.interface import RigError
from scenarios.game import log_marks, memory

PERIOD_SECONDS = 0.25
FOREIGN_GAME_PERIOD_SECONDS = 0.5
LOOKS_PER_LISTING = 8
LISTING_SECONDS = 10
HANG_SECONDS = 30
EXCUSED_HANG_SECONDS = 300
DUMP_SECONDS = 60


class Watchdog:
    def __init__(self, stage: Stage) -> None:
        self.hung: Game | None = None
        self._stage = stage
        self._frames: dict[int, int | None] = {}
        self._next_hang_look: dict[int, float] = {}

    async def keep_watch(self) -> None:
        stage = self._stage
        while not stage.ended.is_set():
            await asyncio.sleep(PERIOD_SECONDS)
            self.look_for_deaths()
            if error := stage.journal.write_error:
                self._give_up(f"the run folder cannot be written: {error.strerror}", Cause.EVIDENCE)
            elif stage.now() > stage.deadline:
                limit = f"{stage.scenario.deadline_sec:g} s (deadlineSec)"
                self._give_up(f"the run went past its limit of {limit}", Cause.HARNESS)

    async def watch_for_foreign_games(self) -> None:
        """Asking kh2ctl starts a process, so it is asked only at some of the looks."""
        for look in count(LOOKS_PER_LISTING // 2):
            pids = await asyncio.to_thread(self._stage.rig.foreign_games)
            if (
                not pids
                and look % LOOKS_PER_LISTING == 0
                and (unowned := await self._unowned_games())
            ):
                await asyncio.sleep(PERIOD_SECONDS)  # its list of owned games can fail to read
                pids = sorted(unowned & await self._unowned_games())
            if pids:
                self._give_up(f"a game that is not ours appeared (pid {pids[0]})", Cause.SETUP)
                return
            await asyncio.sleep(FOREIGN_GAME_PERIOD_SECONDS)

    async def _unowned_games(self) -> set[int]:
        stage = self._stage
        with suppress(RigError, LookupError, TypeError):
            games = (await stage.tools.call(["instances"], seconds=LISTING_SECONDS))["instances"]
            # A game that is being launched is not owned yet.
            if not stage.boots.launching.locked():
                unowned = {game["processId"] for game in games if game["owned"] is False}
                return unowned - set(stage.launched)
        return set()

    async def watch_for_hangs(self) -> None:
        while True:
            await asyncio.sleep(2 * PERIOD_SECONDS)
            for game in self._stage.games:
                is_watched = game.watched_for_hang and self._stage.rig.is_running(game.pid)
                if is_watched and await self._has_hung(game):
                    self._report_hang(game)
                    return

    def _give_up(self, why: str, cause: Cause) -> None:
        self._stage.trouble(inconclusive(why, cause), ends_run=True)

    def look_for_deaths(self) -> None:
        stage = self._stage
        if stage.ended.is_set():
            return
        for game in stage.games:
            if not (game.is_booting or stage.rig.is_running(game.pid)):
                message = f"the {game.name}'s game (pid {game.pid}) has exited"
                bundle = [*self._keep_crash_dump(game), game.log_name]
                stage.trouble(Finding(Status.CRASH, message), ends_run=True, bundle=bundle)
                return
        for service in stage.network.services.values():
            if service.watched and not service.is_running:
                message = f"{service.name} has exited, with code {service.console.exit_code()}"
                bundle = [service.log_name]
                stage.trouble(Finding(Status.CRASH, message), ends_run=True, bundle=bundle)
                return

    def _keep_crash_dump(self, game: Game) -> list[str]:
        name = f"kh2coop_crash_{game.pid}.dmp"
        with suppress(OSError, RigError):
            self._stage.rig.copy_from_beside(game.log_path, self._stage.folder.path / name)
            return [name]
        return []

    async def _has_hung(self, game: Game) -> bool:
        now = self._stage.now()
        try:
            frame = game.frame()
            if frame is None:
                raise RigError("it has no warp channel")
        except RigError as error:
            self._stage.journal.warn(f"a hang of the {game.name} would go unnoticed: {error}")
            game.watched_for_hang = False
            return False
        if frame != self._frames.get(game.seat):
            self._frames[game.seat], game.last_progress = frame, now
        still = now - game.last_progress
        if still <= HANG_SECONDS or now < self._next_hang_look.get(game.seat, 0):
            return False
        self._next_hang_look[game.seat] = now + 2
        if still <= EXCUSED_HANG_SECONDS and await self._may_stand_still(game):
            return False
        await asyncio.sleep(PERIOD_SECONDS)  # a menu may have closed this very moment
        return game.frame() == frame and self._stage.rig.is_running(game.pid)

    async def _may_stand_still(self, game: Game) -> bool:
        if game.logged_since(log_marks.PUPPETS_SUSPENDED, log_marks.PUPPETS_RESUMED):
            return True
        try:
            (hp,) = await game.memory.read(memory.LAST_STATUS_HP)
            return hp == 0 or not (await game.play_state()).is_free
        except RigError:
            return True

    def _report_hang(self, game: Game) -> None:
        stage = self._stage
        still = stage.now() - game.last_progress
        finding = Finding(
            Status.HANG, f"the {game.name}'s game has drawn no frame for {still:.0f} s"
        )
        stage.trouble(finding, ends_run=True)
        self.hung = game

    async def keep_hang_dump(self) -> None:
        """Taken while closing, so that the step which the hang ended is not kept waiting."""
        stage, game = self._stage, self.hung
        if game and stage.end_reason:
            dump = stage.folder.claim(f"hang_{game.pid}", ".dmp")
            with suppress(RigError):
                await game.command("dump", "--out", dump, seconds=DUMP_SECONDS)
            bundle = [*([dump.name] if dump.exists() else []), game.log_name]
            stage.trouble(stage.end_reason, ends_run=True, bundle=bundle)
