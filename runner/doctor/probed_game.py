"""The game that the doctor probes."""

from dataclasses import dataclass

from runner.control.game import Game
from runner.play.stage import Stage
from runner.rig.config import RigConfig
from runner.rig.interface import RigError
from scenarios.game.memory import OWN_PLAYER, spell_address
from scenarios.game.objects import Actor, actor_at


class NotTried(Exception):
    """A probe does not apply here. The message says why."""


@dataclass(frozen=True)
class ProbedGame:
    config: RigConfig
    stage: Stage
    game: Game

    async def own_actor(self) -> Actor:
        (own,) = await self.game.memory.read(OWN_PLAYER)
        if actor := actor_at(await self.game.actors(), own):
            return actor
        raise RigError(f"entities lists no actor at the player pointer, {spell_address(own)}")

    async def position(self) -> list[float]:
        position = (await self.own_actor())["position"]
        return [position[axis] for axis in "xyz"]


def expect(what: str, found: object, assumed: object) -> None:
    if found != assumed:
        raise RigError(f"{what} is {found!r}, where the runner assumes {assumed!r}")
