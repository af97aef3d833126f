"""The extra lines about each hit that KH2COOP_TRACE_HITS=1 asks for."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from runner.rig.simulated.clock import TICK_RATE
from runner.rig.simulated.game.actors import Actor
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.packets import HOST
from scenarios.game.objects import ObjectType

WITNESS_AFTER, SUMMARY_EVERY = 4, 60  # frames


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
        self._seq = self._summaries = 0

    def frame(self) -> None:
        game, hits = self.game, self._seq
        if self.switches.trace_hits and game.frame % SUMMARY_EVERY == 0:
            self._summaries += 1
            self.log(
                "[hittrace] summary schema=1 requested=1 verifiedMask=7 installedMask=7"
                f" coverageSerial=1 started={hits} published={hits} drained={hits} dropped=0"
                f" foreign=0 unwound=0 nested=0 overflow=0 unmatched=0 ownerFrame={game.frame}"
                f" ownerThread=1 summarySeq={self._summaries} receiptTimeMs={game.clock.tick_ms}"
            )

    @contextmanager
    def tracing(
        self, attacker: Actor, victim: Actor, attack_id: int, amount: int, verdict: DamageDecision
    ) -> Iterator[None]:
        """Put this around what the hit does. The rows show both actors before and after."""
        if not self.switches.trace_hits:
            yield
            return
        self._seq += 1
        head = f"schema=1 seq={self._seq}"
        before = self._rows(f"{head} phase=0", attacker, victim, attack_id, amount)
        yield
        left = 0 if verdict.value[1] else amount
        after = self._rows(f"{head} phase=1", attacker, victim, attack_id, left)
        self.log(
            f"[hittrace] event {head} parent=0 depth=1 coverageSerial=1 coverageMask=7 lossSerial=0"
            " callerRva=410EFF callerAvailable=1 rawResult=0 ownerThread=1 returned=1 unwound=0"
            " nested=0 overflow=0 coverageStable=1 contextStable=1 metadataStable=1 lossStable=1"
            " witness=0 takeCalls=0 statCalls=1 childCount=0"
        )
        for row in before + after:
            self.log(f"[hittrace] {row}")
        context, *actors, hit = before
        for row in (self._decision(head, attacker, victim, amount, verdict), context, hit, *actors):
            self.log(f"[damagepolicy] {row}")

    def _rows(
        self, head: str, attacker: Actor, victim: Actor, attack_id: int, amount: int
    ) -> list[str]:
        game, session, own = self.game, self.session, self.game.player.actor.address
        host = session.others.get(HOST, session).connection
        return [
            f"context {head} readMask=127 available=1 frame={game.frame}"
            f" generation={session.generation} epoch={self.epoch.number}"
            f" transitionSerial={game.transitions} loadSerial={game.loads}"
            f" connectionId={session.connection} hostConnectionId={host} role={session.role}"
            f" slot={session.slot or 0} location={''.join(f'{n:04X}' for n in game.location)}",
            *(
                f"actor {head} subject={subject} actor={it.address:X} objentry={it.objentry:X}"
                f" status={it.status.address:X} objectId={it.model.object_id} readMask=511"
                f" type={it.model.type:d} team={it.team} hp={it.status.hp} maxHp={it.status.max_hp}"
                f" namePrefix={it.model.name[1::-1].encode().hex().upper()}"
                for subject, it in enumerate((victim, attacker))
            ),
            f"input {head} hit={victim.controller:X} attack={attacker.controller:X}"
            f" owner={attacker.address:X} canonicalPlayer={own:X} head={own:X} tracked={own:X}"
            f" flags=0 attackHandle={attacker.handle} atkpHandle={attacker.handle}"
            f" ownerHandle={attacker.handle} attackId={attack_id} readMask=255 damage={amount}"
            " stat=0 kind=0 syncDrop=0 manualFilterOn=0 manualDrop=0",
        ]

    def _decision(
        self, head: str, attacker: Actor, victim: Actor, amount: int, verdict: DamageDecision
    ) -> str:
        reason, action = verdict.value
        acts, claims = int(action > 0), int(verdict is DamageDecision.CLIENT_CLAIM)
        connections = {slot: seat.connection for slot, seat in self.session.others.items()}
        roster = {self.session.slot or 0: self.session.connection, **connections}
        return (
            f"event {head} recorded=1 role={self.session.role}"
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
