"""Dask's own scheduler and worker, started with safe settings, until Ctrl-C."""

import asyncio
from typing import Any

from distributed import Scheduler, Worker
from distributed.core import Status
from distributed.utils import get_ip

from judge.report.terminal import say
from runner.cluster.endpoint import Endpoint, is_loopback
from runner.cluster.settings import CONNECT_SECONDS, NO_DASHBOARD, configured
from runner.cluster.worker_tasks import RIG_RESOURCE, RigLender
from runner.rig.interface import RigUnavailable
from runner.stop_request import StopRequest

POLL_SECONDS = 0.2
ENDING = (Status.closing, Status.closed, Status.failed)


async def _until_stopped(server: Any, stop: StopRequest) -> None:
    while not stop.reason and server.status not in ENDING:
        await asyncio.sleep(POLL_SECONDS)


async def serve_scheduler(endpoint: Endpoint, stop: StopRequest) -> None:
    with configured(endpoint) as security:
        scheduler = Scheduler(
            host=endpoint.host,
            port=endpoint.port,
            protocol=endpoint.protocol,
            security=security,
            **NO_DASHBOARD,
        )
        async with await _started(scheduler, f"cannot listen at {endpoint}"):
            say(f"scheduler at {scheduler.address}")
            await _until_stopped(scheduler, stop)


async def serve_rig(
    endpoint: Endpoint, keeper: RigLender, name: str, port: int, stop: StopRequest
) -> None:
    with configured(endpoint) as security:
        worker = Worker(
            str(endpoint),
            # The scheduler calls back, so listen on the one address that leads to it.
            host=endpoint.host if is_loopback(endpoint.host) else get_ip(endpoint.host),
            port=port,
            protocol=endpoint.protocol,
            security=security,
            name=name,
            nthreads=3,  # a run, the order to stop it, and a second suite's refusal
            resources={RIG_RESOURCE: 1},
            memory_limit=0,
            death_timeout=CONNECT_SECONDS,
            plugins=(keeper,),
            **NO_DASHBOARD,
        )
        async with await _started(worker, f"cannot join the scheduler at {endpoint} as {name}"):
            say(f"{name} has joined {endpoint}")
            await _until_stopped(worker, stop)
            await asyncio.to_thread(keeper.stop)
        if not stop.reason:
            raise RigUnavailable(f"the scheduler at {endpoint} has gone, or has dropped {name}")


async def _started(server: Any, failure: str) -> Any:
    try:
        return await server
    except (OSError, RuntimeError) as error:
        cause = str(error.__cause__ or error) or f"no answer in {CONNECT_SECONDS} s"
        raise RigUnavailable(f"{failure}: {cause}") from None
