"""Ways in which a real PC or a newer game may differ, for the runner to cope with."""

from dataclasses import dataclass, field
from typing import Literal

from scenarios.game.overrides import Overrides

WindowQuirk = Literal["none", "shown", "black"]
BootQuirk = Literal["boots", "exits", "stalls", "crashes", "fails-to-launch", "crashes-at-launch"]


@dataclass(frozen=True)
class Quirks:
    # What a screen recorder sees of a game.
    window: WindowQuirk = "none"
    # What a game does when it is launched while another is still booting.
    beside_another: BootQuirk = "boots"
    # Channel versions, SAVE and the addresses of `GLOBALS` can change. Record offsets cannot.
    update: Overrides = field(default_factory=Overrides)
