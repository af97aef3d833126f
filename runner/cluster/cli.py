"""`python -m runner.cluster`, and the way in for `runner --scheduler`. Both work without Dask."""

import asyncio
import platform
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from judge.report.terminal import say
from judge.status import ExitCode
from runner.cluster.endpoint import DEFAULT_PORT, LOOPBACK, BadEndpoint, Endpoint
from runner.own_files import load_own_files
from runner.rig.config import choose_rig
from runner.rig.interface import RigUnavailable
from runner.stop_request import StopRequest


def endpoint_or_exit(parser: ArgumentParser, address: str, keys: Path | None) -> Endpoint:
    try:
        endpoint = Endpoint.parse(address, keys)
    except BadEndpoint as error:
        parser.error(str(error))
    if not find_spec("distributed"):
        parser.error('several rigs need Dask: pip install "twoseat[rigs]"')
    return endpoint


def _parser() -> ArgumentParser:
    parser = ArgumentParser("python -m runner.cluster", description="Share runs among rig PCs.")
    roles = parser.add_subparsers(dest="role", required=True)
    scheduler = roles.add_parser("scheduler", help="start the scheduler; one PC runs it")
    worker = roles.add_parser("worker", help="lend this PC's rig; start it in the desktop session")
    for add in (scheduler.add_argument, worker.add_argument):
        add("address", nargs="?", default=f"{LOOPBACK}:{DEFAULT_PORT}", help="of the scheduler")
        add("--tls", type=Path, metavar="DIR", help="a folder with ca.pem, cert.pem and key.pem")
    add = worker.add_argument
    add("--rig", default="live", metavar="live|RIG.yaml", help="by default, the checkout around")
    add("--name", default=platform.node(), help="what reports call this rig; the PC's name")
    add("--port", type=int, default=0, help="where the scheduler calls this worker; any free one")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    endpoint = endpoint_or_exit(parser, options.address, options.tls)
    if endpoint.host in ("0.0.0.0", "::"):
        parser.error("give the scheduler's own address, as the other PCs reach it")
    stop = StopRequest()
    try:
        with stop.on_signals():
            _serve(options, endpoint, stop)
    except (RigUnavailable, OSError) as error:
        say(str(error), error=True)
        return ExitCode.RIG_UNAVAILABLE
    return ExitCode.OK


def _serve(options: Namespace, endpoint: Endpoint, stop: StopRequest) -> None:
    from runner.cluster.serving import serve_rig, serve_scheduler
    from runner.cluster.worker_tasks import RigLender

    if options.role == "scheduler":
        work = serve_scheduler(endpoint, stop)
    elif config := choose_rig(options.rig, Path.cwd(), []):
        keeper = RigLender(config, load_own_files(config.steps, config.checks, config.waive))
        work = serve_rig(endpoint, keeper, options.name, options.port, stop)
    else:
        raise RigUnavailable("a worker serves a live rig; for simulated runs, use `runner --jobs`")
    # Dask's transports need the selector loop, which is not the default on Windows.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as loop:
        loop.run(work)
