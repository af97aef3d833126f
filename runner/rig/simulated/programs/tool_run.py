"""One run of a tool: its arguments, the game that it means, and its reply."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any, NamedTuple

from runner.rig.simulated.arguments import Arguments, Refusal
from runner.rig.simulated.mod.mod import ModdedGame
from runner.rig.simulated.world import World

Reply = dict[str, Any]
START_SECONDS = 0.02
ATTACH_SECONDS = 5


def six_digits(value: float) -> float:
    """A float as the tools print it: six significant digits, and a whole one as an integer."""
    rounded = float(f"{value:g}")
    return int(rounded) if isfinite(rounded) and rounded.is_integer() else rounded


@dataclass
class ToolRun:
    world: World
    given: Arguments
    env: Mapping[str, str]

    def find_game(self) -> ModdedGame | None:
        games = self.world.games
        if self.given.has("--pid"):
            return games.get(self.given.integer("--pid"))
        if len(games) > 1:
            raise Refusal("Several KH2 processes are running; choose one with --pid")
        return next(iter(games.values()), None)

    def game(self) -> ModdedGame:
        if game := self.find_game():
            return game
        raise Refusal("Could not attach to the KH2 process")

    async def game_with_retries(self) -> ModdedGame:
        if self.find_game() is None:
            await asyncio.sleep(ATTACH_SECONDS)
        return self.game()


class ToolCommand(NamedTuple):
    handler: Callable[[ToolRun], Awaitable[Reply]]
    flags: str = "--pid"
    switches: str = ""


async def answer(
    commands: Mapping[str, ToolCommand], world: World, args: Sequence[str], env: Mapping[str, str]
) -> str:
    """Run the command, which is one or two words long, and give what the tool prints."""
    await asyncio.sleep(START_SECONDS)
    length = 2 if " ".join(args[:2]) in commands else 1
    name = " ".join(args[:length])
    try:
        if name not in commands:
            raise Refusal(f"the simulator does not model the command `{name}`")
        handler, flags, switches = commands[name]
        call = ToolRun(world, Arguments(args[length:], flags, switches), env)
        reply = {"ok": True} | await handler(call)
    except (Refusal, OSError) as refusal:
        reply = {"ok": False, "error": str(refusal)}
    return json.dumps(reply, separators=(",", ":")) + "\r\n"
