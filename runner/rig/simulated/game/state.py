"""What a game's player and enemies can see of it."""

from random import Random

from runner.rig.simulated.game.actors import ActorPool
from runner.rig.simulated.game.memory import AddressSpace
from runner.rig.simulated.game.rooms import RoomLayout
from scenarios.game.memory import KINDS, REACTION_COMMAND, SAVE_REACTION


class GameState:
    def __init__(self, memory: AddressSpace, random: Random) -> None:
        self.memory, self.random = memory, random
        self.state = memory.globals
        self.actor_pool = ActorPool(memory, random)
        self.room = RoomLayout("")
        self.frame = 0

    @property
    def reaction(self) -> int:
        """The reaction word, which can be stale."""
        kind = KINDS[REACTION_COMMAND.kind]
        return int(kind.unpack_from(self.memory.image, REACTION_COMMAND.offset)[0])

    @property
    def offers_reaction(self) -> bool:
        """There are no save points here, so their id is stale. Any other has been poked in."""
        return self.reaction not in (0, SAVE_REACTION)
