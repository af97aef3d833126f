"""The host numbers and scales its enemies and publishes their HP; friends copy it. All hash it."""

from zlib import crc32

from runner.rig.simulated.game.enemy import SimulatedEnemy
from runner.rig.simulated.mod.difficulty import OFF, Difficulty
from runner.rig.simulated.mod.mod_part import ModContext, ModPart, location_fields
from runner.rig.simulated.mod.packets import Census, CensusRow, Seat, StateHashPacket
from runner.rig.simulated.mod.progress import ProgressSync
from scenarios.game.memory import DEAD_FLAG
from scenarios.game.objects import ObjectType

HASH_EVERY = 60  # frames


class EnemySync(ModPart):
    tag = "enemysync"

    def __init__(self, context: ModContext, progress: ProgressSync) -> None:
        super().__init__(context)
        self._progress = progress
        self._census = Census(0, ())  # the last one sent or received
        self._scaled: list[SimulatedEnemy] = []
        self._undying: list[SimulatedEnemy] = []  # a death is tried once
        self._difficulty = Difficulty()

    def begin_epoch(self, difficulty: Difficulty) -> None:
        self._difficulty = difficulty
        spawned = self.game.encounter.spawned.values()
        for enemy in spawned:
            enemy.net_id = 0
        self._scaled = [enemy for enemy in self._scaled if enemy in spawned]
        if difficulty.mode != OFF:
            self.log(
                f"[coop-difficulty] room role={'host' if self.session.is_host else 'client'}"
                f" mode={difficulty.mode} players={difficulty.players}"
                f" mob={difficulty.thousandths(boss=False)}"
                f" boss={difficulty.thousandths(boss=True)}"
            )

    def review(self) -> None:
        game = self.game
        on_the_second = game.frame % HASH_EVERY == 0
        if not game.is_safe:
            if on_the_second:
                self.say("native census unavailable: gameplay gate at=0 nodes=0")
            return
        if self.epoch.is_settled and self.session.is_host:
            self._take_census()
        elif self.epoch.is_in(self._census.epoch):
            self._copy_census()
        if on_the_second and self.epoch.number:
            self._report_hash()

    def died(self, enemy: SimulatedEnemy) -> None:
        if self.session.is_host and enemy.net_id:
            self._say_rationed(f"host death epoch {self.epoch.number} netId {enemy.net_id}")
            self.publish()

    def note_kill(self, enemy: SimulatedEnemy) -> None:
        if self.session.is_host and enemy.net_id:
            self._say_rationed(
                f"host native kill netId={enemy.net_id} objectId={enemy.actor.model.object_id}"
                f" epoch={self.epoch.number}: recorded at the funnel"
            )

    def left_the_list(self, enemy: SimulatedEnemy) -> None:
        if self.session.is_host and enemy.net_id:
            self._say_rationed(
                f"spawn {enemy.spawn} @{enemy.actor.address:X} left the list (last hp 0)"
            )

    def publish(self) -> None:
        rows = [
            CensusRow(enemy.net_id, spawn, enemy.actor.status.hp, enemy.actor.status.max_hp)
            for spawn, enemy in self.game.encounter.spawned.items()
            if enemy.net_id
        ]
        census = Census(self.epoch.number, tuple(rows))
        if census != self._census:
            self._census = census
            self.session.send(census)

    def receive_census(self, sender: Seat, census: Census) -> None:
        known = self._census.rows if census.epoch == self._census.epoch else ()
        self._census = census
        for row in census.rows:
            if row.hp <= 0 and row not in known:
                self._say_rationed(
                    f"client: host death epoch {census.epoch} netId {row.net_id} left=0"
                )
        if self.epoch.is_in(census.epoch):
            self._copy_census()

    def _take_census(self) -> None:
        spawned = self.game.encounter.spawned.values()
        if new := [enemy for enemy in spawned if not enemy.net_id]:
            for net_id, enemy in enumerate(new, start=len(spawned) - len(new) + 1):
                enemy.net_id = net_id
                self._scale_once(enemy)
            last = new[-1].actor
            self._say_rationed(
                f"host manifest epoch {self.epoch.number} frame {self.game.frame}:"
                f" {len(new)} new ({'append' if len(new) < len(spawned) else 'replace'}),"
                f" {len(spawned)} total; last objectId={last.model.object_id}@{last.address:X}"
                f" at ({last.x:.0f},{last.y:.0f},{last.z:.0f})"
            )
        self.publish()

    def _copy_census(self) -> None:
        encounter = self.game.encounter
        for row in self._census.rows:
            enemy = encounter.spawned.get(row.spawn) or encounter.spawn(row.spawn)
            status = enemy.actor.status
            if not enemy.net_id:
                self._bind(enemy, row.net_id)
            if enemy.died_at is not None or enemy in self._undying:
                continue
            if row.hp > 0:
                status.hp, status.max_hp = row.hp, row.max_hp
            elif enemy.actor.flags & DEAD_FLAG:  # the game will not change its HP
                self._undying.append(enemy)
                hp = status.hp
                self.say(f"client: host death netId {row.net_id} FAILED (hp {hp} -> {hp})")
            else:
                self.say(f"client: host death netId {row.net_id} applied (hp {status.hp} -> 0)")
                encounter.bury(enemy)

    def _bind(self, enemy: SimulatedEnemy, net_id: int) -> None:
        enemy.net_id, actor, frame = net_id, enemy.actor, self.game.frame
        self._say_rationed(
            f"client: local spawn {enemy.spawn} frame {frame} objectId {actor.model.object_id}"
            f" @{actor.address:X} at ({actor.x:.0f},{actor.y:.0f},{actor.z:.0f})"
        )
        self.log(
            f"[enemy-binding] epoch={self._census.epoch} frame={frame} spawn={enemy.spawn}"
            f" actor={actor.address:X} objentry={actor.objentry:X} status={actor.status.address:X}"
            f" controller={actor.controller:X} record={actor.objentry:X}"
            f" objectId={actor.model.object_id} prior=0 floor=0 candidate={net_id}"
            f" selected={net_id} reason=newest-live-point conflict=0 sampledIdentityOnly=1"
        )

    def _scale_once(self, enemy: SimulatedEnemy) -> None:
        actor, status = enemy.actor, enemy.actor.status
        mode, players = self._difficulty
        scale = self._difficulty.thousandths(boss=actor.model.type == ObjectType.BOSS)
        if scale == 1000 or enemy in self._scaled:
            return
        self._scaled.append(enemy)
        hp, max_hp = status.hp, status.max_hp
        status.hp, status.max_hp = -(-hp * scale // 1000), -(-max_hp * scale // 1000)
        self.log(
            f"[coop-difficulty] scale frame={self.game.frame} objectId={actor.model.object_id}"
            f" actor={actor.address:X} players={players} mode={mode}"
            f" hp={hp}->{status.hp} max={max_hp}->{status.max_hp}"
        )

    def _report_hash(self) -> None:
        game, epoch = self.game, self.epoch.number
        living = game.encounter.living
        listed = sorted(living + game.encounter.corpses, key=lambda enemy: enemy.net_id)
        rows = sorted((e.net_id, e.actor.model.object_id, e.actor.status.hp) for e in living)
        if self.session.is_host:
            self._progress.publish()
        sample = StateHashPacket(
            epoch, game.location, crc32(repr(rows).encode()), self._progress.hash()
        )
        self.session.send(sample)
        self.log(
            f"[statehash] role={'host' if self.session.is_host else 'client'} epoch={epoch}"
            f" frame={game.frame} room={location_fields(sample.location)}"
            f" enemies={sample.enemies:08X} progress={sample.progress:08X} count={len(living)}"
            f" unmatched={sum(not enemy.net_id for enemy in living)} observed={len(listed)}"
            f" tickMs={game.clock.tick_ms}"
        )
        for enemy in listed:
            actor = enemy.actor
            self.log(
                f"[statehash] native epoch={epoch} frame={game.frame} netId={enemy.net_id}"
                f" objectId={actor.model.object_id} hp={actor.status.hp} actor={actor.address:X}"
            )

    def _say_rationed(self, text: str) -> None:
        self.say(text, budget=400)
