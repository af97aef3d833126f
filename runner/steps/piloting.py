"""The route pilot."""

import asyncio
from typing import Any, NamedTuple

from runner.bots.pilot import RoutePilot
from runner.bots.route import fly
from runner.bots.stall_watch import Stuck
from runner.play.stage import Stage, finding_for
from runner.steps.binding import Result, perform, setup_failure
from scenarios.format.steps.games import Protect
from scenarios.format.steps.piloting import STUCK_EXIT, Pilot, PilotWait


class _Flight(NamedTuple):
    pilot: RoutePilot
    task: asyncio.Task[dict[str, Any]]


async def _fly(pilot: RoutePilot) -> dict[str, Any]:
    try:
        await fly(pilot)
    except Stuck as stuck:
        message = f"the {pilot.game.name}'s pilot got stuck: {stuck}"
        if not pilot.step.allow_stuck:
            raise setup_failure(message) from None
        pilot.stage.journal.warn(message, derails=True)
        return {"exit": STUCK_EXIT}
    return {"exit": 0}


async def _fly_in_background(pilot: RoutePilot) -> dict[str, Any]:
    """Journal an error at once, so that the steps that go on meanwhile do not blame the mod."""
    stage, game = pilot.stage, pilot.game
    try:
        return await _fly(pilot)
    except Exception as error:
        stage.journal.warn(finding_for(error).message, derails=True)
        raise
    except asyncio.CancelledError:
        pilot.note("stopped")
        if (Pilot.called, game.seat) in stage.running:
            stage.journal.warn(f"the run ended with the {game.name}'s pilot still on its way")
        raise


@perform.register
async def _pilot(step: Pilot, stage: Stage) -> Result:
    game = stage.game(step.instance)
    if (Protect.called, game.seat) in stage.running:
        raise setup_failure(f"a pilot cannot drive the {game.name} while it is protected")
    if (Pilot.called, game.seat) in stage.running:
        raise setup_failure(f"collect the {game.name}'s earlier pilot with pilot_wait first")
    if step.from_step >= (length := len(stage.file.routes[step.route].steps)):
        raise setup_failure(f"fromStep is {step.from_step}, and the route has {length} step(s)")
    if any(leg.clip for leg in stage.file.routes[step.route].steps):
        await stage.camera.wait_until_free(game.seat)
    stage.piloted.add(game.seat)
    pilot = RoutePilot(step, stage)
    if not step.background:
        return await _fly(pilot)
    stage.running[Pilot.called, game.seat] = _Flight(pilot, stage.spawn(_fly_in_background(pilot)))
    return {"background": True}


@perform.register
async def _pilot_wait(step: PilotWait, stage: Stage) -> Result:
    keys = [key for key in stage.running if key[0] == Pilot.called]
    flights: list[_Flight] = [stage.running.pop(key) for key in keys]
    if step.stop:
        for flight in flights:
            flight.task.cancel()
    if flights:
        await asyncio.wait([flight.task for flight in flights])
    stopped = {"exit": None, "stopped": True}
    return {p.folder.name: stopped if task.cancelled() else task.result() for p, task in flights}
