"""Say in the game's log when play reaches something that the simulator does not have."""

from runner.rig.simulated.mod.mod_part import ModPart
from scenarios.game.pad import BUTTONS
from scenarios.game.simulator import NOT_MODELLED

# In the real game these work the command menu and its shortcuts.
DEAD_BUTTONS = ("l1", "l2", "r2", "up", "down", "left", "right")


class Unmodelled(ModPart):
    _said: frozenset[str] = frozenset()  # in this room

    def enter_room(self) -> None:
        self._said = frozenset()
        if not self.game.room.is_modelled:
            world, room, _, _, btl, _ = self.game.location
            self._note(f"room [{world}, {room}] with btl {btl}")

    def frame(self) -> None:
        if pressed := self.game.pad.pressed:
            for button in DEAD_BUTTONS:
                if pressed & BUTTONS[button]:
                    self._note(f"what the {button} button does")

    def _note(self, what: str) -> None:
        if what not in self._said:
            self._said |= {what}
            self.log(NOT_MODELLED + what)
