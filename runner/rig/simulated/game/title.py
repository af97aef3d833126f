"""From the logos to a chosen save."""

from typing import Literal

from runner.rig.simulated.clock import ticks
from runner.rig.simulated.game.saves import LAST_USED, NEW_GAME, SLOTS, SaveSlot
from scenarios.game.pad import BUTTONS

LOGO_TICKS = ticks(35)
MENU_ROWS = ("NEW GAME", "LOAD")

Page = Literal["logos", "menu", "saves"]


class TitleScreen:
    def __init__(self) -> None:
        self.page: Page = "logos"
        self.row = 0
        self._age = 0

    def tick(self, pressed: int) -> SaveSlot | None:
        """The save to load, once one is chosen."""
        self._age += 1
        if self._age == LOGO_TICKS:
            self.page = "menu"
        if not pressed or self.page == "logos":
            return None
        rows = len(MENU_ROWS if self.page == "menu" else SLOTS)
        move = bool(pressed & BUTTONS["down"]) - bool(pressed & BUTTONS["up"])
        self.row = (self.row + move) % rows
        if pressed & BUTTONS["cancel"]:
            self.page, self.row = "menu", 0
        elif pressed & BUTTONS["confirm"]:
            if self.page == "saves":
                return SLOTS[self.row]
            if self.row == 0:
                return NEW_GAME
            self.page, self.row = "saves", LAST_USED
        return None
