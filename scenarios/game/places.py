"""The rooms that scenarios visit."""

from typing import NamedTuple


class Location(NamedTuple):
    world: int
    room: int
    door: int
    map: int
    btl: int
    evt: int

    @property
    def logged_room(self) -> str:
        """The world and room as logs write them."""
        return f"{self.world:02X}/{self.room:02X}"


class Site(NamedTuple):
    """A prologue room in which the mod builds one body for each seat."""

    name: str
    location: Location
    mission: str


COMPUTER_ROOM = Location(2, 21, 99, 2, 0, 0)
HALL = Site("tt19-134", Location(2, 19, 0, 134, 134, 134), "TT19_MS602.bar")
AXEL_II = Site("tt20-137", Location(2, 20, 0, 137, 137, 137), "TT20_MS603.bar")
COURTYARD_SHADOWS = Location(5, 6, 0, 1, 1, 0)
COURTYARD_SOLDIERS = Location(5, 6, 0, 1, 2, 0)
GARDEN_OF_ASSEMBLAGE = (4, 26)
TWILIGHT_THORN_ROOM = (2, 34)
# A player beyond this y there has fallen through the floor.
TWILIGHT_THORN_FLOOR = 1000

# Where the host must stand for each courtyard wave to appear, as (x, y, z).
SHADOW_TRIGGER = (-14.0, -286.0, 1300.0)
SOLDIER_TRIGGER = (-2850.0, 0.0, -1650.0)
# The Computer Room's door to the Hall, as (x, z). It is crossed toward -z.
HALL_DOOR = (-234.0, -785.0)
# The way there from the save point.
HALL_APPROACH = ((-385.0, -5.0), (-250.0, -760.0))
