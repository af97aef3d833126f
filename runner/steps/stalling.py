"""Suspend a runtime for a while. The games and the relay go on."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from judge.checks.recovery.heartbeat import FRIEND, HOST, LONGEST_PAUSE_MS, baseline_of
from judge.checks.recovery.played import fields_as_logged
from judge.checks.recovery.stall import is_active, is_held
from judge.finding import Concluded
from judge.functions.recovery import proof_of_recovery
from runner.control.network import Service
from runner.control.waiting import uninterrupted
from runner.play.reads import peek_bridge
from runner.play.stage import Stage
from runner.recording.folder import write_json
from runner.rig.interface import RigError
from runner.steps.binding import Result, harness_failure, perform, setup_failure
from scenarios.format.steps.recovery import PAUSE_NAME, AvatarStall, FriendHeartbeatPause
from scenarios.game.memory import OWN_PLAYER, ActorAt

RESUME_TRIES = 3
RETRY_SECONDS = 0.05
LEAD_SECONDS, STALL_SECONDS, SETTLE_SECONDS = 0.5, 2, 0.6
BRIDGE_SECONDS, READING_GAP_SECONDS = 0.02, 0.04
STALL_MOVE = 150
TIMER_SLACK_MS = 30  # a sleep can end early by one step of the system's timer


def _runtime_of(stage: Stage, seat: int) -> Service:
    if runtime := stage.network.runtime_of(stage.game(seat).seat):
        return runtime
    raise setup_failure(f"the {stage.game(seat).name} has no running runtime to suspend")


@asynccontextmanager
async def _suspended(stage: Stage, runtime: Service, timing: dict[str, Any]) -> AsyncIterator[None]:
    """Resumes it on every way out. `timing` receives when, and after how long."""
    timing.update(resumed=False, suspendTickMs=stage.rig.tick_ms())
    try:
        runtime.console.suspend()
        began = stage.now()
        yield
    finally:
        await uninterrupted(_resume(runtime))
        timing.update(resumed=True, resumeTickMs=stage.rig.tick_ms())
    timing["durationMs"] = round((stage.now() - began) * 1000)


async def _resume(runtime: Service) -> None:
    for _ in range(RESUME_TRIES):
        with suppress(RigError):
            runtime.console.resume()
            return
        await asyncio.sleep(RETRY_SECONDS)
    if runtime.is_running:  # if not, the watchdog reports its death
        await runtime.stop()
        raise harness_failure(f"{runtime.name} could not be resumed, so it was ended")


@perform.register
async def _avatar_stall(step: AvatarStall, stage: Stage) -> Result:
    runtime = _runtime_of(stage, HOST)
    host, friend = await stage.loaded_game(HOST), await stage.loaded_game(FRIEND)

    async def puppet() -> Any:
        return (await peek_bridge(stage, friend, BRIDGE_SECONDS)).get("puppet0")

    if not is_active(before := await puppet()):
        raise setup_failure("the friend does not show the host's puppet yet")
    (body,) = await host.memory.read(OWN_PLAYER)
    (x,) = await host.memory.read_at(body, ActorAt.POSITION[0])
    (filming,), job, during = step.clips_filmed(), None, []
    if stage.camera.is_on:
        path = stage.folder.claim(f"avatar_stall_resume_{friend.seat}", ".mp4")
        job = stage.camera.film(friend, path, filming.seconds, filming.fps, background=False)
    await asyncio.sleep(LEAD_SECONDS)
    timing: dict[str, Any] = {}
    async with _suspended(stage, runtime, timing):
        began = stage.now()
        await host.poke(body, ActorAt.POSITION[0], x + STALL_MOVE)
        while (seconds := stage.now() - began) < STALL_SECONDS:
            during.append({"seconds": round(seconds, 3), "puppet": await puppet()})
            await asyncio.sleep(READING_GAP_SECONDS)
    length = {"suspendedSeconds": timing["durationMs"] / 1000}
    await asyncio.sleep(SETTLE_SECONDS)
    seen = length | {"before": before, "during": during, "after": await puppet()}
    stage.outcome.observed = seen
    clip = {"clip": job and await job.filmed()}  # a clip that fails makes the run inconclusive
    write_json(stage.folder.claim(step.do, ".json"), seen | clip)
    held = sum(is_held(reading["puppet"]) for reading in during)
    return length | {"samples": len(during), "heldSamples": held} | clip


@perform.register
async def _friend_heartbeat_pause(step: FriendHeartbeatPause, stage: Stage) -> Result:
    if len(stage.games) != 2 or PAUSE_NAME in stage.replay.expressions.saved:
        raise setup_failure(f"{step.do} needs exactly two games, and is played only once")
    runtime = _runtime_of(stage, FRIEND)
    _runtime_of(stage, HOST)
    if not (baseline := baseline_of(stage.logs.current(runtime.log_name))):
        raise setup_failure(
            f"{runtime.log_name} must show an armed control lease, never aborted, and a pinned "
            "identity; the runtime needs KH2COOP_EVENT_HOLD_CONTROL=1"
        )
    arm, identity = (fields_as_logged(record.line) for record in baseline)
    pause: dict[str, Any] = {"completed": False, "baseline": {"arm": arm, "identity": identity}}
    stage.store(PAUSE_NAME, pause)
    stage.export(PAUSE_NAME)
    async with _suspended(stage, runtime, pause):
        await asyncio.sleep((step.pause_ms + TIMER_SLACK_MS) / 1000)
    if not step.pause_ms <= (ms := pause["durationMs"]) <= LONGEST_PAUSE_MS:
        raise harness_failure(f"the pause took {ms} ms, not {step.pause_ms} to {LONGEST_PAUSE_MS}")
    pause["completed"] = True
    stage.spawn(_write_proof_at_the_end(stage, stage.folder.claim("heartbeat_recovery", ".json")))
    return {"durationMs": ms}


async def _write_proof_at_the_end(stage: Stage, path: Path) -> None:
    """An expression writes no files, so `recovery_proof()` cannot."""
    try:
        await asyncio.Future()
    finally:
        with suppress(Concluded):
            write_json(path, proof_of_recovery(stage.evidence()))
