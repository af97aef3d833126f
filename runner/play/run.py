"""Play one run, from an empty folder to a closed journal, and always clean up the rig."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from judge.evidence.journal_format import Closed, Header
from judge.evidence.records import JOURNAL
from judge.finding import Cause, Concluded, inconclusive
from judge.selection import choose_checks
from judge.status import Status
from runner.control.waiting import together
from runner.play.engine import Engine, Progress
from runner.play.failure_scene import keep_failure_scene
from runner.play.prompt import play_and_hold
from runner.play.sampler import keep_sampling
from runner.play.stage import RunSettings, Stage, finding_for, inherited_switches
from runner.play.watchdog import Watchdog
from runner.recording.folder import SCENARIO_COPY, RunFolder
from runner.recording.journal import Journal
from runner.rig.interface import Rig
from runner.stop_request import StopRequest
from scenarios.format.loading import ScenarioFile
from scenarios.format.step import own_check_names

CLIP_DRAIN_SECONDS = 185

# Plays a run up to its cleanup.
MainSteps = Callable[[Engine, Stage], Awaitable[None]]


@dataclass(frozen=True)
class Attempt:
    file: ScenarioFile
    number: int = 1
    warnings: Sequence[str] = ()
    is_last: bool = True  # of its suite
    afterwards: Callable[[Stage], Awaitable[None]] | None = None  # while the games are still up
    folder: Path | None = None  # an empty one, if the caller has made it
    source: bytes | None = None  # the file as it was loaded
    main_steps: MainSteps | None = None  # if they are not simply the scenario's


def play(
    attempt: Attempt, rig: Rig, settings: RunSettings, progress: Progress, stop: StopRequest
) -> Path:
    """Play the scenario, and give its run folder."""
    file = attempt.file
    if attempt.folder:
        folder = RunFolder(attempt.folder)
    else:
        folder = RunFolder.create(settings.out, file.scenario.name, attempt.number, datetime.now())
    with closing(rig.new_event_loop()) as loop:
        journal = start_journal(attempt, folder.path, rig.kind, rig.describe(), settings, loop.time)
        for warning in (*file.warnings, *attempt.warnings):
            journal.warn(warning)
        stage = Stage(file, rig, settings, folder, journal)

        def interrupt(reason: str) -> None:
            finding = inconclusive(f"the run was interrupted ({reason})", Cause.HARNESS)
            loop.call_soon_threadsafe(lambda: stage.trouble(finding, ends_run=True))

        with closing(journal), closing(stage.logs), stop.handled_by(interrupt):
            loop.run_until_complete(_Run(stage, progress, attempt).play())
    return folder.path


def start_journal(
    attempt: Attempt,
    folder: Path,
    rig: str,
    build: Mapping[str, Any],
    settings: RunSettings,
    clock: Callable[[], float],
) -> Journal:
    file = attempt.file
    source = attempt.source or file.path.read_bytes()
    (folder / f"{SCENARIO_COPY}{file.path.suffix.lower()}").write_bytes(source)
    journal = Journal((folder / JOURNAL).open("wb"), clock)
    header = Header(
        scenario=file.scenario.name,
        file=str(file.path),
        attempt=attempt.number,
        started=datetime.now().isoformat(timespec="seconds"),
        rig=rig,
        video=settings.clips is not None,
        build={**build, "scenarioSha256": hashlib.sha256(source).hexdigest()},
        foreign_steps=(*settings.foreign_steps, *(f"check {n}" for n in own_check_names())),
        waive=settings.waive,
        plan=file.document,
    )
    journal.write(header)
    return journal


class _Run:
    def __init__(self, stage: Stage, progress: Progress, attempt: Attempt) -> None:
        self._stage, self._attempt = stage, attempt
        self._watchdog = Watchdog(stage)
        self._engine = Engine(stage, self._watchdog, progress)

    async def play(self) -> None:
        stage, watchdog = self._stage, self._watchdog
        stage.rig.record_to(partial(stage.journal.write_for_step, None))
        follower = asyncio.create_task(self._end_run_on_error(stage.logs.keep_following(stage.rig)))
        watches = (watchdog.keep_watch, watchdog.watch_for_hangs, watchdog.watch_for_foreign_games)
        guards = [asyncio.create_task(self._end_run_on_error(watch())) for watch in watches]
        guards.append(asyncio.create_task(self._end_run_on_error(keep_sampling(stage))))
        await self._until_ended(self._play_steps())
        await _cancel(list(stage.tasks))
        await self._go_on_after_error(together(*(game.release_input() for game in stage.games)))
        await self._until_ended(asyncio.wait_for(stage.camera.finish(), CLIP_DRAIN_SECONDS))
        watchdog.look_for_deaths()
        await _cancel(guards)
        await self._go_on_after_error(self._keep_death_scene())
        await self._go_on_after_error(stage.camera.abandon())
        await self._end_processes()
        await _cancel([follower])
        await self._go_on_after_error(self._close_record())

    async def _play_steps(self) -> None:
        stage = self._stage
        await stage.hash_protected_files(first=True)
        if stage.scenario.player_defaults and (switches := inherited_switches()):
            message = f"playerDefaults needs a clean environment; unset {', '.join(switches)}"
            raise Concluded(inconclusive(message, Cause.SETUP))
        await (self._attempt.main_steps or play_and_hold)(self._engine, stage)
        await self._engine.play(range(len(stage.scenario.steps), len(stage.replay.steps)))
        if self._attempt.afterwards:
            await self._attempt.afterwards(stage)

    async def _end_run_on_error(self, work: Awaitable[Any]) -> None:
        """For work that the run cannot go on without."""
        try:
            await work
        except Exception as error:
            self._stage.trouble(finding_for(error), ends_run=True)

    async def _until_ended(self, work: Coroutine[Any, Any, Any]) -> None:
        tasks = [
            asyncio.create_task(each)
            for each in (self._end_run_on_error(work), self._stage.ended.wait())
        ]
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        await _cancel(tasks)

    async def _go_on_after_error(self, work: Awaitable[Any]) -> None:
        try:
            await work
        except Exception as error:
            self._stage.trouble(finding_for(error))

    async def _keep_death_scene(self) -> None:
        stage = self._stage
        await self._watchdog.keep_hang_dump()
        if stage.end_reason and stage.end_reason.status.is_crash_or_hang:
            living = (game for game in stage.games if stage.rig.is_running(game.pid))
            survivors = [game for game in living if game is not self._watchdog.hung]
            await keep_failure_scene(stage, survivors, None)
            await stage.camera.finish_encoding(and_filming=survivors)

    async def _end_processes(self) -> None:
        stage = self._stage
        for service in reversed(stage.network.services.values()):
            await self._go_on_after_error(service.stop())
        kills = map(stage.tools.kill, stage.launched)
        await together(*map(self._go_on_after_error, kills))

    async def _close_record(self) -> None:
        stage = self._stage
        stage.logs.catch_up(is_last=True)
        # Somebody who has pressed Ctrl-C is not kept waiting while a whole install is read.
        was_stopped = stage.end_reason and stage.end_reason.status is Status.INCONCLUSIVE
        try:
            await stage.hash_protected_files(thorough=self._attempt.is_last and not was_stopped)
        finally:
            await stage.rig.finish()
        stage.journal.write(closing_record(stage))


def closing_record(stage: Stage) -> Closed:
    standing = choose_checks(stage.evidence()).standing if own_check_names() else []
    return Closed(tuple(check.called for check in standing if check.is_own()))


async def _cancel(tasks: Sequence[asyncio.Task[Any]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
