"""Stop a run early for `--until` or `--hold-on-failure`, and give the user a prompt."""

import asyncio

from judge.finding import Cause, inconclusive
from runner.play.engine import Engine
from runner.play.prompt import prompt
from runner.play.stage import Stage

# What is journalled at the very instant that a step ends counts as known to that step.
MOMENT_SECONDS = 0.01


async def play_and_hold(engine: Engine, stage: Stage) -> None:
    """Plays the main steps. The caller goes on with the cleanup."""
    until, on_failure = stage.settings.until_step, stage.settings.hold_on_failure
    numbers = range(len(stage.scenario.steps) if until is None else until)
    await engine.play(numbers, stop_on_failure=on_failure)
    if stage.ended.is_set():
        return
    wrong = next((v for v in stage.replay.verdicts if not v.finding.holds), None)
    why = None
    if until is not None and stage.replay.is_due(until):
        why = f"--until stopped the run before step {until}"
        stage.trouble(inconclusive(why, Cause.HARNESS))
    elif wrong and (on_failure or until is not None):
        why = f"step {wrong.number} ({wrong.step.do}) ended as {wrong.finding.status}"
    if why and stage.games:
        await asyncio.sleep(MOMENT_SECONDS)
        # The cleanup steps meet a game that the scenario did not bring about.
        stage.journal.warn(f"the games were held: {why}", derails=True)
        await prompt(stage, f"{why}: {wrong.finding.message}" if wrong else why)
