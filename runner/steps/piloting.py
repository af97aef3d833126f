"""The route pilot."""

from runner.bots.pilot import RoutePilot, Stuck
from runner.play.stage import Stage
from runner.steps.binding import Result, perform, setup_failure
from scenarios.format.steps.games import Protect
from scenarios.format.steps.piloting import Pilot

STUCK_EXIT = 3


@perform.register
async def _pilot(step: Pilot, stage: Stage) -> Result:
    game = stage.game(step.instance)
    if (Protect.called, game.seat) in stage.running:
        raise setup_failure(f"a pilot cannot drive the {game.name} while it is protected")
    stage.piloted.add(game.seat)
    try:
        await RoutePilot(step, stage, game).fly()
    except Stuck as stuck:
        message = f"the {game.name}'s pilot got stuck: {stuck}"
        if not step.allow_stuck:
            raise setup_failure(message) from None
        stage.journal.warn(message, derails=True)
        return {"exit": STUCK_EXIT}
    return {"exit": 0}
