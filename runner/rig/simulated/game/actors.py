"""Actors and their status records, as structures laid over the game's memory."""

import ctypes
from math import atan2, hypot
from random import Random
from typing import NamedTuple

from runner.rig.simulated.game.memory import AddressSpace, layout
from scenarios.game.actor_list import split_link
from scenarios.game.memory import (
    STATUS_COUNT,
    STATUS_POOL,
    STATUS_SIZE,
    ActorAt,
    ObjentryAt,
    StatusAt,
)
from scenarios.game.objects import Body, ObjectType, Team
from scenarios.game.save import SAVE, form_row
from scenarios.game.simulator import ACTORS, OBJENTRIES

Point = tuple[float, float, float]
ON_GROUND, IN_AIR = 2, 3
KEYBLADE_ID = 104


class ActorModel(NamedTuple):
    name: str
    object_id: int
    type: ObjectType


class Stance(NamedTuple):
    """Where an actor stands and what it plays: all that another seat needs to show it."""

    x: float
    y: float
    z: float
    facing: float
    motion: int
    motion_time: float


class StatusRecord(ctypes.Structure):
    hp: int
    address: int
    index: int

    _fields_ = layout(hp=StatusAt.HP, max_hp=StatusAt.MAX_HP, form_row=StatusAt.FORM_ROW)


class _Objentry(ctypes.Structure):
    _fields_ = (
        *layout(object_id=ObjentryAt.ID, type=ObjentryAt.TYPE),
        ("_before_name", ctypes.c_uint8 * (ObjentryAt.NAME_OFFSET - ObjentryAt.TYPE.offset - 1)),
        ("name", ctypes.c_char * ObjentryAt.NAME_LENGTH),
    )


class Actor(ctypes.Structure):
    """An actor without a status record, such as a weapon, has -1 HP."""

    motion: int
    address: int
    model: ActorModel
    status: StatusRecord
    weapons: list[Actor]

    _fields_ = layout(
        motion=ActorAt.MOTION,
        motion_time=ActorAt.MOTION_TIME,
        team=ActorAt.TEAM,
        status_pointer=ActorAt.STATUS,
        x=ActorAt.POSITION[0],
        y=ActorAt.POSITION[1],
        z=ActorAt.POSITION[2],
        facing=ActorAt.FACING,
        move_state=ActorAt.MOVE_STATE,
        objentry=ActorAt.OBJENTRY,
        flags=ActorAt.FLAGS,
        next=ActorAt.NEXT,
        target_handle=ActorAt.TARGET,
        ignore_hits=ActorAt.IGNORE_HIT_TIMER,
        form=ActorAt.FORM,
    )

    @property
    def handle(self) -> int:
        return 0x84000000 | self.address & 0x1FFFFFF

    @property
    def label(self) -> str:
        return f"{self.model.name}@{self.address:X}"

    @property
    def controller(self) -> int:
        """An address for log lines. Nothing lies there."""
        return self.address + 0xE00

    @property
    def stance(self) -> Stance:
        return Stance(self.x, self.y, self.z, self.facing, self.motion, self.motion_time)

    def move_to(self, stance: Stance) -> None:
        self.x, self.y, self.z, self.facing, _, _ = stance

    def play(self, motion: int) -> None:
        if self.motion != motion:
            self.motion, self.motion_time = motion, 0.0

    def distance(self, other: Actor | Stance) -> float:
        return hypot(other.x - self.x, other.z - self.z)

    def step_toward(self, x: float, z: float, speed: float, keep: float = 0.0) -> bool:
        """Face a point and take a step, stopping `keep` short of it. True once there."""
        dx, dz = x - self.x, z - self.z
        distance = hypot(dx, dz)
        if distance > 0:
            self.facing = atan2(dx, dz)
        if distance > keep:
            share = min(speed, distance - keep) / distance
            self.x += dx * share
            self.z += dz * share
        return not distance - speed > keep


class ActorPool:
    """The active list of one room, and the memory its actors live in."""

    def __init__(self, game_memory: AddressSpace, random: Random) -> None:
        self.actors: list[Actor] = []
        self._memory, self._random = game_memory, random
        self._free_slots: list[int] = []
        self._used_slots: list[int] = []
        self._free_statuses: list[int] = []
        self.clear()

    def clear(self) -> None:
        """Free every actor. An address comes back in a later room, but not in the next."""
        self.actors = []
        self._free_slots = [n for n in range(ACTORS.slots) if n not in self._used_slots]
        self._random.shuffle(self._free_slots)
        self._used_slots = []
        self._free_statuses = list(range(STATUS_COUNT))

    def new_status(self, hp: int, max_hp: int) -> StatusRecord:
        index = self._free_statuses.pop()
        rva = STATUS_POOL + index * STATUS_SIZE
        self._memory.clear(rva, STATUS_SIZE)
        status = StatusRecord.from_buffer(self._memory.image, rva)
        status.address, status.index = self._memory.base + rva, index
        status.hp, status.max_hp = hp, max_hp
        return status

    def add(
        self, model: ActorModel, position: Point, team: Team, status: StatusRecord | None
    ) -> Actor:
        slot = self._free_slots.pop()
        self._used_slots.append(slot)
        rva = ACTORS.start + slot * ACTORS.size
        entry_rva = OBJENTRIES.start + slot * OBJENTRIES.size
        entry = _Objentry.from_buffer(self._memory.image, entry_rva)
        entry.object_id, entry.type, entry.name = model.object_id, model.type, model.name.encode()
        self._memory.clear(rva, ACTORS.size)
        actor = Actor.from_buffer(self._memory.image, rva)
        actor.address, actor.objentry = self._memory.base + rva, self._memory.base + entry_rva
        actor.model, actor.team, actor.move_state, actor.weapons = model, team, ON_GROUND, []
        actor.x, actor.y, actor.z = position
        actor.status = StatusRecord(hp=-1, max_hp=-1) if status is None else status
        actor.status_pointer = 0 if status is None else status.address
        self.actors.append(actor)
        self.link()
        return actor

    def link(self) -> None:
        """Chain the actors in memory, in the order of the list."""
        following = 0
        for actor in reversed(self.actors):
            actor.next, following = following, 0x80000000 | actor.address & 0x7FFFFFFF
            index, low = split_link(following)
            self._memory.link_table[index] = actor.address - low
        self._memory.globals.list_tail = self.actors[-1].address if self.actors else 0

    def add_body(self, body: Body, position: Point, status: StatusRecord) -> Actor:
        """What the game's constructor does for a player, whether that is its own or a clone."""
        model = ActorModel(body.name, body.object_id, ObjectType.PLAYER)
        actor = self.add(model, position, Team.PARTY, status)
        actor.form = body.form
        if body.form:
            status.form_row = 0x80000000 | SAVE + form_row(body.form)
        for number, name in enumerate(body.keyblades):
            weapon = ActorModel(name, KEYBLADE_ID + number, ObjectType.WEAPON)
            actor.weapons.append(self.add(weapon, position, Team.UNHITTABLE, None))
        return actor

    def carry_weapons(self) -> None:
        for actor in self.actors:
            for weapon in actor.weapons:
                weapon.x, weapon.y, weapon.z = actor.x, actor.y - 90, actor.z

    def find(self, address: int) -> Actor | None:
        return next((actor for actor in self.actors if actor.address == address), None)
