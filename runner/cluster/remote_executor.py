"""Each worker as an executor of the suite.

Every task is pinned to its worker, so Dask can never play a run again somewhere else.
"""

import asyncio
import math
import pickle
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, wait
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any, cast
from urllib.parse import urlsplit

from distributed import Client, Future, KilledWorker
from distributed.comm.core import CommClosedError

from runner import __version__
from runner.cluster import worker_tasks
from runner.cluster.endpoint import Endpoint, is_loopback
from runner.cluster.settings import configured
from runner.cluster.transfer import download_run
from runner.rig.interface import RigError, RigUnavailable
from runner.suite.executor import ExecutorLost, NewFolder, RigIdentity
from runner.suite.job import Job, SuiteScenario

POLL_SECONDS = 0.2
LENDING_SECONDS = 120  # until a rig is lent, nothing tells us that its worker has gone
GONE = "its worker or the scheduler has gone"


class RemoteExecutor:
    def __init__(self, client: Client, address: str, name: str, *, video: bool) -> None:
        self.name = name
        self.client, self._address, self._video = client, address, video
        self.host = urlsplit(address).hostname or ""
        self._suite = f"suite-{uuid.uuid4().hex}"
        # Its result lives on the worker: we lose it with the worker, and the worker with us.
        self._loan: Future[RigIdentity] | None = None
        self._is_abandoned = False
        self._stop_reason: str | None = None
        self._stopping: Future[None] | None = None

    def open(self) -> RigIdentity:
        loan = self._submit(
            worker_tasks.lend, self._suite, __version__, self._video, key=self._suite
        )
        identity = self._wait(loan, time.monotonic() + LENDING_SECONDS)
        self._loan = loan
        return identity

    def play(self, job: Job, new_folder: NewFolder) -> None:
        if not self._is_there():
            raise ExecutorLost(GONE)
        folder = new_folder()
        kept = f"what it recorded is in {worker_tasks.SERVED}/{folder.name} on {self.name}"
        try:
            names, problem = self._call(worker_tasks.play, self._suite, _pickled(job), folder.name)
            download_run(names, partial(self._call, worker_tasks.read, folder.name), folder)
        except RigUnavailable:
            raise
        except ExecutorLost as error:
            raise ExecutorLost(f"{error}; {kept}") from None
        except (OSError, RigError) as error:
            raise RigError(f"the run's folder did not come back ({error}); {kept}") from None
        if problem:
            raise ExecutorLost(problem)

    def protected_digests(self) -> Mapping[str, str]:
        return self._call(worker_tasks.protected_digests, self._suite)

    def interrupt(self, reason: str) -> None:
        self._stop_reason = reason  # sent by `_wait`, since this may be a signal handler

    def start_actor(self, kind: Callable[..., object], *args: object) -> Any:
        """Make `kind(suite, *args)` on the worker. Its methods can then be called directly."""
        actor = self._submit(kind, self._suite, *args, actor=True)
        return self._wait(actor, time.monotonic() + LENDING_SECONDS)

    def abandon(self) -> None:
        """Send it nothing more. Dask takes a minute to notice a worker that is cut off."""
        self._is_abandoned = True

    def close(self) -> None:
        if self._loan:
            with suppress(ExecutorLost):
                self._call(worker_tasks.give_back, self._suite)

    def _is_there(self) -> bool:
        connected = self.client.status == "running" and not self._is_abandoned
        return connected and (self._loan is None or self._loan.status == "finished")

    def _call[Answer](self, task: Callable[..., Answer], *args: object) -> Answer:
        return self._wait(self._submit(task, *args))

    def _submit[Answer](
        self, task: Callable[..., Answer], *args: object, **options: Any
    ) -> Future[Answer]:
        if not self._is_there():
            raise ExecutorLost(GONE)
        pinned: dict[str, Any] = {"workers": [self._address], "allow_other_workers": False}
        # Bound here, or Dask would take an argument that spells a task's key for its result.
        return self.client.submit(partial(task, *args), pure=False, retries=0, **pinned, **options)

    def _wait[Answer](self, future: Future[Answer], deadline: float = math.inf) -> Answer:
        # Not `future.result`: even with a timeout it waits for ever if the worker goes between
        # finishing a task and handing over its result.
        async def fetch() -> Answer:
            return cast(Answer, await self.client.gather(future, asynchronous=True))

        fetching = asyncio.run_coroutine_threadsafe(fetch(), loop_of(self.client))
        try:
            while self._is_there() and time.monotonic() < deadline:
                if wait([fetching], POLL_SECONDS).done:
                    return fetching.result()
                if self._stop_reason and self._loan is None:
                    raise RigUnavailable("interrupted before it answered")
                if self._stop_reason and not self._stopping:
                    self._stopping = self._submit(
                        worker_tasks.interrupt, self._suite, self._stop_reason
                    )
        except KilledWorker, CancelledError, CommClosedError:
            pass
        finally:
            fetching.cancel()
        raise ExecutorLost(GONE)


def loop_of(client: Client) -> asyncio.AbstractEventLoop:
    return cast(asyncio.AbstractEventLoop, cast(Any, client.loop).asyncio_loop)


def _pickled(job: Job) -> bytes:
    """The job as bytes, with a path that a worker on another operating system can read."""
    file = replace(job.case.file, path=cast(Any, PurePath(job.case.file.path)))
    return pickle.dumps(replace(job, case=SuiteScenario(file, job.case.source)))


@contextmanager
def remote_executors(
    endpoint: Endpoint, *, video: bool, for_seats: bool = False
) -> Iterator[Sequence[RemoteExecutor]]:
    """Seats are called directly, through actors, and an actor looks for the default client."""
    with configured(endpoint) as security, ExitStack() as held:
        try:
            client = held.enter_context(
                Client(
                    str(endpoint),
                    security=security,
                    set_as_default=for_seats,
                    direct_to_workers=for_seats,
                )
            )
        except OSError as error:
            cause = error.__cause__ or error
            raise RigUnavailable(f"cannot reach the scheduler at {endpoint}: {cause}") from None
        # Giving up on a lost worker orphans tasks inside Dask, and each would print a traceback.
        loop_of(client).set_exception_handler(lambda *_: None)
        workers = client.scheduler_info(n_workers=-1)["workers"]
        rigs = {
            str(worker["name"]): address
            for address, worker in workers.items()
            if worker_tasks.RIG_RESOURCE in worker["resources"]
        }
        if not endpoint.keys and not all(is_loopback(urlsplit(a).hostname) for a in workers):
            raise RigUnavailable(f"{endpoint} has workers beyond loopback without mutual TLS")
        if not rigs:
            tls = " --tls DIR" if endpoint.keys else ""
            start = f"python -m runner.cluster worker {endpoint}{tls}"
            raise RigUnavailable(f"{endpoint} has no worker. On each rig PC, run: {start}")
        executors = (RemoteExecutor(client, rigs[name], name, video=video) for name in sorted(rigs))
        yield [held.enter_context(closing(executor)) for executor in executors]
