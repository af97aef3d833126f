"""How far the host scales its enemies' HP, by its runtime's mode and the number of seats."""

from typing import NamedTuple

OFF = 0
MODES = {"normal": 1, "hard": 2}
# Thousandths for mobs and for bosses, by mode and then for one, two and three seats.
_FACTORS = {
    OFF: ((1000, 1000),) * 3,
    MODES["normal"]: ((1000, 1000), (1600, 1300), (2200, 1600)),
    MODES["hard"]: ((1300, 1200), (2000, 1700), (2700, 2200)),
}


class Difficulty(NamedTuple):
    """The mode and seat count, which are fixed when the host announces a room."""

    mode: int = OFF
    players: int = 1

    def thousandths(self, *, boss: bool) -> int:
        return _FACTORS[self.mode][self.players - 1][boss]
