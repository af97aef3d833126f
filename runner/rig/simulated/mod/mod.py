"""Put the mod's parts together, and pass each of the game's calls on to them."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from runner.rig.simulated.clock import SLOW_EVERY, Clock
from runner.rig.simulated.faults import Fault
from runner.rig.simulated.game.actors import Actor
from runner.rig.simulated.game.enemy import SimulatedEnemy
from runner.rig.simulated.game.game import SimulatedGame
from runner.rig.simulated.game.species import EnemyAttack
from runner.rig.simulated.machine import SYSTEM_FILE, Machine
from runner.rig.simulated.mod import packets
from runner.rig.simulated.mod.admission import AdmissionBarrier
from runner.rig.simulated.mod.avatars import Avatars
from runner.rig.simulated.mod.bodies import SeatBodies
from runner.rig.simulated.mod.boundary_trace import BoundaryTrace
from runner.rig.simulated.mod.damage import Damage
from runner.rig.simulated.mod.downed import Downed
from runner.rig.simulated.mod.downed_channel import DownedChannel
from runner.rig.simulated.mod.enemy_sync import EnemySync
from runner.rig.simulated.mod.epoch import CurrentEpoch
from runner.rig.simulated.mod.forwarding import Forwarding
from runner.rig.simulated.mod.hp_loss import HpLossHook
from runner.rig.simulated.mod.mark_channel import MarkChannel
from runner.rig.simulated.mod.mirror import Mirror
from runner.rig.simulated.mod.mission import Mission
from runner.rig.simulated.mod.mod_part import ModContext, location_fields
from runner.rig.simulated.mod.progress import ProgressSync
from runner.rig.simulated.mod.resync import ResyncPart
from runner.rig.simulated.mod.revive_prompt import RevivePrompt
from runner.rig.simulated.mod.session import ModSession
from runner.rig.simulated.mod.switches import Switches
from runner.rig.simulated.mod.targeting import Targeting
from runner.rig.simulated.mod.targeting_stats import TargetingStats
from runner.rig.simulated.mod.travel import Travel
from runner.rig.simulated.mod.unmodelled import Unmodelled
from scenarios.game.objects import Body
from scenarios.game.places import Location

HOOKS = ("InputCollector hook installed", "EntityUpdate hook installed")


class Mod:
    def __init__(self, game: SimulatedGame, env: Mapping[str, str], fault: Fault | None) -> None:
        self.game, self._fault = game, fault
        self.switches = Switches(env)
        self.session = ModSession()
        self._generation = 0
        game.log("kh2coop inject (SIMULATED)")
        for line in HOOKS:
            game.log(line)
        context = ModContext(game, self.session, CurrentEpoch(game), self.switches, fault)
        self.trace = BoundaryTrace(context)
        self.avatars = Avatars(context)
        self.admission = AdmissionBarrier(context, self.trace, self.avatars)
        self.progress = ProgressSync(context)
        self.enemies = EnemySync(context, self.progress)
        self.travel = Travel(context, self.trace, self.admission, self.progress, self.enemies)
        self.resync = ResyncPart(context, self.travel, self.progress)
        self.bodies = SeatBodies(context, self.avatars)
        self.mirror = Mirror(context, self.avatars)
        self.targeting = Targeting(context, self.avatars)
        self.downed = Downed(context, self.avatars)
        self.hp_loss = HpLossHook(context, self.trace, self.admission, self.enemies, self.downed)
        self.forwarding = Forwarding(
            context, self.avatars, self.travel, self.targeting, self.hp_loss
        )
        self.targeting_stats = TargetingStats(context, self.targeting, self.forwarding)
        self.prompt = RevivePrompt(context, self.avatars)
        self.damage = Damage(context, self.mirror, self.hp_loss, self.forwarding, self.prompt)
        self.downed_channel = DownedChannel(context, self.downed, self.hp_loss, self.prompt)
        self.mark_channel = MarkChannel(context, self.mirror)
        self.mission = Mission(context)
        self.unmodelled = Unmodelled(context)
        self._receivers: dict[type, Callable[[packets.Seat, Any], None]] = {
            packets.Roster: self.session.take_roster,
            packets.Pose: self.avatars.receive,
            packets.Announcement: self.travel.receive_announcement,
            packets.Arrival: self.admission.note_arrival,
            packets.AdmissionAck: self.admission.receive_ack,
            packets.ResyncOrder: self.resync.receive_order,
            packets.ResyncEnd: self.resync.receive_end,
            packets.Progress: self.progress.receive,
            packets.Census: self.enemies.receive_census,
            packets.HitClaim: self.damage.receive_claim,
            packets.EnemyStream: self.mirror.receive,
            packets.MissionEnd: self.mission.receive_end,
            packets.RevivePacket: self.downed.receive_request,
            packets.Authority: self.forwarding.receive_authority,
            packets.RemoteHitPacket: self.forwarding.receive_hit,
        }

    def has_runtime(self) -> bool:
        return self.session.runtime is not None

    def tick(self) -> None:
        session = self.session
        if session.generation != self._generation:
            self._generation = session.generation
            for part in (self.travel, self.progress, self.resync, self.avatars, self.mirror):
                part.start_over()
            if self.targeting.is_swapped:
                self.targeting.restore_search()
                self.targeting_stats.report_stop()
        if session.inbox:
            inbox, session.inbox = session.inbox, []
            for sender, packet in inbox:
                self._receivers[type(packet)](sender, packet)
        if self.travel.queued:
            self.travel.follow()
        if self.admission.held:
            self.admission.service()

    def frame(self) -> None:
        reviews = self.game.frame % SLOW_EVERY == 0
        self.unmodelled.frame()
        self.downed_channel.answer()
        self.downed.frame()
        self.prompt.frame()
        self.downed_channel.show()
        self.mark_channel.answer()
        self.damage.hit_trace.frame()
        if reviews:
            self.bodies.review()
        if self.session.slot is None:
            return
        self.travel.frame()
        self.avatars.frame()
        self.mirror.frame()
        if reviews:
            self.enemies.review()
            self.resync.review()
            self.targeting.review()
            self.forwarding.advertise()
            self.targeting_stats.review()
            self.mission.review()

    def holds_input(self) -> bool:
        return self.bodies.holds_input

    def defers_unfreezing(self, group: int) -> bool:
        return self.admission.defers_unfreezing(group)

    def intercepts_death(self) -> bool:
        return self.downed.intercepts_death()

    def search_target(self, enemy: SimulatedEnemy) -> Actor | None:
        return self.targeting.search(enemy)

    def owner_hp(self, body: Actor) -> int:
        return self.avatars.owner_hp(body)

    def enemy_strikes(self, enemy: SimulatedEnemy, victim: Actor, attack: EnemyAttack) -> None:
        self.damage.enemy_strikes(enemy, victim, attack)

    def player_strikes(self, enemy: SimulatedEnemy, attack_id: int, amount: int) -> None:
        self.damage.player_strikes(enemy, attack_id, amount)

    def allows_waves(self) -> bool:
        return not self.session.is_client

    def enemy_died(self, enemy: SimulatedEnemy) -> None:
        self.enemies.died(enemy)

    def corpse_removed(self, enemy: SimulatedEnemy) -> None:
        self.enemies.left_the_list(enemy)

    def fight_won(self) -> None:
        self.mission.won()

    def allows_exit(self, destination: Location, continuing: bool) -> bool:
        if self.session.is_client:
            self.travel.block_exit(destination)
            return False
        self.admission.see_request(destination, continuing)
        return True

    def leaving_room(self) -> None:
        self.admission.service(leaving=True)
        for part in (self.downed, self.avatars, self.mirror, self.targeting, self.forwarding):
            part.leave_room()

    def load_started(self) -> None:
        self.trace.row("load-task-start")

    def building_room(self) -> None:
        self.progress.apply()

    def choose_body(self) -> tuple[Body, int]:
        return self.bodies.choose_own(), self.session.slot or 0

    def player_built(self, body: Body) -> None:
        self.bodies.build_others(body)

    def entered_room(self) -> None:
        game = self.game
        game.log(
            f"[warp] load complete serial={game.loads} transition={game.transitions}"
            f" room={location_fields(game.location)}"
        )
        self.trace.row("load-finalizers-returned")
        self.bodies.enter_room()
        self.unmodelled.enter_room()

    def writing_system_file(self) -> None:
        """The game notes the slot it loaded in its system file. The guard turns that aside."""
        if self._fault is Fault.SAVE_FILE_WRITTEN:
            with (self.game.machine.account / SYSTEM_FILE).open("ab") as file:
                file.write(self.game.save.slot.title.encode())
        else:
            self.game.log(f"[saveguard] redirected {SYSTEM_FILE} to save_sandbox_{self.game.pid}")


class ModdedGame(SimulatedGame):
    """A game with the mod injected."""

    def __init__(
        self,
        machine: Machine,
        clock: Clock,
        random: Random,
        pid: int,
        env: Mapping[str, str],
        fault: Fault | None,
    ) -> None:
        super().__init__(machine, clock, random, pid)
        self.mod = Mod(self, env, fault)
        self.install(self.mod)
