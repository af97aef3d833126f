"""A room's fight: its waves of enemies and their corpses."""

from math import hypot
from typing import Protocol

from runner.rig.simulated.clock import SLOW_EVERY, ticks
from runner.rig.simulated.game.actors import Actor
from runner.rig.simulated.game.attack_turns import AttackTurns
from runner.rig.simulated.game.enemy import EnemyHooks, SimulatedEnemy
from runner.rig.simulated.game.rooms import TRIGGER_RADIUS, Wave
from runner.rig.simulated.game.state import GameState
from scenarios.game.memory import DEAD_FLAG
from scenarios.game.objects import Motion, Team

CORPSE_FRAMES = ticks(2)
REGULAR_BATTLE, FORCED_BATTLE = 1, 2


class EncounterHooks(EnemyHooks, Protocol):
    """Where a room's fight calls the mod."""

    def allows_waves(self) -> bool: ...

    def enemy_died(self, enemy: SimulatedEnemy) -> None: ...

    def corpse_removed(self, enemy: SimulatedEnemy) -> None: ...

    def fight_won(self) -> None: ...


class Encounter:
    def __init__(self, game: GameState, hooks: EncounterHooks, waves: tuple[Wave, ...]) -> None:
        self.spawned: dict[int, SimulatedEnemy] = {}  # by spawn index, the dead included
        self.living: list[SimulatedEnemy] = []
        self.corpses: list[SimulatedEnemy] = []
        self._game, self._hooks = game, hooks
        self._spawns = [(wave, point) for wave in waves for point in wave.points]
        self._waiting = list(waves)
        self._turns = AttackTurns()
        for wave in waves:
            if not wave.after_deaths and not wave.trigger:
                self._bring(wave)

    @property
    def is_won(self) -> bool:
        return not self.living and len(self.spawned) == len(self._spawns)

    def update(self, frozen_groups: int, player: Actor) -> None:
        game = self._game
        for enemy in self.living:
            if enemy.actor.status.hp <= 0:
                self.bury(enemy)
            else:
                enemy.update(frozen_groups)
        if self.corpses and game.frame - (self.corpses[0].died_at or 0) >= CORPSE_FRAMES:
            gone = self.corpses.pop(0)
            game.actor_pool.actors.remove(gone.actor)
            game.actor_pool.link()
            self._hooks.corpse_removed(gone)
        if self._waiting and game.frame % SLOW_EVERY == 0 and self._hooks.allows_waves():
            for wave in [wave for wave in self._waiting if self._is_due(wave, player)]:
                self._bring(wave)

    def spawn(self, index: int) -> SimulatedEnemy:
        game, (wave, (x, z)) = self._game, self._spawns[index]
        status = game.actor_pool.new_status(wave.species.hp, wave.species.hp)
        position = x, wave.trigger[1] if wave.trigger else 0, z
        actor = game.actor_pool.add(wave.species.model, position, Team.ENEMY, status)
        enemy = SimulatedEnemy(game, self._hooks, self._turns, wave.species, actor, index)
        self.spawned[index] = enemy
        self.living = [*self.living, enemy]
        game.state.battle = FORCED_BATTLE if game.room.site else REGULAR_BATTLE
        return enemy

    def bury(self, enemy: SimulatedEnemy) -> None:
        enemy.died_at, enemy.actor.status.hp = self._game.frame, 0
        enemy.actor.flags |= DEAD_FLAG
        enemy.actor.play(Motion.DOWN)
        self.living = [other for other in self.living if other is not enemy]
        self.corpses.append(enemy)
        if not self.living:
            self._game.state.battle = 0
        self._hooks.enemy_died(enemy)
        if self.is_won:
            self._hooks.fight_won()

    def _is_due(self, wave: Wave, player: Actor) -> bool:
        if wave.trigger is None:
            return len(self.spawned) - len(self.living) >= wave.after_deaths
        return hypot(player.x - wave.trigger[0], player.z - wave.trigger[2]) <= TRIGGER_RADIUS

    def _bring(self, wave: Wave) -> None:
        self._waiting.remove(wave)
        for index, (owner, _) in enumerate(self._spawns):
            if owner is wave and index not in self.spawned:
                self.spawn(index)
