"""Every hit passes through here: the mod lets it land, zeroes it, or turns it into a claim."""

from collections import deque
from functools import partial
from typing import NamedTuple

from runner.rig.simulated.faults import Fault
from runner.rig.simulated.game.actors import Actor
from runner.rig.simulated.game.enemy import SimulatedEnemy
from runner.rig.simulated.game.species import EnemyAttack
from runner.rig.simulated.mod.forwarding import Forwarding
from runner.rig.simulated.mod.hit_trace import DamageDecision, HitTrace
from runner.rig.simulated.mod.hp_loss import HpLossHook
from runner.rig.simulated.mod.mirror import Mirror
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.packets import HitClaim, Seat
from runner.rig.simulated.mod.revive_prompt import RevivePrompt
from scenarios.game.objects import ENEMY_TYPES, ObjectType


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


class Damage(ModPart):
    def __init__(
        self,
        context: ModContext,
        mirror: Mirror,
        hp_loss: HpLossHook,
        forwarding: Forwarding,
        prompt: RevivePrompt,
    ) -> None:
        super().__init__(context)
        self._mirror, self._hp_loss, self._forwarding = mirror, hp_loss, forwarding
        self._prompt = prompt
        self.drop_filter: DropFilter | None = None
        self.dropped: deque[DroppedHit] = deque(maxlen=64)
        self.drop_count = 0
        self._claims = 0
        self._has_lost_a_claim = False
        self.hit_trace = HitTrace(context)

    def enemy_strikes(self, enemy: SimulatedEnemy, victim: Actor, attack: EnemyAttack) -> None:
        player = self.game.player
        if victim is player.actor and player.is_down:
            return
        self._mirror.note_hit(enemy, victim, attack)
        if not self._build(enemy.actor, victim, attack.attack_id, attack.damage):
            return
        traced = partial(
            self.hit_trace.tracing, enemy.actor, victim, attack.attack_id, attack.damage
        )
        if victim is not player.actor:
            with traced(DamageDecision.REMOTE_VICTIM):
                self._forwarding.forward(enemy, victim, attack)
        elif self._forwarding.cancels(enemy, attack):
            with traced(DamageDecision.HOST_ENEMY_AUTHORITY):
                pass
        else:
            with traced(DamageDecision.LOCAL_VICTIM):
                self.hit_trace.witness(enemy.actor, victim, attack.attack_id)
                self._hp_loss.hurt(victim, attack.damage, reacts=True)
            player.flinch()
            enemy.is_guarding = False
            self._prompt.interrupt()

    def player_strikes(self, enemy: SimulatedEnemy, attack_id: int, amount: int) -> None:
        body, victim = self.game.player.actor, enemy.actor
        if not self._build(body, victim, attack_id, amount):
            return
        enemy.recoil()
        traced = partial(self.hit_trace.tracing, body, victim, attack_id, amount)
        if not self.session.is_client:
            with traced(DamageDecision.HOST_LOCAL_ATTACK):
                self._hp_loss.hurt(victim, amount, reacts=True)
        elif enemy.net_id:
            self._claims += 1
            epoch, object_id = self.epoch.number, victim.model.object_id
            claim = HitClaim(self._claims, epoch, enemy.net_id, object_id, attack_id, amount)
            with traced(DamageDecision.CLIENT_CLAIM):
                self.log(f"[enemysync] client hit claim {_spell(self.session.connection, claim)}")
                self.session.send(claim)

    def receive_claim(self, sender: Seat, claim: HitClaim) -> None:
        living = self.game.encounter.living
        enemy = next((enemy for enemy in living if enemy.net_id == claim.net_id), None)
        in_time = self.epoch.is_in(claim.epoch) and self.game.is_safe
        self._note_claim("receive", sender, claim, "queued immutable claim")
        if enemy is None or enemy.actor.status.hp <= 0 or not in_time:
            self._note_claim("reject", sender, claim, "claim expired")
            return
        fault = self.fault if enemy.actor.model.type == ObjectType.BOSS else None
        if fault is Fault.LOST_CLAIM and not self._has_lost_a_claim:
            self._has_lost_a_claim = True
            return
        for _ in range(2 if fault is Fault.HIT_COUNTED_TWICE else 1):
            before = enemy.actor.status.hp
            self._hp_loss.hurt(enemy.actor, claim.damage)
            enemy.recoil()
            self.log(
                f"[enemysync] host hit claim {_spell(sender.connection, claim)} beforeHp={before}"
                f" afterHp={enemy.actor.status.hp} nativeOk=1 afterHpAvailable=1"
            )

    def _note_claim(self, head: str, sender: Seat, claim: HitClaim, reason: str) -> None:
        line = (
            f"[hitclaim] {head} epoch={claim.epoch} seq={claim.seq} slot={sender.slot}"
            f" connection={sender.connection} netId={claim.net_id} objectId={claim.object_id}"
            f" damage={claim.damage} currentEpoch={self.epoch.number} reason={reason}"
        )
        self.log.within(512, "hitclaim", line)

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
