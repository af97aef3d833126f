"""One enemy. Its brain is a generator that yields how many frames to wait before going on."""

from collections.abc import Generator, Iterator
from math import cos, hypot, sin, tau
from typing import Protocol

from runner.rig.simulated.clock import ticks
from runner.rig.simulated.game.actors import Actor
from runner.rig.simulated.game.attack_turns import AttackTurns
from runner.rig.simulated.game.species import EnemyAttack, Species
from runner.rig.simulated.game.state import GameState
from scenarios.game.objects import Motion, ObjectType, Team

STRIDE = 3  # frames between two steps
SEARCH_EVERY = 90
LONGEST_CHASE = ticks(6)
ATTACK_RANGE, ATTACK_REACH, CLOSES_TO = 280, 260, 110
ATTACK_LANDS, ATTACK_FRAMES = 30, 48
DODGE_DISTANCE = 420
BOSS_CLEARANCE = 640


class EnemyHooks(Protocol):
    """Where an enemy calls the mod."""

    def search_target(self, enemy: SimulatedEnemy) -> Actor | None: ...

    def owner_hp(self, body: Actor) -> int: ...

    def enemy_strikes(self, enemy: SimulatedEnemy, victim: Actor, attack: EnemyAttack) -> None: ...


class SimulatedEnemy:
    def __init__(
        self,
        game: GameState,
        hooks: EnemyHooks,
        turns: AttackTurns,
        species: Species,
        actor: Actor,
        spawn: int,
    ) -> None:
        self.species, self.actor, self.spawn = species, actor, spawn
        self.net_id = 0
        self.died_at: int | None = None
        self.driven = False  # by the host's stream, in place of the brain
        self.keeps_its_brain = False  # even while it is driven
        self.target: Actor | None = None
        self.pending_attack: EnemyAttack | None = None
        self._game, self._hooks, self._turns = game, hooks, turns
        self.is_guarding = species.guards  # against this game's player
        self._group = 1 << species.model.type
        self._wait = self._pause()
        self._brain: Iterator[int] = self._live()

    @property
    def can_be_hit(self) -> bool:
        actor = self.actor
        is_open = actor.ignore_hits <= 0 and not self.is_guarding
        return actor.status.hp > 0 and actor.team == Team.ENEMY and is_open

    def update(self, frozen_groups: int) -> None:
        actor = self.actor
        actor.motion_time += 1
        if actor.ignore_hits > 0:
            actor.ignore_hits -= 1
        if frozen_groups & self._group:
            return
        if self.pending_attack and actor.motion_time >= ATTACK_LANDS:
            self._land(self.pending_attack)
        if not self.driven or self.keeps_its_brain:
            self._wait -= 1
            if self._wait <= 0:
                self._wait = next(self._brain)

    def recoil(self) -> None:
        """An attack that has begun is carried through."""
        self.actor.ignore_hits = self.species.dodge_frames
        if self.species.dodge_frames and not self.pending_attack:
            self._wait, self._brain = 0, self._dodge()

    def think_afresh(self) -> None:
        self.driven, self.pending_attack = False, None
        self.actor.play(Motion.IDLE)
        self._wait, self._brain = self._pause(), self._live()

    def _land(self, attack: EnemyAttack) -> None:
        self.pending_attack = None
        for victim in self._bodies() if self.species.sweeps else filter(None, [self.target]):
            is_exposed = victim.team == Team.PARTY and victim.ignore_hits <= 0
            in_reach = is_exposed and self.actor.distance(victim) <= ATTACK_REACH
            if in_reach and (victim is self.target or self._may_attack(attack, victim)):
                self._hooks.enemy_strikes(self, victim, attack)

    def _bodies(self) -> list[Actor]:
        return [a for a in self._game.actor_pool.actors if a.model.type == ObjectType.PLAYER]

    def _pause(self) -> int:
        return ticks(self._game.random.uniform(*self.species.pause))

    def _live(self) -> Iterator[int]:
        while True:
            target = yield from self._chase()
            attack = self._game.random.choice(self.species.attacks)
            if target is not None and self._may_attack(attack, target):
                yield from self._attack(attack, target)
            self.actor.play(Motion.IDLE)
            yield self._pause()
            if self.species.model.type == ObjectType.BOSS:
                yield from self._run_to(*self._far_side(), 2 * self.species.speed)
                yield self._pause()

    def _may_attack(self, attack: EnemyAttack, target: Actor) -> bool:
        hp = self._hooks.owner_hp(target)
        return self._turns.take(self.species, attack, target.address, hp, self._game.frame)

    def _chase(self) -> Generator[int, None, Actor | None]:
        actor, target = self.actor, None
        for frame in range(0, LONGEST_CHASE, STRIDE):
            if frame % SEARCH_EVERY == 0:
                target = self.target = self._hooks.search_target(self)
                actor.target_handle = 0 if target is None else target.handle
            if target is None:
                break
            if actor.step_toward(target.x, target.z, STRIDE * self.species.speed, ATTACK_RANGE):
                return target
            actor.play(Motion.RUN)
            yield STRIDE
        return None

    def _attack(self, attack: EnemyAttack, target: Actor) -> Iterator[int]:
        self.actor.play(attack.motion)
        self.pending_attack = attack
        for _ in range(0, ATTACK_LANDS, STRIDE):
            self.actor.step_toward(target.x, target.z, 2 * STRIDE * self.species.speed, CLOSES_TO)
            yield STRIDE
        yield ATTACK_FRAMES - ATTACK_LANDS

    def _run_to(self, x: float, z: float, speed: float) -> Iterator[int]:
        self.actor.play(Motion.RUN)
        while not self.actor.step_toward(x, z, STRIDE * speed):
            yield STRIDE
        self.actor.play(Motion.IDLE)

    def _dodge(self) -> Iterator[int]:
        left, near, right, far = self._game.room.walls
        angle = self._game.random.uniform(0, tau)
        x = min(max(self.actor.x + DODGE_DISTANCE * sin(angle), left), right)
        z = min(max(self.actor.z + DODGE_DISTANCE * cos(angle), near), far)
        yield from self._run_to(x, z, 2 * self.species.speed)
        yield from self._live()

    def _far_side(self) -> tuple[float, float]:
        """A place on the rim, clear of every seat, and nearer to another than to the last one."""
        bodies = self._bodies()
        last = bodies[0] if self.target is None else self.target
        radius, turn = self._game.room.walls[2], self._game.random.uniform(0, tau)

        def merit(point: tuple[float, float]) -> tuple[float, float]:
            nearest = min(hypot(body.x - point[0], body.z - point[1]) for body in bodies)
            from_last = hypot(last.x - point[0], last.z - point[1])
            return min(nearest, BOSS_CLEARANCE), from_last - nearest

        angles = (turn + tau * step / 24 for step in range(24))
        return max(((radius * sin(angle), radius * cos(angle)) for angle in angles), key=merit)
