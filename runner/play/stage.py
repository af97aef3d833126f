"""What a step can use: the games, logs, tools, camera and journal of its run."""

import asyncio
import os
from collections.abc import Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from judge.evidence.files import FolderFiles
from judge.evidence.journal_format import FilesHashed, LinesKnown, TroubleMet
from judge.evidence.model import Evidence
from judge.finding import Cause, Concluded, Finding, harness_error, inconclusive
from judge.replay import Replay
from runner.control.camera import Camera
from runner.control.game import Game
from runner.control.loads import Loads
from runner.control.network import Network
from runner.control.tools import Tools
from runner.play.boot_queue import BootQueue
from runner.recording.digests import ProtectedPaths
from runner.recording.folder import RunFolder, keep_traceback
from runner.recording.journal import Journal
from runner.recording.logs import Logs
from runner.rig.interface import ClipSource, Rig, RigError
from scenarios.format.loading import ScenarioFile
from scenarios.game.overrides import Overrides
from scenarios.game.switches import PREFIX


@dataclass(frozen=True)
class RunSettings:
    out: Path
    checkout: Path
    clips: ClipSource | None = "auto"
    protected: ProtectedPaths = field(default_factory=ProtectedPaths)
    overrides: Overrides = field(default_factory=Overrides)
    lines: tuple[str, ...] = ()  # those that rig.yaml says the build can log
    waive: Mapping[str, str] = field(default_factory=dict)  # rig.yaml's reasons, by rule
    foreign_steps: tuple[str, ...] = ()
    steps_file: Path | None = None  # what declares them
    checks_file: Path | None = None
    until_step: int | None = None
    hold_on_failure: bool = False


@dataclass
class StepOutcome:
    """What the running step has stored and observed. It is journalled even on an error."""

    stored: dict[str, Any] = field(default_factory=dict)
    observed: Any = None
    exports: dict[str, Path] = field(default_factory=dict)
    # Says what the step is waiting for and what it last saw. It is asked only in a long wait.
    waiting: Callable[[], str] | None = None


def finding_for(error: Exception) -> Finding:
    """An error in the runner or the rig is inconclusive: it says nothing about the mod."""
    if isinstance(error, Concluded):
        return error.finding
    if isinstance(error, RigError | OSError):
        return harness_error(str(error), error)
    return harness_error(f"runner error: {type(error).__name__}: {error}", error)


def switches_in(env: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in env.items() if name.upper().startswith(PREFIX)}


def inherited_switches() -> dict[str, str]:
    return switches_in(os.environ)


class Stage:
    def __init__(
        self,
        file: ScenarioFile,
        rig: Rig,
        settings: RunSettings,
        folder: RunFolder,
        journal: Journal,
    ) -> None:
        self.file, self.scenario, self.rig, self.settings = file, file.scenario, rig, settings
        self.folder, self.journal = folder, journal
        journal.write(LinesKnown(rig.log_formats(), settings.lines))
        self.logs = Logs(journal, rig.age_of_output)
        self.tools = Tools(rig, journal)
        self.camera = Camera(folder, journal, settings.clips, rig)
        self.games: list[Game] = []
        self.network = Network()
        self.loads = Loads(self.games, self.network, self.logs, journal)
        self.replay = Replay(self.scenario)
        self.outcome = StepOutcome()
        self.deadline = self.scenario.deadline_sec
        self.launched: list[int] = []  # also those that never became a seat
        self.boots = BootQueue()
        self.piloted: set[int] = set()
        # What steps have left running, under names of their own choosing.
        self.running: dict[tuple[str, object], Any] = {}
        self.tasks: set[asyncio.Task[Any]] = set()
        self.ended = asyncio.Event()
        self.end_reason: Finding | None = None

    def now(self) -> float:
        return self.journal.now()

    def game(self, seat: int) -> Game:
        if not 0 <= seat < len(self.games):
            raise Concluded(inconclusive(f"seat {seat} is not launched", Cause.SETUP))
        return self.games[seat]

    async def loaded_game(self, seat: int) -> Game:
        await self.loads.wait(self.game(seat))
        return self.games[seat]

    def environment(self, given: Mapping[str, object]) -> dict[str, str]:
        own = {name: str(value) for name, value in given.items()}
        defaults = self.scenario.player_env(self.settings.overrides.player_defaults)
        return inherited_switches() | defaults | own

    def evidence(self) -> Evidence:
        self.logs.catch_up()
        return replace(
            self.journal.reader.evidence(),
            scenario=self.scenario,
            logs=dict(self.logs.files),
            files=FolderFiles(self.folder.path),
            cut_short=None,
        )

    def store(self, name: str, value: Any) -> None:
        """Put JSON data in `saved`."""
        self.outcome.stored[name] = value

    def export(self, name: str) -> str:
        """Have `saved[name]` written to a file of that name once the step is judged."""
        self.outcome.exports[name] = self.folder.claim(name, ".json")
        return str(self.outcome.exports[name])

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Run beside the steps, until the run ends. If it errors, the run is inconclusive."""
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def _reap(self, task: asyncio.Task[Any]) -> None:
        self.tasks.discard(task)
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self.trouble(finding_for(error))

    def trouble(
        self, finding: Finding, *, ends_run: bool = False, bundle: Sequence[str] = ()
    ) -> None:
        keep_traceback(self.folder.path, finding)
        self.journal.write(
            TroubleMet(finding.status, finding.cause, finding.message, ends_run, tuple(bundle))
        )
        if ends_run and not self.ended.is_set():
            self.end_reason = finding
            self.ended.set()

    def derail(self, message: str, cause: Cause) -> None:
        """Go on, but make the run inconclusive and blame no later failure on the mod."""
        self.journal.warn(message, derails=True)
        self.trouble(inconclusive(message, cause))

    async def hash_protected_files(self, *, first: bool = False, thorough: bool = False) -> None:
        saves = await asyncio.to_thread(self.rig.hash_saves)
        self.journal.write(FilesHashed("saves", saves))
        if (paths := self.settings.protected).roots:
            files = await asyncio.to_thread(
                paths.baseline if first else lambda: paths.hash(thorough=thorough)
            )
            self.journal.write(FilesHashed("protected", files))
