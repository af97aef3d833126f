"""The host announces each room under a new epoch, and its friends follow."""

from runner.rig.simulated.mod.admission import AdmissionBarrier
from runner.rig.simulated.mod.boundary_trace import BoundaryTrace
from runner.rig.simulated.mod.difficulty import OFF, Difficulty
from runner.rig.simulated.mod.enemy_sync import EnemySync
from runner.rig.simulated.mod.mod_part import ModContext, ModPart, location_fields
from runner.rig.simulated.mod.packets import Announcement, Arrival, Seat
from runner.rig.simulated.mod.progress import ProgressSync
from scenarios.game.places import Location

FOLLOWER_LOADS_LONGER = 0.3  # seconds


class Travel(ModPart):
    announced: Announcement  # the last, once this seat has hosted a room

    def __init__(
        self,
        context: ModContext,
        trace: BoundaryTrace,
        admission: AdmissionBarrier,
        progress: ProgressSync,
        enemies: EnemySync,
    ) -> None:
        super().__init__(context)
        self._trace, self._admission, self._progress = trace, admission, progress
        self._enemies = enemies
        self._last_epoch = self._blocked_exits = 0
        self.start_over()

    def start_over(self) -> None:
        self.epoch.forget()
        self.queued: Announcement | None = None
        self.following: Announcement | None = None

    def frame(self) -> None:
        if self.following:
            if self.game.is_calm:
                self._arrive(self.following)
        elif (
            self.session.is_host
            and not self.epoch.is_settled
            and (self.game.is_safe or self._admission.lets_publish())
        ):
            self._announce()

    def receive_announcement(self, sender: Seat, announcement: Announcement) -> None:
        self.queued = announcement
        self.log(
            f"[warp] client queued epoch={announcement.epoch}"
            f" target={location_fields(announcement.location)}"
        )

    def follow(self) -> None:
        game = self.game
        if self.queued and game.in_room and (game.is_calm or game.state.game_over_task):
            self.following, self.queued = self.queued, None
            self._trace.see_request(self.following.location)
            game.request_room(self.following.location, FOLLOWER_LOADS_LONGER)
            self.log(
                f"[warp] client issued epoch={self.following.epoch} transition={game.transitions}"
            )

    def block_exit(self, destination: Location) -> None:
        self._blocked_exits += 1
        self.log(
            f"[warp] client native exit blocked count={self._blocked_exits}"
            f" target={location_fields(destination)}"
        )

    def _announce(self) -> None:
        location, runtime = self.game.location, self.session.runtime
        mode = runtime.difficulty_mode if runtime else OFF
        difficulty = Difficulty(mode, players=len(self.session.others) + 1)
        self._progress.publish()
        self._last_epoch += 1
        self._settle(self._last_epoch, difficulty)
        challenge = self._admission.publish(self.epoch.number)
        self.log(
            f"[enemysync] host arrived epoch={self.epoch.number} room={location_fields(location)}"
        )
        self._trace.row("host-room-published", self.epoch.number)
        self.announced = Announcement(self.epoch.number, location, challenge, difficulty)
        self.session.send(self.announced)

    def _arrive(self, announcement: Announcement) -> None:
        self.following = None
        self._settle(announcement.epoch, announcement.difficulty)
        location = self.game.location
        self.log(
            f"[enemysync] client arrived epoch={self.epoch.number} room={location_fields(location)}"
        )
        self._trace.row("client-arrival-ack-queued", self.epoch.number)
        self.session.send(Arrival(self.epoch.number, location))
        self._admission.acknowledge(announcement)

    def _settle(self, epoch: int, difficulty: Difficulty) -> None:
        self.epoch.begin(epoch)
        self._enemies.begin_epoch(difficulty)
