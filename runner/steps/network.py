"""Start and stop the relay and the runtimes."""

import asyncio
from pathlib import Path

from judge.evidence.journal_format import ServiceStarted
from judge.evidence.records import RELAY_LOG
from judge.finding import Concluded, failed
from runner.control.network import Service
from runner.control.waiting import pause
from runner.play.stage import Stage
from runner.rig import interface
from runner.steps.binding import Result, perform, setup_failure
from scenarios.format.steps.games import LOOPBACK, MEMBERSHIP_VERIFIED, Relay, Runtime, RuntimeStop

RELAY = "relay"
RELAY_READY = "[Server] Running."
RELAY_START_SECONDS = 1
EXIT_POLL_SECONDS = 0.1
REFUSAL_SECONDS = 0.5  # a runtime may exit on the refusal that its step expects


async def _start(
    stage: Stage,
    program: interface.Service,
    name: str,
    args: list[object],
    env: dict[str, str],
    log: Path,
) -> Service:
    words = [str(arg) for arg in args]
    try:
        console = await stage.rig.start(program, words, env)
    except interface.RigError as error:
        raise setup_failure(str(error)) from None
    service = stage.network.services[name] = Service(name, log.name, console)
    stage.journal.write(ServiceStarted(name, console.pid, words, log.name))
    stage.logs.follow(console, log)
    return service


async def _prints(stage: Stage, service: Service, text: str, seconds: float) -> bool:
    """Whether the text comes before the program exits or the time is up."""
    deadline = stage.now() + seconds
    while text not in stage.logs.current(service.log_name).text():
        if not service.is_running:
            await stage.logs.settled_end(service.log_name)
            return text in stage.logs.current(service.log_name).text()
        if stage.now() >= deadline:
            return False
        await pause(stage.logs.next_growth(), EXIT_POLL_SECONDS)
    return True


def _last_words(stage: Stage, service: Service) -> str:
    lines = stage.logs.current(service.log_name).text().strip().splitlines()
    return f"its last output is {' | '.join(lines[-2:])[:300]!r}" if lines else "it printed nothing"


@perform.register
async def _relay(step: Relay, stage: Stage) -> Result:
    if RELAY in stage.network.services:
        raise setup_failure("the relay has already been started")
    args: list[object] = ["--port", step.listening_port, "--build", step.build]
    args += ["--content", step.content, "--mod", step.mod, *step.args]
    args += [] if "--bind" in step.args else ["--bind", LOOPBACK]
    args += ["--desync-dir", stage.folder.path / "desync-reports"]
    log = stage.folder.path / RELAY_LOG
    relay = await _start(stage, "relay", RELAY, args, {}, log)
    await _prints(stage, relay, RELAY_READY, RELAY_START_SECONDS)
    if not relay.is_running:
        raise setup_failure(f"the relay exited as it started; {_last_words(stage, relay)}")
    relay.watched, stage.network.port = True, step.listening_port
    return {"pid": relay.console.pid, "port": str(step.listening_port)}


@perform.register
async def _runtime(step: Runtime, stage: Stage) -> Result:
    game, name = stage.game(step.instance), step.name or f"runtime_{step.instance}"
    if stage.network.runtime_of(game.seat):
        reason = f"the {game.name}'s game already has a running runtime; check this `instance`"
        raise setup_failure(reason)
    if name in stage.network.services or name == RELAY:
        raise setup_failure(f"the name {name!r} is already used; give this runtime another")
    link = {
        "--link-latency-ms": step.link.latency_ms,
        "--link-jitter-ms": step.link.jitter_ms,
        "--link-loss": step.link.loss_pct,
    }
    link_flags = [word for flag, v in link.items() if v is not None for word in (flag, str(v))]
    stage.network.port = step.port or stage.network.port
    args: list[object] = ["--network", "--server", step.server, "--port", stage.network.port]
    args += ["--pid", game.pid, "--role", step.role]
    args += ["--peer-id", step.peer_name]
    args += ["--no-camera", *link_flags, *step.args]
    args += ["--desync-dir", stage.folder.path / "desync-local" / f"peer_{game.seat}"]
    args += ["--inject-log", game.log_path]
    log = stage.folder.claim(name, ".log")
    runtime = await _start(stage, "runtime", name, args, stage.environment(step.env), log)
    runtime.seat, runtime.role = game.seat, step.role
    expected = MEMBERSHIP_VERIFIED if step.expect is None else step.expect
    if not await _prints(stage, runtime, expected, step.timeout_ms / 1000):
        ending = f"within {step.timeout_ms:g} ms" if runtime.is_running else "before it exited"
        message = f"{name} did not print {expected!r} {ending}; {_last_words(stage, runtime)}"
        raise setup_failure(message) if step.expect is None else Concluded(failed(message))
    if expected != MEMBERSHIP_VERIFIED:
        await asyncio.sleep(REFUSAL_SECONDS)
    runtime.watched = expected == MEMBERSHIP_VERIFIED or runtime.is_running
    return {"pid": runtime.console.pid, "role": step.role, "link": link_flags}


@perform.register
async def _runtime_stop(step: RuntimeStop, stage: Stage) -> Result:
    name = step.name or f"runtime_{step.instance}"
    runtime = stage.network.services.get(name)
    if runtime is None or runtime.seat is None or not runtime.is_running:
        raise setup_failure(f"no runtime named {name!r} is running")
    await runtime.stop()
    return {"pid": runtime.console.pid, "exitCode": runtime.console.exit_code()}
