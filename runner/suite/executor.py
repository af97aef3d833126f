"""A place that plays one run at a time: this process, a child of it, or another PC."""

import hashlib
import platform
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from judge.report.console import shorten
from judge.report.pointers import spell_time
from judge.report.summary import step_subject
from judge.report.terminal import say
from runner import __version__
from runner.play.run import play
from runner.play.stage import RunSettings
from runner.recording.digests import ProtectedPaths
from runner.requirements import needs_of
from runner.rig.config import RigConfig
from runner.rig.interface import Rig, RigUnavailable
from runner.stop_request import StopRequest
from runner.suite.job import Job
from runner.suite.killed_runs import saves_changed_since_a_kill
from scenarios.format.step import Step
from scenarios.game.overrides import Overrides

NewFolder = Callable[[], Path]


class ExecutorLost(Exception):
    """It stopped answering. Whatever it was playing has no result."""


class RigIdentity(NamedTuple):
    """Which rig and build played a run, so that `--resume` keeps only comparable runs."""

    kind: str
    setup: str  # a digest of everything but the build that could change a verdict
    build: Mapping[str, Any]


class Executor(Protocol):
    """Calls block. Only `interrupt` may be called while another call is under way."""

    name: str

    def open(self) -> RigIdentity:
        """Take the rig for the whole suite. Raises RigUnavailable."""

    def play(self, job: Job, new_folder: NewFolder) -> None:
        """Record the run in `new_folder()`. Raises RigUnavailable if nothing was started."""

    def protected_digests(self) -> Mapping[str, str]:
        """The protected files' hashes, from a full read made after the last run."""

    def interrupt(self, reason: str) -> None: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class RigSetup:
    """What an executor needs to make its rig."""

    settings: RunSettings
    config: RigConfig | None = None  # None is the simulated rig
    seed: int = 1
    fault: str | None = None

    @classmethod
    def of(cls, config: RigConfig | None, checkout: Path, out: Path, *, video: bool) -> RigSetup:
        clips = (config.clips if config else "game") if video else None
        protected = ProtectedPaths(config.protected if config else ())
        overrides = config.overrides if config else Overrides()
        lines = config.lines if config else ()
        waive = config.waive if config else {}
        settings = RunSettings(out.resolve(), checkout, clips, protected, overrides, lines, waive)
        return cls(settings, config)

    def with_settings(self, **changes: Any) -> RigSetup:
        return replace(self, settings=replace(self.settings, **changes))

    def digest(self) -> str:
        own_code = self.settings.steps_file, self.settings.checks_file
        facts = (
            __version__,
            platform.node(),
            {**vars(self.settings), "out": None, "protected": None},
            self.config,
            [file and file.read_bytes() for file in own_code],
            self.seed,
            self.fault,
        )
        return hashlib.sha256(repr(facts).encode()).hexdigest()


class LocalExecutor:
    name = ""

    def __init__(self, setup: RigSetup, *, quiet: bool = False) -> None:
        self._setup, self._settings, self.quiet = setup, setup.settings, quiet
        self._stop = StopRequest()
        self._held = ExitStack()
        self._first_files: Mapping[str, Any] = {}

    def open(self) -> RigIdentity:
        config = self._setup.config
        if config is None:
            return RigIdentity("simulated", self._setup.digest(), {})
        from runner.rig.live import provenance
        from runner.rig.live.locked_rig import LockedRig

        self._locked_rig = self._held.enter_context(LockedRig(config))
        if self._locked_rig.left_by_dead_run:
            say(f"ended what a killed run left behind: {self._locked_rig.left_by_dead_run}")
        build = provenance.describe(config)
        self._first_files = build["files"]
        return RigIdentity("live", self._setup.digest(), build)

    def play(self, job: Job, new_folder: NewFolder) -> None:
        if self._stop.reason:
            raise RigUnavailable(f"it was interrupted ({self._stop.reason})")
        file = job.case.file
        total = len(file.scenario.all_steps)

        def progress(now: float, number: int, step: Step, remark: str = "") -> None:
            place = f"{spell_time(now):>8}  step {number:>{len(str(total))}}"
            gist = shorten(f"{step.do} {step_subject(step)}".rstrip(), 90)
            self._say(f"{place}  {shorten(remark) or gist}", "dim")

        with closing(self._rig_for(job)) as rig:
            build = rig.describe()
            seed = f", seed {build['seed']}" if "seed" in build else ""
            self._say(f"{file.path}: {total} steps on the {rig.kind} rig{seed}", "bold")
            rebuilt = [n for n, first in self._first_files.items() if build["files"][n] != first]
            warnings = [f"rebuilt since the suite began: {', '.join(rebuilt)}"] if rebuilt else []
            if rig.kind == "live":
                warnings += saves_changed_since_a_kill(self._settings.out, rig)
            play(job.attempt(new_folder(), *warnings), rig, self._settings, progress, self._stop)

    def _rig_for(self, job: Job) -> Rig:
        setup, settings = self._setup, self._settings
        if setup.config is None:
            from runner.rig.simulated.rig import SimulatedRig

            return SimulatedRig(setup.seed + job.number - 1, setup.fault)
        game_films = settings.clips in ("auto", "game")
        needs = needs_of(job.case.file, settings.out, game_films=game_films)
        return self._locked_rig.rig_for(needs)

    def _say(self, text: str, style: str) -> None:
        if not self.quiet:
            say(text, style)

    def protected_digests(self) -> Mapping[str, str]:
        paths = self._settings.protected
        return paths.baseline() if paths.was_thorough else paths.hash(thorough=True)

    def interrupt(self, reason: str) -> None:
        self._stop.request(reason)

    def close(self) -> None:
        self._held.close()
