"""Every hit passes through here: the mod lets it land, zeroes it, or turns it into a claim."""

from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from runner.rig.simulated.faults import Fault
from runner.rig.simulated.game.actors import Actor
from runner.rig.simulated.game.enemy import Enemy
from runner.rig.simulated.game.species import Attack
from runner.rig.simulated.mod.hit_trace import HitTrace, Verdict
from runner.rig.simulated.mod.part import Part
from runner.rig.simulated.net.packets import HitClaim, Seat
from scenarios.game.objects import DUAL_WIELD, ENEMY_TYPES, ObjectType
from scenarios.game.save import form_row

if TYPE_CHECKING:
    from runner.rig.simulated.mod.mod import Mod


class DropFilter(NamedTuple):
    """The hits that `kh2ctl hit drop` takes away. An address of 0 matches every actor."""

    attacker: int
    victim: int
    enemies_only: bool

    def matches(self, attacker: Actor, victim: Actor) -> bool:
        return (
            self.attacker in (0, attacker.address)
            and self.victim in (0, victim.address)
            and (not self.enemies_only or victim.model.type in ENEMY_TYPES)
        )


class DroppedHit(NamedTuple):
    number: int
    frame: int
    attack_id: int
    attacker: int
    victim: int
    damage: int
    victim_hp: int


class Damage(Part):
    def __init__(self, mod: Mod) -> None:
        super().__init__(mod)
        self.drop_filter: DropFilter | None = None
        self.dropped: deque[DroppedHit] = deque(maxlen=64)
        self.drop_count = 0
        self._claims = 0
        self._trace = HitTrace(mod)

    def enemy_strikes(self, enemy: Enemy, victim: Actor, attack: Attack) -> None:
        player = self.game.player
        if victim is player.actor and player.is_down:
            return
        self.mod.mirror.note_hit(enemy, victim, attack)
        if not self._build(enemy.actor, victim, attack.attack_id, attack.damage):
            return
        if victim is not player.actor:
            self._trace.decision(enemy.actor, victim, Verdict.REMOTE_VICTIM)
            self.mod.forwarding.forward(enemy, victim, attack)
        elif self.mod.forwarding.cancels(enemy, attack):
            self._trace.decision(enemy.actor, victim, Verdict.HOST_ENEMY_AUTHORITY)
        else:
            self._trace.decision(enemy.actor, victim, Verdict.LOCAL_VICTIM)
            self._trace.witness(enemy.actor, victim, attack.attack_id)
            self.hurt(victim, attack.damage, reacts=True)
            player.flinch()
            self.mod.prompt.interrupt()

    def player_strikes(self, enemy: Enemy, attack_id: int, amount: int) -> None:
        body, victim = self.game.player.actor, enemy.actor
        if not self._build(body, victim, attack_id, amount):
            return
        enemy.recoil()
        if not self.session.is_client:
            self._trace.decision(body, victim, Verdict.HOST_LOCAL_ATTACK)
            self.hurt(victim, amount, reacts=True)
        elif enemy.net_id:
            self._trace.decision(body, victim, Verdict.CLIENT_CLAIM)
            self._claims += 1
            epoch, object_id = self.mod.travel.epoch, victim.model.object_id
            claim = HitClaim(self._claims, epoch, enemy.net_id, object_id, attack_id, amount)
            self.log(f"[enemysync] client hit claim {_spell(self.session.connection, claim)}")
            self.session.send(claim)

    def receive_claim(self, sender: Seat, claim: HitClaim) -> None:
        travel, living = self.mod.travel, self.game.encounter.living
        enemy = next((enemy for enemy in living if enemy.net_id == claim.net_id), None)
        in_time = travel.is_in(claim.epoch) and self.game.is_safe
        if enemy is None or enemy.actor.status.hp <= 0 or not in_time:
            line = (
                f"[hitclaim] reject epoch={claim.epoch} seq={claim.seq} slot={sender.slot}"
                f" connection={sender.connection} netId={claim.net_id} objectId={claim.object_id}"
                f" damage={claim.damage} currentEpoch={travel.epoch} reason=late"
            )
            self.log.within(512, "hitclaim", line)
            return
        before = enemy.actor.status.hp
        self.hurt(enemy.actor, claim.damage)
        enemy.recoil()
        self.log(
            f"[enemysync] host hit claim {_spell(sender.connection, claim)} beforeHp={before}"
            f" afterHp={enemy.actor.status.hp} nativeOk=1 afterHpAvailable=1"
        )

    def hurt(self, victim: Actor, amount: int, reacts: bool = False) -> None:
        """The game's one way of taking HP, with the mod's hook on it."""
        game, status = self.game, victim.status
        is_own = status is game.player.actor.status
        if is_own and game.player.is_down:
            return
        call = self.mod.trace.row("hp-delta-enter", victim.address, -amount)
        before = status.hp
        if not (is_own and self.mod.downed.intercepts_damage(amount)):
            status.hp = min(max(before - amount, 0), max(before, status.max_hp))
        self.mod.trace.row("hp-delta-return", victim.address, status.hp, call)
        if status.hp >= before:
            return
        self.mod.admission.note_hp_loss(victim.address, -amount, status.hp)
        line = (
            f"[hp] frame {game.frame} victim={victim.model.name} type={victim.model.type:d}"
            f" actor={victim.address:016X} idx=0 delta={-amount} react={reacts:d}"
            f" -> {status.hp} | stack 3D5E9A 3D3C10"
        )
        self.log.within(40, "hp", line)
        if is_own:
            game.save.keep_hp(status.hp)
        elif victim.model.type == ObjectType.PLAYER and self.fault is Fault.FORM_ROW_WRITE:
            experience = form_row(DUAL_WIELD.form) + 2
            game.save.data[experience] = (game.save.data[experience] + 1) % 256
        for enemy in game.encounter.living:
            if enemy.actor is victim and status.hp == 0:
                self.mod.enemies.note_kill(enemy)

    def _build(self, attacker: Actor, victim: Actor, attack_id: int, amount: int) -> bool:
        """Log a hit. False if it is dropped."""
        frame, name, hp = self.game.frame, attacker.model.name, victim.status.hp
        line = (
            f"frame {frame} attacker={name} (handle {attacker.handle:08X}) atkp={attack_id}"
            f" -> victim={victim.label} damage={amount} stat=0 hpBefore={hp}"
        )
        self.log.within(60, "boss hit" if name.startswith("B_") else "hit", f"[hit] {line}")
        if self.drop_filter is None or not self.drop_filter.matches(attacker, victim):
            return True
        self.drop_count += 1
        parties = attacker.address, victim.address
        self.dropped.append(DroppedHit(self.drop_count, frame, attack_id, *parties, amount, hp))
        self.log.within(60, "drop", f"[drop] {line}")
        return False


def _spell(connection: int, claim: HitClaim) -> str:
    return (
        f"connection={connection} seq={claim.seq} epoch={claim.epoch} netId={claim.net_id}"
        f" objectId={claim.object_id} attackId={claim.attack_id} damage={claim.damage}"
    )
