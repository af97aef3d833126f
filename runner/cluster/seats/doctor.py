"""`runner --doctor` for seats: each PC's own checks, and the UDP path to the host's PC."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from judge.report.terminal import say
from runner.cluster.endpoint import Endpoint
from runner.cluster.remote_executor import RemoteExecutor
from runner.cluster.seats.executor import differences, on_each, seated_workers
from runner.cluster.seats.pc_link import PcLink
from runner.doctor.checklist import Checklist
from scenarios.format.steps.games import DEFAULT_PORT

BIND_SECONDS = 0.5


def doctor_for_seats(endpoint: Endpoint, names: Sequence[str]) -> int:
    """Gives the exit code."""
    checklist = Checklist()
    with seated_workers(endpoint, names) as workers, ExitStack() as held:
        builds = [rig.build for rig in on_each(workers, RemoteExecutor.open)]
        pcs = [held.enter_context(closing(pc)) for pc in on_each(workers, PcLink)]
        for pc, rows in zip(pcs, on_each(pcs, lambda pc: pc.ask("checkup")), strict=True):
            say(f"{pc.name}, at {pc.host}", "bold")
            for row in rows:
                checklist.add(row)
            checklist.note("round trip", f"{pc.clock.round_trip * 1000:.0f} ms")
        say("between the PCs", "bold")
        checklist.require("builds", differences(dict(zip(pcs, builds, strict=True))), "the same")
        host, *friends = pcs
        for pc in friends:
            _check_udp(checklist, pc, host)
    return checklist.conclude()


def _check_udp(checklist: Checklist, friend: PcLink, host: PcLink) -> None:
    address = host.host, DEFAULT_PORT
    with ThreadPoolExecutor() as threads:
        echo = threads.submit(host.ask, "echo_udp", address)
        time.sleep(BIND_SECONDS)
        if echo.done() and (error := echo.exception()):
            checklist.advise("UDP", [f"not tried, since {host.name} cannot listen: {error}"])
        elif friend.ask("reaches_udp", address):
            checklist.note("UDP", f"{friend.name} reaches {host.name}")
        else:
            silence = f"{friend.name} gets no answer from {host.host}, port {DEFAULT_PORT}"
            checklist.require("UDP", [f"{silence}. Allow it in the firewall of {host.name}"])
