"""The host's replacement for the game's target search, which lets enemies go for clones."""

from collections import Counter

from runner.rig.simulated.faults import Fault
from runner.rig.simulated.game.actors import Actor
from runner.rig.simulated.game.enemy import SimulatedEnemy
from runner.rig.simulated.mod import target_policy
from runner.rig.simulated.mod.avatars import Avatars
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.target_policy import LOCAL, TargetPolicy
from scenarios.game.objects import SHADOW, ObjectType, Team


class Targeting(ModPart):
    tag = "enemy-target"

    def __init__(self, context: ModContext, avatars: Avatars) -> None:
        super().__init__(context)
        self._avatars = avatars
        switches = self.switches
        self.counts: Counter[str] = Counter()
        self.is_enabled = switches.target_all or switches.target_remote
        self.is_swapped = False
        self._policy = TargetPolicy()
        self._boss_choice: tuple[int, int] | None = None
        if self.is_enabled:
            self.say(
                "configure requested=1 schema=2"
                f" allow={'mirror-families' if switches.target_all else SHADOW.object_id}"
                f" hysteresis={target_policy.HYSTERESIS} hold={target_policy.HOLD_FRAMES}"
                f" cap={target_policy.CAP} table=64 mirror={switches.mirror:d}"
            )
        elif switches.asks_target_remote:
            self.say("configure refused=party-native")
        elif switches.asks_target_all:
            self.say("configure refused=mirror-off")

    def covers(self, enemy: SimulatedEnemy) -> bool:
        return self.switches.target_all or enemy.actor.model.object_id == SHADOW.object_id

    def restore_search(self) -> None:
        self.is_swapped = False
        self.counts["releases"] += len(self._clones_in_use())
        self._policy = TargetPolicy()
        self.say("search-restore ok=1")

    def leave_room(self) -> None:
        self.counts["forgets"] += len(self._policy.choices)
        self._policy, self._boss_choice = TargetPolicy(), None

    def review(self) -> None:
        if not self.is_enabled:
            return
        if self.session.is_host and not self.is_swapped:
            self.is_swapped = True
            self.say("search-swap ok=1")
        if self.is_swapped:
            for enemy in self.game.encounter.corpses:
                self.counts["forgets"] += bool(self._policy.choices.pop(enemy.spawn, None))
            if self.switches.target_remote:
                self._keep_targeted_clones_hittable()

    def search(self, enemy: SimulatedEnemy) -> Actor | None:
        player = self.game.player
        native = None if player.is_down else player.actor
        if not (self.is_swapped and self.covers(enemy)):
            return native
        candidates = {} if self.fault is Fault.NEVER_TARGETS_FRIEND else self.valid_clones()
        if native is not None:
            candidates[LOCAL] = native
        is_boss = enemy.actor.model.type == ObjectType.BOSS
        if is_boss and self.fault is Fault.DOWNED_SEAT_CHOSEN:
            candidates = self._downed_bodies() or candidates
        before = self._policy.choices.get(enemy.spawn)
        distances = {slot: enemy.actor.distance(body) for slot, body in candidates.items()}
        slot = self._policy.choose(enemy.spawn, self.game.frame, distances)
        self.counts.update(("searches", "rewrites" if slot else "keptLocal"))
        self.counts["releases"] += bool(before and before.candidate and not slot)
        if is_boss:
            self._report_boss(enemy.actor, slot, sum(1 << key for key in candidates))
        elif slot:
            suffix = f" objectId={enemy.actor.model.object_id}" if self.switches.target_all else ""
            self.say(
                f"assign frame={self.game.frame} enemy={enemy.actor.address:X} target={slot}"
                f" owner={slot} mode=2{suffix}",
                budget=64,
                kind="assign",
            )
        return native if slot is None else candidates[slot]

    def _report_boss(self, boss: Actor, slot: int | None, valid_mask: int) -> None:
        target, last = -1 if slot is None else slot, self._boss_choice
        if (target, valid_mask) != last:
            self._boss_choice = target, valid_mask
            self.say(
                f"boss-target frame={self.game.frame} enemy={boss.address:X}"
                f" objectId={boss.model.object_id} target={target} owner={slot or 0} mode=2"
                f" valid={valid_mask} changed={last is None or target != last[0]:d}"
                f" at={boss.x:.0f},{boss.z:.0f} tickMs={self.game.clock.tick_ms}",
                budget=256,
                kind="boss-target",
            )

    def valid_clones(self) -> dict[int, Actor]:
        avatars, own_status = self._avatars, self.game.player.actor.status
        return {
            slot: body
            for slot in self.session.others
            if (body := avatars.body_of(slot)) is not None
            and body.model.type == ObjectType.PLAYER
            and body.status is not own_status
            and body.status.hp > 0
            and (pose := avatars.fresh_pose(slot))
            and not (pose.episode or pose.in_event or pose.hp <= 0)
        }

    def _downed_bodies(self) -> dict[int, Actor]:
        avatars, player = self._avatars, self.game.player
        downed = {LOCAL: player.actor} if player.is_down else {}
        for slot in self.session.others:
            pose, body = avatars.fresh_pose(slot), avatars.body_of(slot)
            if pose and pose.episode and body is not None:
                downed[slot] = body
        return downed

    def _clones_in_use(self) -> list[int]:
        return [choice.candidate for choice in self._policy.choices.values() if choice.candidate]

    def _keep_targeted_clones_hittable(self) -> None:
        in_use = self._clones_in_use()
        for slot in self.session.others:
            if (body := self._avatars.body_of(slot)) is not None:
                body.team = Team.PARTY if slot in in_use else Team.UNHITTABLE
                self.counts["keeps"] += slot in in_use
