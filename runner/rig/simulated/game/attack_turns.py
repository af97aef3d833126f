"""When an enemy may attack. The limits are the simulator's own, so that simple bots survive."""

from runner.rig.simulated.clock import ticks
from runner.rig.simulated.game.species import EnemyAttack, Species

SPARING_FRAMES = ticks(120)


class AttackTurns:
    """The enemies of a room take turns on a seat, and for a long while spare one that is weak."""

    def __init__(self) -> None:
        self._left_alone_until: dict[int, int] = {}  # both by the address of a seat's body
        self._spared_since: dict[int, int] = {}

    def take(self, species: Species, attack: EnemyAttack, body: int, hp: int, frame: int) -> bool:
        """Whether the attack on that body, whose owner has that HP, may begin now."""
        if frame < self._left_alone_until.get(body, 0):
            return False
        if hp - attack.damage >= species.leaves_hp:
            self._spared_since.pop(body, None)
        elif frame - self._spared_since.setdefault(body, frame) < SPARING_FRAMES:
            return False
        self._left_alone_until[body] = frame + ticks(species.breather)
        return True
