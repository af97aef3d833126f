"""What a game's player and enemies can see of it."""

from random import Random

from runner.rig.simulated.game.actors import ActorPool
from runner.rig.simulated.game.memory import AddressSpace
from runner.rig.simulated.game.rooms import RoomLayout


class GameState:
    def __init__(self, memory: AddressSpace, random: Random) -> None:
        self.memory, self.random = memory, random
        self.state = memory.globals
        self.actor_pool = ActorPool(memory, random)
        self.room = RoomLayout("")
        self.frame = 0
