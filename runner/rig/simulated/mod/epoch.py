"""The host numbers each room that it announces. That number is the room's epoch."""

from runner.rig.simulated.game.game import SimulatedGame


class CurrentEpoch:
    """The last epoch that this seat announced or arrived in; 0 is none."""

    def __init__(self, game: SimulatedGame) -> None:
        self._game = game
        self.forget()

    def forget(self) -> None:
        self.number = 0
        self._transition = -1

    def begin(self, number: int) -> None:
        self.number, self._transition = number, self._game.transitions

    @property
    def is_settled(self) -> bool:
        """Whether this seat is still in the room of that epoch."""
        return self._transition == self._game.transitions

    def is_in(self, number: int) -> bool:
        return number == self.number and self.is_settled
