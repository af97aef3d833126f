"""The ledgers of a boss fight. The judge derives them; only `stats_mark` acts."""

import asyncio

from runner.control.channels import ANSWER_POLL_SECONDS, OpenChannel
from runner.control.game import Game
from runner.play.stage import Stage
from runner.steps.binding import Result, as_setup, harness_failure, perform, setup_failure
from scenarios.format.steps.ledgers import HpLedgerStep, StatsMark, TargetLedgerStep
from scenarios.game.channels import MARK, MarkAt
from scenarios.game.switches import TRACE_HITS


@perform.register
async def _ledger(step: HpLedgerStep | TargetLedgerStep, stage: Stage) -> Result:
    return {"path": stage.export(step.as_)}


def _mark_channel(game: Game) -> OpenChannel:
    with as_setup():
        if channel := game.channel(MARK):
            return channel
    raise setup_failure(f"the {game.name}'s game takes no marks; it needs {TRACE_HITS}=1")


@perform.register
async def _stats_mark(step: StatsMark, stage: Stage) -> Result:
    channels = {seat: _mark_channel(stage.game(seat)) for seat in step.instances}
    asked = {seat: channel[MarkAt.REQUESTED] + 1 for seat, channel in channels.items()}
    for seat, number in asked.items():
        channels[seat][MarkAt.REQUESTED] = number
    deadline = stage.now() + step.timeout_ms / 1000
    for seat, number in asked.items():
        while channels[seat][MarkAt.LOGGED] != number:
            if stage.now() >= deadline:
                late = f"did not answer the mark within {step.timeout_ms:g} ms"
                raise harness_failure(f"the {stage.game(seat).name}'s game {late}")
            await asyncio.sleep(ANSWER_POLL_SECONDS)
    return {"seq": {str(seat): number for seat, number in asked.items()}}
