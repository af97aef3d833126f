"""An executor in a process of its own. It cleans up and ends as soon as its parent has gone."""

import multiprocessing
import pickle
import sys
import threading
import traceback
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, cast

from runner.own_files import load_own_files
from runner.rig.interface import RigUnavailable
from runner.stop_request import StopRequest
from runner.suite.executor import ExecutorLost, LocalExecutor, NewFolder, RigIdentity, RigSetup
from runner.suite.job import Job


class ChildExecutor:
    def __init__(self, name: str, setup: RigSetup) -> None:
        self.name = name
        self._calling = threading.Lock()
        context = multiprocessing.get_context("spawn")
        self._calls, calls = context.Pipe()
        lifeline, self._lifeline = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(setup, calls, lifeline))
        with closing(calls), closing(lifeline):
            self._process.start()

    def open(self) -> RigIdentity:
        return cast(RigIdentity, self._call("open"))

    def play(self, job: Job, new_folder: NewFolder) -> None:
        self.play_packed(pickle.dumps(job), new_folder())

    def play_packed(self, job: bytes, folder: Path) -> None:
        """Only the child has to know the users' own steps, so only it unpacks a job."""
        self._call("play", job, folder)

    def protected_digests(self) -> Mapping[str, str]:
        return cast(Mapping[str, str], self._call("protected_digests"))

    def interrupt(self, reason: str) -> None:
        with suppress(OSError):
            self._lifeline.send(reason)

    def close(self) -> None:
        self._lifeline.close()
        with self._calling:
            self._calls.close()
            self._process.join()

    def _call(self, *call: object) -> object:
        with self._calling:
            try:
                self._calls.send(call)
                answer = self._calls.recv()
            except EOFError, OSError:
                self._process.join()
                raise ExecutorLost(
                    f"its process ended with code {self._process.exitcode}"
                ) from None
        if isinstance(answer, Exception):
            raise answer
        return answer


def _serve(setup: RigSetup, calls: Any, lifeline: Any) -> None:
    sys.stdout = sys.stderr  # what the users' own steps print must not get into `--json`
    stop, executor = StopRequest(), LocalExecutor(setup, quiet=True)

    def watch_parent() -> None:
        reason = "its runner has gone"
        with suppress(EOFError, OSError):
            reason = lifeline.recv()
        stop.request(reason)

    with stop.on_signals(), stop.handled_by(executor.interrupt), closing(executor):
        threading.Thread(target=watch_parent, daemon=True).start()
        with suppress(EOFError, OSError):
            while True:
                calls.send(_answer(executor, setup, calls.recv()))


def _answer(executor: LocalExecutor, setup: RigSetup, call: tuple[Any, ...]) -> object:
    try:
        match call:
            case ("open",):
                load_own_files(setup.settings.steps_file, setup.settings.checks_file, ())
                return executor.open()
            case ("play", job, folder):
                executor.play(_unpack(job), lambda: folder)
                return None
            case _:
                return executor.protected_digests()
    except Exception as error:
        # Another kind may not survive pickling, and no traceback does.
        is_plain = isinstance(error, RigUnavailable | OSError)
        answer = error if is_plain else RuntimeError(f"{type(error).__name__}: {error}")
        answer.add_note(f"In the child process: {traceback.format_exc()}")
        return answer


def _unpack(job: bytes) -> Job:
    try:
        return cast(Job, pickle.loads(job))
    except (ImportError, AttributeError) as error:
        mend = "give every rig.yaml the same `steps` file"
        raise RigUnavailable(f"it lacks a step of the scenario ({error}); {mend}") from None
