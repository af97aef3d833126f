"""Wait until the seats are in step. The judge says when they are."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from judge.finding import Cause, Concluded, Finding
from judge.readiness.state_hashes import assess_state_hashes
from judge.readiness.transition import assess_transition
from runner.bots.game_view import look
from runner.control.game import Game
from runner.control.waiting import together
from runner.play.reads import peek_bridge
from runner.play.stage import Stage
from runner.recording.journal import current_step
from runner.steps.binding import Result, perform, setup_failure
from scenarios.format.steps.evidence import Capture
from scenarios.format.steps.sync import StatehashCheck, TransitionCheck
from scenarios.game.objects import PARTY_TYPES, address_of
from scenarios.game.session import SLOTS

POLL_SECONDS = 0.5
BRIDGE_SECONDS = 0.1  # only its poses are wanted


async def _until_ready(
    step: TransitionCheck | StatehashCheck,
    stage: Stage,
    seats: Sequence[int],
    observe: Callable[[Game], Awaitable[Any]],
    assess: Callable[[dict[str, Any]], tuple[Finding, Any]],
) -> bool:
    games, deadline = list(map(stage.game, seats)), stage.now() + step.timeout_ms / 1000
    while True:
        seen = dict(zip(map(str, seats), await together(*map(observe, games)), strict=True))
        stage.outcome.observed = seen
        try:
            if (finding := assess(seen)[0]).holds:
                return True
        except Concluded as conclusion:
            if conclusion.finding.cause is not Cause.EVIDENCE:  # a log that is empty so far
                raise
            finding = conclusion.finding
        stage.outcome.waiting = partial(_not_ready, finding)
        if (left := deadline - stage.now()) <= 0:
            stage.outcome.exports[step.as_] = stage.folder.claim(f"{step.as_}_failed", ".json")
            return False
        await asyncio.sleep(min(POLL_SECONDS, left))


def _not_ready(finding: Finding) -> str:
    return f"the seats to be in step; last saw {finding.message}"


def _slot(stage: Stage, seat: int) -> int:
    runtime = stage.network.runtime_of(seat)
    if runtime is None or runtime.role not in SLOTS:
        raise setup_failure(f"the {stage.game(seat).name} has no runtime with a player's role")
    return SLOTS[runtime.role]


@perform.register
async def _transition_check(step: TransitionCheck, stage: Stage) -> Result:
    slots = {seat: _slot(stage, seat) for seat in step.instances}

    async def observe(game: Game) -> dict[str, Any]:
        bridge = await peek_bridge(stage, game, BRIDGE_SECONDS)
        view, location = await together(look(game), game.location())
        party = (actor for actor in view.actors if actor["objectType"] in PARTY_TYPES)
        return {
            "slot": slots[game.seat],
            "location": list(location),
            "bridge": bridge,
            "nativePuppets": [actor for actor in party if address_of(actor) != view.own],
        }

    def assess(seen: dict[str, Any]) -> tuple[Finding, Any]:
        return assess_transition(step, stage.evidence(), seen, stage.replay.expressions.saved)

    if await _until_ready(step, stage, step.instances, observe, assess) and step.capture:
        await together(*(perform(Capture(step.as_, instance=s), stage) for s in step.instances))
    return None


@perform.register
async def _statehash_check(step: StatehashCheck, stage: Stage) -> Result:
    seats = step.seats_among(len(stage.games))
    if len(seats) < 2:
        raise setup_failure("statehash_check compares two or more seats")
    if step.expected_fields:
        stage.game(step.control_instance)
    since = stage.evidence().steps[current_step.get() or 0].start

    def assess(seen: dict[str, Any]) -> tuple[Finding, Any]:
        return assess_state_hashes(step, stage.evidence(), since, seen)

    await _until_ready(step, stage, seats, Game.location, assess)
    return None
