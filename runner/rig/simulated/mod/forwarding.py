"""Forward mode: the host sends hits on a clone to its owner, who cancels his local ones."""

from runner.rig.simulated.clock import ticks
from runner.rig.simulated.faults import Fault
from runner.rig.simulated.game.actors import Actor
from runner.rig.simulated.game.enemy import SimulatedEnemy
from runner.rig.simulated.game.species import EnemyAttack
from runner.rig.simulated.mod.avatars import Avatars
from runner.rig.simulated.mod.hp_loss import HpLossHook
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.packets import Authority, RemoteHitPacket, Seat
from runner.rig.simulated.mod.targeting import Targeting
from runner.rig.simulated.mod.travel import Travel

FORWARD = 0
ADVERTISE_EVERY, COVERAGE = ticks(0.5), ticks(1.5)
BAD_DAMAGE, IN_TRANSITION, DEAD, INVULNERABLE, IN_EVENT, STALE = 1, 3, 4, 5, 6, 7  # refusals


class Forwarding(ModPart):
    tag = "enemy-target"

    def __init__(
        self,
        context: ModContext,
        avatars: Avatars,
        travel: Travel,
        targeting: Targeting,
        hp_loss: HpLossHook,
    ) -> None:
        super().__init__(context)
        self._avatars, self._travel, self._targeting = avatars, travel, targeting
        self._hp_loss = hp_loss
        self._clock = self.game.clock
        self._authority: Authority | None = None  # the last one sent or admitted
        self._authority_at = 0
        self._covered_since: int | None = None

    def leave_room(self) -> None:
        self._authority = self._covered_since = None

    def advertise(self) -> None:
        """Tell the friends whose hits the host decides."""
        if not (self._targeting.is_swapped and self.switches.target_remote):
            return
        slot_mask = sum(1 << slot for slot in self._targeting.valid_clones())
        last, counts = self._authority, self._targeting.counts
        changed = last is None or last.slot_mask != slot_mask
        is_due = changed or self._clock.ticks - self._authority_at >= ADVERTISE_EVERY
        if not (is_due and self.epoch.is_settled) or self.game.in_event:
            return
        counts["authoritySent"] += 1
        authority = Authority(
            counts["authoritySent"], self.epoch.number, slot_mask, self.switches.mirror
        )
        self._authority, self._authority_at = authority, self._clock.ticks
        self.session.send(authority)
        if changed:
            self.say(f"authority {self._spell(authority)} sent=1", 64, "authority")

    def forward(self, enemy: SimulatedEnemy, clone: Actor, attack: EnemyAttack) -> None:
        targeting, slot = self._targeting, self._avatars.slot_of(clone)
        forwards = not self.switches.mirror or self.fault is Fault.FORWARD_IN_MIRROR
        if not (forwards and slot and targeting.is_swapped and targeting.covers(enemy)):
            return
        targeting.counts["forwards"] += 1
        seq, object_id = targeting.counts["forwards"], enemy.actor.model.object_id
        epoch = self.epoch.number
        self.session.send(
            RemoteHitPacket(slot, seq, epoch, object_id, attack.attack_id, attack.damage)
        )
        self.say(
            f"forward frame={self.game.frame} owner={slot} netId={enemy.net_id}"
            f" objectId={object_id} attackId={attack.attack_id} damage={attack.damage}"
            f" seq={seq} sent=1",
            budget=256,
            kind="forward",
        )

    def held_authority(self) -> Authority | None:
        is_fresh = self._clock.ticks - self._authority_at <= COVERAGE
        return self._authority if is_fresh and self.session.is_client else None

    def receive_authority(self, sender: Seat, authority: Authority) -> None:
        arrived = f"arrived={self.epoch.is_settled:d}"
        if not self.switches.target_remote or self._drops("authority", authority, arrived):
            return
        held = self.held_authority()
        if not (authority.mode == FORWARD and authority.slot_mask >> (self.session.slot or 0) & 1):
            self._covered_since = None
        elif held is None or self._covered_since is None:
            self._covered_since = self._clock.ticks
        self._authority, self._authority_at = authority, self._clock.ticks
        if held is None or (held.slot_mask, held.mode) != (authority.slot_mask, authority.mode):
            self.say(f"authority-rx {self._spell(authority)} held=1", 64, "authority-rx")

    def cancels(self, enemy: SimulatedEnemy, attack: EnemyAttack) -> bool:
        """Whether a local enemy's hit on this seat's own body is left to the host."""
        targeting, actor = self._targeting, enemy.actor
        if not self.session.is_client or self.fault is Fault.DOUBLE_DAMAGE:
            return False
        if self.fault is not Fault.OWNER_IMMUNE:
            if not (self.switches.target_remote and targeting.covers(enemy)):
                return False
            if not self._is_covered():
                targeting.counts["vetoNoAuthority"] += 1
                return False
        targeting.counts["vetoes"] += 1
        self.say(
            f"veto frame={self.game.frame} attacker={actor.address:X}"
            f" objectId={actor.model.object_id} amount={attack.damage}",
            budget=64,
            kind="veto",
        )
        return True

    def receive_hit(self, sender: Seat, hit: RemoteHitPacket) -> None:
        if self._drops("remote-hit", hit, f"apply={self.switches.target_remote:d}"):
            return
        body, counts = self.game.player.actor, self._targeting.counts
        before, refusal = body.status.hp, self._refusal(hit)
        if not refusal:
            self._hp_loss.hurt(body, hit.damage)
        counts["ownerRefused" if refusal else "ownerApplied"] += 1
        counts["refusedInvulnerable"] += refusal == INVULNERABLE
        counts["refusedStale"] += refusal == STALE
        self.say(
            f"remote-hit seq={hit.seq} objectId={hit.object_id} attackId={hit.attack_id}"
            f" damage={hit.damage} hpBefore={before} refusal={refusal}"
            f" native={0 if refusal else body.status.hp} invulnOverride=0",
            budget=256,
            kind="remote-hit",
        )

    def _is_covered(self) -> bool:
        since = self._covered_since if self.held_authority() else None
        return since is not None and self._clock.ticks - since >= COVERAGE

    def _refusal(self, hit: RemoteHitPacket) -> int:
        player = self.game.player
        refusals = {
            BAD_DAMAGE: not 1 <= hit.damage <= 9999,
            STALE: not self._is_covered(),
            IN_TRANSITION: self._travel.queued is not None,
            IN_EVENT: self.game.in_event,
            DEAD: player.is_down,
            INVULNERABLE: player.actor.ignore_hits > 0 or self.fault is Fault.OWNER_IMMUNE,
        }
        return next((number for number, applies in refusals.items() if applies), 0)

    def _drops(self, kind: str, packet: Authority | RemoteHitPacket, last_field: str) -> bool:
        if not self.epoch.is_settled:
            reason = "not-arrived"
        elif packet.epoch != self.epoch.number:
            reason = "epoch"
        elif not self.switches.target_remote:
            reason = "apply-unset"
        else:
            return False
        self.say(
            f"{kind} admission refused reason={reason} local={self.session.slot} seq={packet.seq}"
            f" epoch={packet.epoch}/{self.epoch.number} {last_field}",
            budget=32,
            kind=f"{kind} refused",
        )
        return True

    def _spell(self, authority: Authority) -> str:
        return (
            f"frame={self.game.frame} seq={authority.seq} slotMask={authority.slot_mask}"
            f" mode={authority.mode:d}"
        )
