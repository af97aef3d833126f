"""The tasks that a Dask worker runs. A child process plays each run, and ends with the worker."""

import threading
from collections.abc import Mapping
from typing import Any, cast

from distributed import WorkerPlugin, get_worker

from judge.evidence.files import FolderFiles
from judge.report.terminal import say
from runner import __version__
from runner.cluster.transfer import local_path, read_chunk
from runner.rig.config import RigConfig
from runner.rig.interface import RigUnavailable
from runner.suite.child_executor import ChildExecutor
from runner.suite.executor import ExecutorLost, RigIdentity, RigSetup

SERVED = "build/served"
RIG_RESOURCE = "twoseat-rig"


class RigLender(WorkerPlugin):
    """Reserves the rig for one suite, until the caller releases the task that reserved it."""

    name = "twoseat"

    def __init__(self, config: RigConfig, own_steps: tuple[str, ...]) -> None:
        self.out = config.checkout / SERVED
        self.config, self._own_steps = config, own_steps
        self._lock = threading.Lock()
        self._suite: str | None = None
        self._executor: ChildExecutor | None = None
        self._returning = threading.Thread()

    def lend(self, suite: str, video: bool) -> RigIdentity:
        if self._returning.is_alive():
            self._returning.join()
        setup = RigSetup.of(self.config, self.config.checkout, self.out, video=video)
        setup = setup.with_settings(
            foreign_steps=self._own_steps,
            steps_file=self.config.steps,
            checks_file=self.config.checks,
        )
        with self._lock:
            if self._suite:
                raise RigUnavailable("another suite is using it")
            self._executor = ChildExecutor("", setup)
            self._suite = suite
        try:
            return self.executor(suite).open()
        except Exception:
            self.take_back(suite)
            raise

    def is_lent_to(self, suite: str) -> bool:
        return suite == self._suite

    def executor(self, suite: str) -> ChildExecutor:
        if suite != self._suite or self._executor is None:
            raise ExecutorLost("its worker has stopped or was started anew")
        return self._executor

    def take_back(self, suite: object) -> None:
        """End the reservation and any run under way. Returns once the rig is clean."""
        with self._lock:
            if suite == self._suite and self._executor:
                executor, self._suite, self._executor = self._executor, None, None
                executor.interrupt("its caller or worker has stopped")
                executor.close()

    def stop(self) -> None:
        self.take_back(self._suite)

    def transition(self, key: Any, start: str, finish: str, **_: Any) -> None:
        """Dask's hook. It releases the task that asked for the rig when the caller has gone."""
        if key == self._suite and finish in ("cancelled", "released"):
            self._returning = threading.Thread(target=self.take_back, args=(key,))
            self._returning.start()


def rig_lender() -> RigLender:
    return cast(RigLender, get_worker().plugins[RigLender.name])


def lend(suite: str, callers_version: str, video: bool) -> RigIdentity:
    if callers_version != __version__:
        raise RigUnavailable(f"it has twoseat {__version__}, and the caller has {callers_version}")
    return rig_lender().lend(suite, video)


def play(suite: str, job: bytes, name: str) -> tuple[list[str], str | None]:
    """Gives the names of the run's files, and what cut the run short if anything did."""
    keeper = rig_lender()
    executor, folder = keeper.executor(suite), local_path(keeper.out, name)
    try:
        folder.mkdir(parents=True)  # which also fails for a task that is sent twice
    except OSError as error:
        raise RigUnavailable(f"cannot make {folder}: {error.strerror}") from None
    say(f"playing {folder}")
    try:
        executor.play_packed(job, folder)
        keeper.executor(suite)  # a worker that is stopping must not be sent another run
    except RigUnavailable:
        folder.rmdir()
        raise
    except Exception as error:
        return FolderFiles(folder).names(), str(error)
    return FolderFiles(folder).names(), None


def read(name: str, file: str, offset: int) -> bytes:
    return read_chunk(local_path(rig_lender().out, name), file, offset)


def protected_digests(suite: str) -> Mapping[str, str]:
    return rig_lender().executor(suite).protected_digests()


def interrupt(suite: str, reason: str) -> None:
    rig_lender().executor(suite).interrupt(reason)


def give_back(suite: str) -> None:
    rig_lender().take_back(suite)
