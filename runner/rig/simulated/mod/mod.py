"""The mod's parts, and the points at which the game calls them."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from runner.rig.simulated.clock import SLOW_EVERY
from runner.rig.simulated.faults import Fault
from runner.rig.simulated.machine import SYSTEM_FILE
from runner.rig.simulated.mod.admission import Admission
from runner.rig.simulated.mod.avatars import Avatars
from runner.rig.simulated.mod.bodies import Bodies
from runner.rig.simulated.mod.boundary_trace import BoundaryTrace
from runner.rig.simulated.mod.damage import Damage
from runner.rig.simulated.mod.downed import Downed
from runner.rig.simulated.mod.enemy_sync import EnemySync
from runner.rig.simulated.mod.forwarding import Forwarding
from runner.rig.simulated.mod.mirror import Mirror
from runner.rig.simulated.mod.mission import Mission
from runner.rig.simulated.mod.part import spell
from runner.rig.simulated.mod.progress import ProgressSync
from runner.rig.simulated.mod.revive_prompt import RevivePrompt
from runner.rig.simulated.mod.session import Session
from runner.rig.simulated.mod.switches import Switches
from runner.rig.simulated.mod.targeting import Targeting
from runner.rig.simulated.mod.travel import Travel
from runner.rig.simulated.net import packets
from scenarios.game.places import Location

if TYPE_CHECKING:
    from runner.rig.simulated.game.game import Game

HOOKS = ("InputCollector hook installed", "EntityUpdate hook installed")


class Mod:
    def __init__(self, game: Game, env: Mapping[str, str]) -> None:
        self.game = game
        self.switches = Switches(env)
        self.session = Session()
        self._generation = 0
        game.log("kh2coop inject (SIMULATED)")
        for line in HOOKS:
            game.log(line)
        self.trace = BoundaryTrace(self)
        self.admission = Admission(self)
        self.travel = Travel(self)
        self.progress = ProgressSync(self)
        self.avatars = Avatars(self)
        self.bodies = Bodies(self)
        self.enemies = EnemySync(self)
        self.mirror = Mirror(self)
        self.targeting: Targeting = Targeting(self)
        self.forwarding = Forwarding(self)
        self.damage = Damage(self)
        self.downed = Downed(self)
        self.prompt = RevivePrompt(self)
        self.mission = Mission(self)
        self._receivers: dict[type, Callable[[packets.Seat, Any], None]] = {
            packets.Roster: self.session.take_roster,
            packets.Pose: self.avatars.receive,
            packets.Announcement: self.travel.receive_announcement,
            packets.Arrival: self.admission.note_arrival,
            packets.AdmissionAck: self.admission.receive_ack,
            packets.Progress: self.progress.receive,
            packets.Census: self.enemies.receive_census,
            packets.HitClaim: self.damage.receive_claim,
            packets.EnemyStream: self.mirror.receive,
            packets.MissionEnd: self.mission.receive_end,
            packets.ReviveRequest: self.downed.receive_request,
            packets.Authority: self.forwarding.receive_authority,
            packets.RemoteHit: self.forwarding.receive_hit,
        }

    def service(self) -> None:
        """Runs on every tick, in loads and menus too, as the input collector does."""
        session = self.session
        if session.generation != self._generation:
            self._generation = session.generation
            for part in (self.travel, self.progress, self.avatars, self.mirror, self.targeting):
                part.start_over()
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
        self.downed.frame()
        if reviews:
            self.bodies.review()
        if self.session.slot is None:
            return
        self.travel.frame()
        self.avatars.frame()
        self.prompt.frame()
        self.mirror.frame()
        if reviews:
            self.enemies.review()
            self.targeting.review()
            self.mission.review()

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

    def entered_room(self) -> None:
        game = self.game
        game.log(
            f"[warp] load complete serial={game.loads} transition={game.transitions}"
            f" room={spell(game.location)}"
        )
        self.trace.row("load-finalizers-returned")
        self.bodies.enter_room()

    def guard_system_file_write(self) -> None:
        """The game notes the slot it loaded in its system file. The guard turns that aside."""
        world = self.game.world
        if world.fault is Fault.SAVE_FILE_WRITTEN:
            with (world.machine.account / SYSTEM_FILE).open("ab") as file:
                file.write(self.game.save.slot.title.encode())
        else:
            self.game.log(f"[saveguard] redirected {SYSTEM_FILE} to save_sandbox_{self.game.pid}")
