"""Record where the players and party members stand."""

import csv

from judge.evidence.journal_format import Sampled
from judge.functions.tracks import fixes_of, track_name
from runner.bots.game_view import look
from runner.bots.repeated_task import RepeatedTask
from runner.control.game import Game
from runner.control.waiting import together
from runner.play.stage import Stage
from runner.recording.journal import current_step
from runner.steps.binding import Result, perform, setup_failure
from scenarios.format.steps.evidence import RecordStart, RecordStop
from scenarios.game.memory import spell_address
from scenarios.game.objects import PARTY_TYPES

PERIOD_SECONDS = 0.05
COLUMNS = ("t", "instance", "room", "head", "address", "name", "type", "x", "y", "z")
FORMULA_STARTS = tuple("=+-@\t\r")


async def _note_bodies(stage: Stage, game: Game, track: str) -> None:
    view = await look(game)
    bodies = [
        [a["address"], a["name"], a["objectType"], *(a["position"][axis] for axis in "xyz")]
        for a in view.actors
        if a["objectType"] in PARTY_TYPES
    ]
    fix = {
        "room": view.state[:2],
        "own": spell_address(view.own),
        "head": view.actors[0]["address"] if view.actors else None,
        "bodies": bodies,
    }
    stage.journal.write(Sampled(game.seat, {track: fix}))


@perform.register
async def _record(step: RecordStart, stage: Stage) -> Result:
    if (RecordStart.called, step.as_) in stage.running:
        raise setup_failure(f"recording {step.as_!r} is already running")
    games = [stage.game(seat) for seat in dict.fromkeys(step.instances)]
    recording = {"recording": f"{step.as_}, from step {current_step.get()} at {stage.now()} s"}
    track = track_name(recording)

    async def note_all() -> None:
        await together(*(_note_bodies(stage, game, track) for game in games))

    stage.running[RecordStart.called, step.as_] = (
        track,
        RepeatedTask(stage, note_all, PERIOD_SECONDS),
    )
    stage.store(step.as_, recording)
    return None


@perform.register
async def _record_stop(step: RecordStop, stage: Stage) -> Result:
    if (RecordStart.called, step.as_) not in stage.running:
        raise setup_failure(f"no recording {step.as_!r} is running")
    track, task = stage.running.pop((RecordStart.called, step.as_))
    await task.stop()
    rows = [row for fix in fixes_of(stage.evidence(), track) for row in fix.rows]
    with stage.folder.claim(step.as_, ".csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(COLUMNS)
        table.writerows([_as_text_cell(value) for value in row] for row in rows)
    return {"samples": len(rows)}


def _as_text_cell(value: object) -> object:
    """Keep a spreadsheet from running an actor's name as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value
