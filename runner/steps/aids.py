"""Aids that keep a seat alive. Each is journalled, because it changes what the seat's HP proves."""

import asyncio
from contextlib import suppress
from typing import Any, NamedTuple

from judge.evidence.journal_format import AidSwitched
from judge.finding import Cause
from runner.bots.repeated_task import RepeatedTask
from runner.control.game import Game
from runner.play.stage import Stage
from runner.recording.folder import write_json
from runner.rig.interface import RigError
from runner.steps.binding import Result, perform, setup_failure
from scenarios.format.steps.combat import HpAssist
from scenarios.format.steps.games import Protect
from scenarios.format.steps.piloting import Pilot
from scenarios.game import memory
from scenarios.game.memory import ActorAt, StatusAt
from scenarios.game.objects import Motion, Team, actor_at

PROTECT_SECONDS = 1
ASSIST_SECONDS = 0.25


def start_protecting(stage: Stage, game: Game) -> None:
    stage.journal.write(AidSwitched(Protect.called, game.seat, on=True))
    task = RepeatedTask(stage, lambda: _keep_unhittable(stage, game.seat), PROTECT_SECONDS)
    stage.running[Protect.called, game.seat] = task


async def hittable_player(game: Game) -> int | None:
    with suppress(RigError):  # at the title menu, and in a load
        in_field, followed = await game.memory.read(memory.IN_FIELD, memory.FOLLOWED_ACTOR)
        if not (in_field and followed):
            return None
        if game.memory.is_direct and await game.memory.read_at(followed, ActorAt.TEAM) == [0]:
            return None
        actor = actor_at(await game.actors(), followed)
        if actor and actor["name"].startswith("P_") and actor["team"] != Team.UNHITTABLE:
            return int(followed)
    return None


async def _keep_unhittable(stage: Stage, seat: int) -> None:
    game = stage.game(seat)  # it may have been booted again
    if player := await hittable_player(game):
        try:
            await game.poke(player, ActorAt.TEAM, Team.UNHITTABLE.value)
        except RigError as error:
            if await hittable_player(game) == player:
                stage.derail(f"the {game.name} could not be protected: {error}", Cause.SETUP)


@perform.register
async def _protect(step: Protect, stage: Stage) -> Result:
    game = stage.game(step.instance)
    if step.on and step.after_pilot != (game.seat in stage.piloted):
        raise setup_failure(
            f"afterPilot is for a seat that a pilot has driven, and only then; "
            f"the {game.name} has{' not' * step.after_pilot} had one"
        )
    if step.on and (Pilot.called, game.seat) in stage.running:
        raise setup_failure(f"collect the {game.name}'s pilot with pilot_wait first")
    if task := stage.running.pop((Protect.called, game.seat), None):
        await task.stop()
        stage.journal.write(AidSwitched(Protect.called, game.seat, on=False))
    if step.on:
        await _keep_unhittable(stage, game.seat)
        start_protecting(stage, game)
    return None


class _Standing(NamedTuple):
    player: int
    status: int
    hp: int
    full_hp: int


class _Assistant:
    def __init__(self, step: HpAssist, stage: Stage) -> None:
        self.games = [stage.game(seat) for seat in step.seats]
        self.events: list[dict[str, Any]] = []
        self._floor, self._stage = step.floor, stage
        self.task = RepeatedTask(stage, self._refill_all, ASSIST_SECONDS)

    async def _refill_all(self) -> None:
        for game in self.games:
            before = await self._standing(game)
            if before and 0 < before.hp <= self._floor and before.hp < before.full_hp:
                await game.poke(before.status, StatusAt.HP, before.full_hp)
                after = await self._standing(game)
                valid = after is not None and after.player == before.player
                self._note(game, before.hp, before.full_hp, valid=valid)

    async def _standing(self, game: Game) -> _Standing | None:
        with suppress(RigError):
            in_field, own = await game.memory.read(memory.IN_FIELD, memory.OWN_PLAYER)
            if in_field and own:
                status, motion = await game.memory.read_at(own, ActorAt.STATUS, ActorAt.MOTION)
                hp, full_hp = await game.memory.read_at(status, StatusAt.HP, StatusAt.MAX_HP)
                if motion != Motion.DOWN and not game.is_down():
                    return _Standing(own, status, hp, full_hp)
        return None

    def _note(self, game: Game, before: int, after: int, *, valid: bool) -> None:
        stage = self._stage
        event = {"seat": game.seat, "before": before, "after": after, "valid": valid}
        self.events.append(event | {"atS": stage.now()})
        if not valid:
            message = f"a refill of the {game.name}'s HP overlapped a down or a change of player"
            stage.derail(message, Cause.HARNESS)


@perform.register
async def _hp_assist(step: HpAssist, stage: Stage) -> Result:
    key = (HpAssist.called, None)
    if step.on == (key in stage.running):
        raise setup_failure(f"hp_assist is already {'on' if step.on else 'off'}")
    if step.on:
        assistant = stage.running[key] = _Assistant(step, stage)
        write_json(stage.folder.path / "ASSISTED.json", {"seats": step.seats, "floor": step.floor})
    else:
        assistant = stage.running.pop(key)
        await assistant.task.stop()
    for game in assistant.games:
        stage.journal.write(AidSwitched(HpAssist.called, game.seat, step.on))
    if step.on:
        await asyncio.sleep(0)  # the first refill is under way before the next step starts
        return None
    summary = {
        "events": assistant.events,
        "error": assistant.task.error,
        "refills": len(assistant.events),
        "invalid": [event for event in assistant.events if not event["valid"]],
        "stoppedBy": "step",
        "workerExited": True,
        "assisted": True,
    }
    stage.store(step.as_, summary)
    return summary
