"""The part of a game's state that its player and enemies use."""

from random import Random

from runner.rig.simulated.game.actors import ActorPool
from runner.rig.simulated.game.memory import AddressSpace
from runner.rig.simulated.game.rooms import RoomLayout
from scenarios.game.memory import SAVE_REACTION


class GameState:
    def __init__(self, memory: AddressSpace, random: Random) -> None:
        self.memory, self.random = memory, random
        self.state = memory.globals
        self.actor_pool = ActorPool(memory, random)
        self.room = RoomLayout("")
        self.frame = 0

    @property
    def offers_reaction(self) -> bool:
        """Only a poke offers one here. The save point's id, left from the boot, is stale."""
        return self.state.reaction not in (0, SAVE_REACTION)
