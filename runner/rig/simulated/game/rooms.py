"""The rooms: their floors, entrances, doors and enemies. Any other room is an empty square."""

from math import hypot
from typing import NamedTuple

from runner.rig.simulated.game import species
from runner.rig.simulated.game.actors import Actor, Point
from runner.rig.simulated.game.saves import SORAS_START
from runner.rig.simulated.game.species import Species
from scenarios.game import places
from scenarios.game.places import AXEL_II, COMPUTER_ROOM, HALL, Location, Site

SEAT_OFFSETS = ((0, 0), (400, 0), (200, 180))
DOOR_HALF_WIDTH = 110
TRIGGER_RADIUS = 200


class Wave(NamedTuple):
    """Enemies that appear together: at once, after some deaths, or at a trigger point."""

    species: Species
    points: tuple[tuple[float, float], ...]
    after_deaths: int = 0
    trigger: Point | None = None


class RoomDoor(NamedTuple):
    x: float
    z: float
    to: Location

    def is_crossed_by(self, body: Actor) -> bool:
        return body.z < self.z and abs(body.x - self.x) < DOOR_HALF_WIDTH


class RoomLayout(NamedTuple):
    title: str
    walls: tuple[float, float, float, float] = (-1200, -1200, 1200, 1200)  # least, greatest x, z
    is_round: bool = False
    entry: Point = (-200, 0, 300)
    camera_yaw: float = 2.6
    load_seconds: float = 1.2
    intro_seconds: float = 0
    waves: tuple[Wave, ...] = ()
    site: Site | None = None
    door: RoomDoor | None = None
    after_victory: Location | None = None
    checkpoint: Location | None = None
    is_modelled: bool = True

    def entry_for(self, slot: int) -> Point:
        (x, y, z), (dx, dz) = self.entry, SEAT_OFFSETS[slot]
        return x + dx, y, z + dz

    def confine(self, actor: Actor) -> None:
        left, near, right, far = self.walls
        x, z = actor.x, actor.z
        if self.is_round:
            if (distance := hypot(x, z)) > right:
                actor.x, actor.z = x * right / distance, z * right / distance
        elif not (left <= x <= right and near <= z <= far):
            actor.x, actor.z = min(max(x, left), right), min(max(z, near), far)


def _courtyard(kind: Species, trigger: Point, *offsets: tuple[float, float]) -> RoomLayout:
    points = tuple((trigger[0] + dx, trigger[2] + dz) for dx, dz in offsets)
    return RoomLayout(
        "Courtyard",
        walls=(-3400, -2300, 2000, 2000),
        entry=(places.SHADOW_TRIGGER[0], places.SHADOW_TRIGGER[1], 1600),
        camera_yaw=3.0,
        waves=(Wave(kind, points, trigger=trigger),),
    )


_ROOMS = {
    COMPUTER_ROOM: RoomLayout(
        "Computer Room",
        walls=(-600, -830, 600, 500),
        entry=(0, 0, 200),
        camera_yaw=-2.2,
        door=RoomDoor(*places.HALL_DOOR, to=HALL.location),
    ),
    HALL.location: RoomLayout(
        "Basement Hall",
        walls=(-900, -700, 900, 700),
        entry=(-200, 0, 480),
        camera_yaw=2.75,
        load_seconds=0.6,
        intro_seconds=2,
        waves=(
            Wave(species.DUSK, ((-500, -100), (-250, -350), (250, -350), (500, -100))),
            Wave(species.SECOND_WAVE, ((450, 0), (-450, 0)), after_deaths=3),
        ),
        site=HALL,
        after_victory=AXEL_II.location,
        checkpoint=COMPUTER_ROOM,
    ),
    AXEL_II.location: RoomLayout(
        "Axel II",
        walls=(-680, -680, 680, 680),
        is_round=True,
        camera_yaw=-2.7,
        load_seconds=0.28,
        intro_seconds=5.02,
        waves=(Wave(species.AXEL, ((0, -500),)),),
        site=AXEL_II,
        after_victory=COMPUTER_ROOM,
        checkpoint=COMPUTER_ROOM,
    ),
    places.COURTYARD_SHADOWS: _courtyard(
        species.SHADOW, places.SHADOW_TRIGGER, *((200 * n, 80 * abs(n) - 400) for n in range(-2, 3))
    ),
    places.COURTYARD_SOLDIERS: _courtyard(
        species.SOLDIER, places.SOLDIER_TRIGGER, (-200, 250), (0, -300), (200, 250)
    ),
    Location(*places.GARDEN_OF_ASSEMBLAGE, 0, 0, 0, 0): RoomLayout("Garden of Assemblage"),
    SORAS_START: RoomLayout("Sora's save point"),
}


def usual_location(world: int, room: int) -> Location:
    """The room with the programs that a save gives it."""
    known = (location for location in _ROOMS if location[:2] == (world, room))
    return next(known, Location(world, room, 0, 0, 0, 0))


def room_at(location: Location) -> RoomLayout:
    """The battle program decides what happens in a room; without a known one it is empty."""
    same_floor = {key.btl: room for key, room in _ROOMS.items() if key[:2] == location[:2]}
    if location.btl in same_floor:
        return same_floor[location.btl]
    floor = next(iter(same_floor.values()), RoomLayout(f"Room {location.logged_room}"))
    return floor._replace(
        waves=(), site=None, intro_seconds=0, after_victory=None, is_modelled=False
    )
