"""Have each owner go down once and be revived by the other seat."""

import asyncio
import re
from typing import Any

from judge.evidence.budgets import DOWNS, is_spent
from judge.evidence.pcs import TickGap, tick_gap
from judge.finding import Cause, Concluded, failed, inconclusive
from runner.bots.revive_guard import ReviveGuardBot
from runner.control.channels import request_kill
from runner.control.game import Game
from runner.play.evaluation import evaluate
from runner.play.stage import Stage
from runner.rig.interface import RigError
from scenarios.expressions.errors import ExpressionError
from scenarios.format.steps.downing import OwnerDowns
from scenarios.game import log_marks
from scenarios.game.channels import DOWNED, DownedResult
from scenarios.game.switches import DOWNED_FIXTURE

POLL_SECONDS = 0.25
KILL_SECONDS = 5
SEATS = (0, 1)


async def force_down(game: Game, seconds: float) -> tuple[int, str]:
    if (channel := game.channel(DOWNED)) is None:
        message = f"the {game.name}'s game has no downed channel; give it {DOWNED_FIXTURE}=1"
        raise Concluded(inconclusive(message, Cause.SETUP))
    return await request_kill(channel, seconds)


def _gave_up(why: str) -> Concluded:
    return Concluded(inconclusive(f"HARNESS FAILURE: {why}", Cause.HARNESS))


def _last_down(game: Game) -> str:
    lines = [*game.log.find(log_marks.DOWN), *game.log.find(log_marks.SAT_OUT)]
    return max(lines, key=lambda line: line.number).text if lines else ""


class OwnerDownsBot:
    def __init__(self, step: OwnerDowns, stage: Stage) -> None:
        self._step, self._stage = step, stage
        self._games = [stage.game(seat) for seat in SEATS]
        self._began = self._calm_since = stage.now()
        self._revivals = [game.log.count(log_marks.REVIVED) for game in self._games]
        self._wipes_after = self._games[0].log.end.lines
        self._down: dict[int, dict[str, Any]] = {}  # each seat's event, while it is down
        self._forced: int | None = None
        self._asking_since: float | None = None
        self._both_down_since: float | None = None
        self._owners: dict[str, Any] = {str(seat): None for seat in step.owners}
        self._events: list[dict[str, Any]] = []
        self.record: dict[str, Any] = {
            "owners": self._owners,
            "events": self._events,
            "guards": [],
            "killDeferred": 0,
            "fullParty": None,
        }

    @property
    def _elapsed(self) -> float:
        return round(self._stage.now() - self._began, 2)

    async def play(self) -> None:
        step, games = self._step, self._games
        if fallen := [game.name for game in games if game.is_down()]:
            raise _gave_up(f"the {fallen[0]} is already down; both seats must stand at the start")
        guards = [
            ReviveGuardBot(self._stage, games[1 - seat], games[seat], step.hold_ms, step.aside)
            for seat in SEATS
        ]
        self.record["guards"] = [guard.episodes for guard in guards]
        self._stage.outcome.waiting = self._waiting_for
        try:
            while not await self._is_over():
                if errors := [guard.task.error for guard in guards if guard.task.error]:
                    raise _gave_up(f"a reviver stopped: {errors[0]}")
                if self._elapsed > step.timeout_ms / 1000:
                    raise _gave_up(f"the {self._next_owner} was not downed and revived in time")
                await asyncio.sleep(POLL_SECONDS)
        finally:
            for guard in guards:
                guard.task.stopping.set()
        for guard in guards:
            await guard.stop()

    @property
    def _next_owner(self) -> str:
        waiting = (self._games[int(seat)].name for seat, done in self._owners.items() if not done)
        return next(waiting, "party")

    def _waiting_for(self) -> str:
        seen = [f"the {g.name} {'down' if g.seat in self._down else 'up'}" for g in self._games]
        if self._asking_since is not None and not self._down:
            seen.append(f"killWhen {self.record.get('killWhenError', 'false')}")
        goal = f"the {self._next_owner} to be downed and revived"
        if self._both_down_since is not None:
            goal = "the game over"
        return f"{goal}; last saw {', '.join(seen)}"

    async def _is_over(self) -> bool:
        for game in self._games:
            self._follow(game)
        if self._party_is_wiped():
            return True
        waiting = [seat for seat in self._step.owners if not self._owners[str(seat)]]
        is_calm = self._stage.now() - self._calm_since >= self._step.gap_ms / 1000
        if waiting and is_calm and not self._down and self._forced is None:
            await self._consider_kill(waiting[0])
        return not waiting

    def _follow(self, game: Game) -> None:
        seat, revivals = game.seat, game.log.count(log_marks.REVIVED)
        if game.is_down():
            self._note_down(game)
        elif revivals > self._revivals[seat]:
            self._note_down(game)
            self._revivals[seat] = revivals
            kind = self._down.pop(seat)["kind"]
            self._events.append({"seat": seat, "revived": revivals, "atS": self._elapsed})
            if str(seat) in self._owners:
                self._owners[str(seat)] = self._owners[str(seat)] or {"kind": kind, "seat": seat}
                self._calm_since, self._asking_since = self._stage.now(), None
        elif seat in self._down and not game.is_logged_as_down():
            del self._down[seat]  # a room change stood it up

    def _note_down(self, game: Game) -> None:
        if game.seat in self._down:
            return
        kind = "forced" if self._forced == game.seat else "natural"
        number = 1 + sum(
            event.get("seat") == game.seat and "down" in event for event in self._events
        )
        event = {"seat": game.seat, "kind": kind, "down": number, "atS": self._elapsed}
        self._down[game.seat] = event
        self._events.append(event)
        self._forced = None if kind == "forced" else self._forced
        camera, seconds = self._stage.camera, self._step.clip_seconds
        if camera.is_on and seconds and not camera.is_filming:
            for each in self._games:
                name = f"{self._step.as_}_{game.seat}{kind}{number}_{each.seat}"
                path = self._stage.folder.claim(name, ".mp4")
                camera.film(each, path, seconds, background=True)

    async def _consider_kill(self, seat: int) -> None:
        step, event = self._step, dict[str, Any](seat=seat)
        if step.kill_when is not None:
            self._asking_since = self._asking_since or self._stage.now()
            waited = round(self._stage.now() - self._asking_since, 2)
            is_safe = await self._is_safe(step.kill_when)
            is_late = step.kill_when_ms is not None and waited * 1000 >= step.kill_when_ms
            if not is_safe and not (is_late and step.kill_when_timeout == "kill"):
                self.record["killDeferred"] += 1
                if is_late:
                    self._events.append(event | {"whenTimeout": waited, "atS": self._elapsed})
                    self.record["killWhenTimeouts"] = self.record.get("killWhenTimeouts", 0) + 1
                    self._asking_since = None
                return
            event["when"] = {"result": "true" if is_safe else "timeout", "waitedS": waited}
        if any(game.is_down() for game in self._games):  # since killWhen was asked
            return
        _, result = await force_down(self._games[seat], KILL_SECONDS)
        self._events.append(event | {"kill": result, "atS": self._elapsed})
        if result == DownedResult.Ok.name:
            self._forced = seat
            self._follow(self._games[seat])
        elif result != DownedResult.WrongState.name:
            raise _gave_up(f"the {self._games[seat].name}'s game answered the kill with {result}")

    async def _is_safe(self, kill_when: str) -> bool:
        try:
            return bool(await evaluate(self._stage, kill_when, "killWhen"))
        except (ExpressionError, Concluded, RigError) as error:
            if "killWhenError" not in self.record:
                self._stage.journal.warn(f"killWhen counted as false, after an error: {error}")
            self.record["killWhenError"] = str(error)
            return False

    def _party_is_wiped(self) -> bool:
        """True for a wipe that the step accepts. Any other wipe ends it as a failure."""
        wipes = list(self._games[0].log.after(self._wipes_after).find(log_marks.PARTY_WIPE))
        both_down = len(self._down) == len(SEATS)
        if not (wipes or both_down or self._both_down_since is not None):
            return False
        if self._step.full_party is None:
            raise _gave_up("both seats are down" if both_down else "the party was wiped")
        if self._both_down_since is None and not both_down:
            if not all(g.is_logged_as_down() or is_spent(g.log, DOWNS) for g in self._games):
                raise Concluded(failed("PRODUCT FAILURE: game over while a seat stood", wipes[0]))
            raise _gave_up("the party was wiped before both seats were seen down")
        if not both_down:
            raise _gave_up("both seats were down, and then one rose")
        if self._both_down_since is None:
            self._both_down_since = self._elapsed
        if (self._elapsed - self._both_down_since) * 1000 > self._step.full_party_ms:
            raise _gave_up("both seats are down, and no game over followed in time")
        if not wipes:
            return False
        if "path=game-over-request" not in wipes[0].text or any("FAULT" in w.text for w in wipes):
            raise _gave_up(f"the game over was not a clean request: {wipes[-1].text}")
        self.record["fullParty"] = self._describe_wipe()
        self._events.append({"fullParty": self.record["fullParty"]})
        return True

    def _describe_wipe(self) -> dict[str, Any]:
        lines = {game.seat: _last_down(game) for game in self._games}

        def field(seat: int, key: str) -> str | None:
            match = re.search(rf" {key}=(\w+)", lines[seat])
            return match[1] if match else None

        ticks = {seat: int(tick) for seat in SEATS if (tick := field(seat, "tickMs"))}
        gap = tick_gap(self._stage.evidence(), 1, 0) or TickGap(0, 0)
        lag = ticks[1] - gap.ms - ticks[0] if len(ticks) == len(SEATS) else 0
        by_tick = abs(lag) > gap.uncertainty_ms
        order = sorted(SEATS, reverse=lag < 0) if by_tick else list(self._down)
        return {
            "first": order[0],
            "order": order,
            "by": "tickMs" if by_tick else "poll",
            "tickMs": {str(seat): ticks.get(seat) for seat in SEATS},
            "kinds": {str(seat): self._down[seat]["kind"] for seat in SEATS},
            "episodes": {str(seat): field(seat, "episode") for seat in SEATS},
            "downAtS": {str(seat): self._down[seat]["atS"] for seat in SEATS},
            "witnessAtS": self._both_down_since,
            "requestAtS": self._elapsed,
            "path": "game-over-request",
        }
