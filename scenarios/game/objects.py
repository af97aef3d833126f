"""The kinds of actor that scenarios meet."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

Actor = Mapping[str, Any]  # one row of `kh2ctl entities`


class ObjectType(IntEnum):
    PLAYER = 0
    PARTY = 1
    BOSS = 3
    MOB = 4
    WEAPON = 5
    GIANT = 12


class Team(IntEnum):
    UNHITTABLE = 0
    PARTY = 1
    ENEMY = 2


class Motion(IntEnum):
    IDLE = 0
    WALK = 1
    RUN = 2
    JUMP = 3
    FALL = 4
    LAND = 5
    DOWN = 0x36


class Body(NamedTuple):
    """A player's model, with the status key and drive form that the game gives it."""

    name: str
    object_id: int
    key: int
    form: int
    keyblades: tuple[str, ...]


class Enemy(NamedTuple):
    name: str
    object_id: int


KEYBLADES = ("W_EX010_10", "W_EX010_20")
SORA = Body("P_EX100", 84, key=1, form=0, keyblades=KEYBLADES[1:])
ROXAS = Body("P_EX110", 90, key=14, form=0, keyblades=())
DUAL_WIELD = Body("P_EX110_BTLF", 803, key=14, form=10, keyblades=KEYBLADES)
BODIES = (SORA, ROXAS, DUAL_WIELD)

BOSS_PREFIX = "B_"  # how their names start
DUSK = Enemy("M_EX990", 318)
SOLDIER = Enemy("M_EX010", 301)
SHADOW = Enemy("M_EX020", 302)
AXEL = Enemy("B_EX110", 81)
THORN = Enemy("B_EX100", 307)
HALL_SECOND_WAVE_ID = 309

ENEMY_TYPES = (ObjectType.BOSS, ObjectType.MOB)
PARTY_TYPES = (ObjectType.PLAYER, ObjectType.PARTY)


def is_living(actor: Actor) -> bool:
    """Whether it is alive. Field objects, named F_..., can have HP and do not count."""
    return bool(actor["hp"] > 0 and not actor["name"].startswith("F_"))


def is_live_enemy(actor: Actor) -> bool:
    return actor["objectType"] in ENEMY_TYPES and is_living(actor)


def is_live_thorn(actor: Actor) -> bool:
    """Twilight Thorn is of neither enemy type, so only a route's fight counts it as one."""
    is_thorn = (actor["objectType"], actor["objectId"]) == (ObjectType.GIANT, THORN.object_id)
    return is_thorn and is_living(actor)


def route_enemies(actors: Iterable[Actor]) -> list[Actor]:
    return [actor for actor in actors if is_live_enemy(actor) or is_live_thorn(actor)]


def address_of(actor: Actor) -> int:
    return int(actor["address"], 16)


def ground_position(actor: Actor) -> tuple[float, float]:
    return actor["position"]["x"], actor["position"]["z"]


def clones_among(actors: Iterable[Actor], own: int) -> list[Actor]:
    """The other seats' bodies. Nothing but the address tells them from the own player."""
    return [
        actor
        for actor in actors
        if address_of(actor) != own and any(actor["name"] == body.name for body in BODIES)
    ]


def actor_at(actors: Iterable[Actor], address: int) -> Actor | None:
    return next((actor for actor in actors if address_of(actor) == address), None)
