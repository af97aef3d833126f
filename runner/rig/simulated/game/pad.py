"""The input mailbox that kh2ctl writes, and the pad as the game last saw it."""

from typing import NamedTuple


class PadInput(NamedTuple):
    buttons: int = 0
    lx: float = 0.0
    ly: float = 0.0
    rx: float = 0.0
    ry: float = 0.0


NEUTRAL = PadInput()
UNATTACHED_POLL_TICKS = 6


class Pad:
    def __init__(self) -> None:
        self.mailbox = NEUTRAL
        self.held = NEUTRAL
        self.pressed = 0  # the buttons that went down on this tick

    def sample(self, tick: int, attached: bool) -> None:
        """Without a runtime the mod looks at the mailbox only now and then."""
        self.pressed = 0
        if self.mailbox is not self.held and (attached or tick % UNATTACHED_POLL_TICKS == 0):
            self.pressed = self.mailbox.buttons & ~self.held.buttons
            self.held = self.mailbox
