"""The game's one way of taking HP, with the mod's hook on it."""

from runner.rig.simulated.faults import Fault
from runner.rig.simulated.game.actors import Actor
from runner.rig.simulated.mod.admission import AdmissionBarrier
from runner.rig.simulated.mod.boundary_trace import BoundaryTrace
from runner.rig.simulated.mod.downed import Downed
from runner.rig.simulated.mod.enemy_sync import EnemySync
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from scenarios.game.objects import DUAL_WIELD, ObjectType
from scenarios.game.save import form_row


class HpLossHook(ModPart):
    def __init__(
        self,
        context: ModContext,
        trace: BoundaryTrace,
        admission: AdmissionBarrier,
        enemies: EnemySync,
        downed: Downed,
    ) -> None:
        super().__init__(context)
        self._trace, self._admission, self._enemies = trace, admission, enemies
        self._downed = downed

    def hurt(self, victim: Actor, amount: int, reacts: bool = False) -> None:
        game, status = self.game, victim.status
        is_own = status is game.player.actor.status
        if is_own and game.player.is_down:
            return
        call = self._trace.row("hp-delta-enter", victim.address, -amount)
        before = status.hp
        if not (is_own and self._downed.intercepts_damage(amount)):
            status.hp = min(max(before - amount, 0), max(before, status.max_hp))
        self._trace.row("hp-delta-return", victim.address, status.hp, call)
        if status.hp >= before:
            return
        self._admission.note_hp_loss(victim.address, -amount, status.hp)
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
                self._enemies.note_kill(enemy)
