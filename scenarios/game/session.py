"""The seats of a session, and what the relay compares between them."""

from enum import IntFlag

HOST_SLOT = 0
SLOTS = {"player": HOST_SLOT, "friend1": 1, "friend2": 2}  # by a runtime's role
HELD_FLAG = 8  # on a pose that is kept though its owner has fallen silent


class DesyncField(IntFlag):
    """The bits of `fields` in the relay's Desync line."""

    ROOM = 1
    ENEMIES = 2
    PROGRESS = 4
    ANY = ROOM | ENEMIES | PROGRESS
