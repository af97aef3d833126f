"""The enemies. Names, HP and attacks follow the reference; their temper is the simulator's own."""

from typing import NamedTuple

from runner.rig.simulated.game.actors import ActorModel
from scenarios.game import objects
from scenarios.game.objects import ObjectType


class EnemyAttack(NamedTuple):
    motion: int
    attack_id: int
    damage: int


class Species(NamedTuple):
    model: ActorModel
    hp: int
    attacks: tuple[EnemyAttack, ...]
    speed: float  # units a frame
    pause: tuple[float, float]  # seconds between two moves
    breather: float  # seconds for which an attacked seat is then left alone
    leaves_hp: int  # it holds back an attack that would leave a seat with less
    dodge_frames: int = 0  # once hit, it slips away and cannot be hit for this long
    guards: bool = False  # it blocks a player's blows until it has struck that player
    sweeps: bool = False  # its swing also hits whoever stands by its target


DUSK = Species(
    ActorModel(*objects.DUSK, ObjectType.MOB),
    hp=25,
    attacks=(EnemyAttack(201, 17, 3), EnemyAttack(202, 18, 6)),
    speed=4,
    pause=(1.5, 3),
    breather=8,
    leaves_hp=10,
    dodge_frames=90,
)
SECOND_WAVE = DUSK._replace(
    model=ActorModel("M_EX900", objects.HALL_SECOND_WAVE_ID, ObjectType.MOB),
    hp=37,
    attacks=(EnemyAttack(201, 73, 4),),
    dodge_frames=60,
)
SOLDIER = Species(
    ActorModel(*objects.SOLDIER, ObjectType.MOB),
    hp=39,
    attacks=(EnemyAttack(201, 10, 12), EnemyAttack(202, 11, 12)),
    speed=4,
    pause=(1, 2),
    breather=6,
    leaves_hp=-99,
)
SHADOW = Species(
    ActorModel(*objects.SHADOW, ObjectType.MOB),
    hp=20,
    attacks=(EnemyAttack(201, 12, 2),),
    speed=4,
    pause=(1, 2),
    breather=3,
    leaves_hp=1,
)
AXEL = Species(
    ActorModel(*objects.AXEL, ObjectType.BOSS),
    hp=345,
    attacks=(EnemyAttack(201, 12, 6),),
    speed=8,
    pause=(2, 3.5),
    breather=4,
    leaves_hp=1,
    guards=True,
    sweeps=True,
)
