"""The extra lines about each hit that KH2COOP_TRACE_HITS=1 asks for."""

from enum import Enum

from runner.rig.simulated.clock import TICK_RATE
from runner.rig.simulated.game.actors import Actor
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from scenarios.game.objects import ObjectType

WITNESS_AFTER = 4  # frames


class DamageDecision(Enum):
    """The damage policy's reason and action, as it numbers them."""

    REMOTE_VICTIM = 7, 1
    LOCAL_VICTIM = 10, 0
    HOST_LOCAL_ATTACK = 11, 0
    CLIENT_CLAIM = 13, 2
    HOST_ENEMY_AUTHORITY = 15, 1


class HitTrace(ModPart):
    def __init__(self, context: ModContext) -> None:
        super().__init__(context)
        self._seq = 0

    def decision(
        self, attacker: Actor, victim: Actor, amount: int, verdict: DamageDecision
    ) -> None:
        if not self.switches.trace_hits:
            return
        self._seq += 1
        reason, action = verdict.value
        acts, claims = int(action > 0), int(verdict is DamageDecision.CLIENT_CLAIM)
        connections = {slot: seat.connection for slot, seat in self.session.others.items()}
        roster = {self.session.slot or 0: self.session.connection, **connections}
        self.log(
            f"[damagepolicy] event schema=1 seq={self._seq} recorded=1 role={self.session.role}"
            f" ownerThread=1 contextAvailable=1 victimClass={self._class(victim)}"
            f" sourceClass={self._class(attacker)} flags=0 readMask=15 amount={amount} stat=0"
            f" kind=0 action={action} reason={reason} supported=1"
            f" {' '.join(f'roster{slot}={roster.get(slot, 0)}' for slot in range(3))}"
            f" revalidationAttempted=1 revalidationPassed=1 zeroAttempted={acts}"
            f" zeroResult={1 - acts} claimAttempted={claims} claimQueued={claims}"
        )

    def witness(self, attacker: Actor, victim: Actor, attack_id: int) -> None:
        """Call this before the hit lands. The line follows once its effect shows."""
        if not self.switches.trace_hits or attacker.model.type != ObjectType.BOSS:
            return
        game = self.game
        head = f"[hitwitness] seq={self._seq} hitFrame={game.frame} hitTickMs={game.clock.tick_ms}"
        hp, motion, ignore_hits = victim.status.hp, victim.motion, victim.ignore_hits

        def report() -> None:
            line = (
                f"{head} frame={game.frame} attacker={attacker.address:X}"
                f" victim={victim.address:X} atkp={attack_id} hp={hp}->{victim.status.hp}"
                f" motion={motion}->{victim.motion}"
                f" ignoreHit={ignore_hits:.1f}->{victim.ignore_hits:.1f} reads=15 same=1"
            )
            if game.running:
                self.log.within(64, "hitwitness", line)

        game.clock.after(WITNESS_AFTER / TICK_RATE, report)

    def _class(self, actor: Actor) -> int:
        if actor is self.game.player.actor:
            return 1
        return {ObjectType.PARTY: 2, ObjectType.PLAYER: 3}.get(actor.model.type, 5)
