"""A room's fight: its waves, its corpses and how hard its enemies press."""

from math import hypot
from typing import TYPE_CHECKING

from runner.rig.simulated.clock import SLOW_EVERY, ticks
from runner.rig.simulated.game.actors import Actor
from runner.rig.simulated.game.enemy import Enemy
from runner.rig.simulated.game.rooms import TRIGGER_RADIUS, Wave
from runner.rig.simulated.game.species import Attack, Species
from scenarios.game.memory import DEAD_FLAG
from scenarios.game.objects import Motion, Team

if TYPE_CHECKING:
    from runner.rig.simulated.game.game import Game

CORPSE_FRAMES = ticks(2)
PATIENCE = ticks(120)
REGULAR_BATTLE, FORCED_BATTLE = 1, 2


class Encounter:
    def __init__(self, game: Game, waves: tuple[Wave, ...]) -> None:
        self.spawned: dict[int, Enemy] = {}  # by spawn index, the dead included
        self.living: list[Enemy] = []
        self.corpses: list[Enemy] = []
        self._game = game
        self._spawns = [(wave, point) for wave in waves for point in wave.points]
        self._waiting = list(waves)
        self._left_alone_until: dict[int, int] = {}  # both by the address of a seat's body
        self._spared_since: dict[int, int] = {}
        for wave in waves:
            if not wave.after_deaths and not wave.trigger:
                self._bring(wave)

    @property
    def is_won(self) -> bool:
        return not self.living and len(self.spawned) == len(self._spawns)

    def update(self, frozen_groups: int) -> None:
        game = self._game
        for enemy in self.living:
            if enemy.actor.status.hp <= 0:
                self.bury(enemy)
            else:
                enemy.update(frozen_groups)
        if self.corpses and game.frame - (self.corpses[0].died_at or 0) >= CORPSE_FRAMES:
            gone = self.corpses.pop(0)
            game.stage.actors.remove(gone.actor)
            game.mod.enemies.left_the_list(gone)
        if self._waiting and game.frame % SLOW_EVERY == 0 and not game.mod.session.is_client:
            for wave in [wave for wave in self._waiting if self._is_due(wave)]:
                self._bring(wave)

    def spawn(self, index: int) -> Enemy:
        game, (wave, (x, z)) = self._game, self._spawns[index]
        status = game.stage.new_status(wave.species.hp, wave.species.hp)
        position = x, wave.trigger[1] if wave.trigger else 0, z
        actor = game.stage.add(wave.species.model, position, Team.ENEMY, status)
        enemy = self.spawned[index] = Enemy(game, wave.species, actor, index)
        self.living = [*self.living, enemy]
        game.state.battle = FORCED_BATTLE if game.room.site else REGULAR_BATTLE
        return enemy

    def bury(self, enemy: Enemy) -> None:
        enemy.died_at, enemy.actor.status.hp = self._game.frame, 0
        enemy.actor.flags |= DEAD_FLAG
        enemy.actor.play(Motion.DOWN)
        self.living = [other for other in self.living if other is not enemy]
        self.corpses.append(enemy)
        if not self.living:
            self._game.state.battle = 0
        self._game.mod.enemies.died(enemy)
        if self.is_won:
            self._game.mod.mission.won()

    def permits(self, species: Species, attack: Attack, target: Actor) -> bool:
        """Enemies take turns on a seat, and for a long while they spare one that is weak."""
        frame, seat = self._game.frame, target.address
        if frame < self._left_alone_until.get(seat, 0):
            return False
        if self._game.mod.avatars.owner_hp(target) - attack.damage >= species.leaves_hp:
            self._spared_since.pop(seat, None)
        elif frame - self._spared_since.setdefault(seat, frame) < PATIENCE:
            return False
        self._left_alone_until[seat] = frame + ticks(species.breather)
        return True

    def _is_due(self, wave: Wave) -> bool:
        if wave.trigger is None:
            return len(self.spawned) - len(self.living) >= wave.after_deaths
        body = self._game.player.actor
        return hypot(body.x - wave.trigger[0], body.z - wave.trigger[2]) <= TRIGGER_RADIUS

    def _bring(self, wave: Wave) -> None:
        self._waiting.remove(wave)
        for index, (owner, _) in enumerate(self._spawns):
            if owner is wave and index not in self.spawned:
                self.spawn(index)
