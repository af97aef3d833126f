"""The host announces each room under a new epoch, and its friends follow."""

from typing import TYPE_CHECKING

from runner.rig.simulated.mod.part import Part, spell
from runner.rig.simulated.net.packets import Announcement, Arrival, Seat
from scenarios.game.places import Location

if TYPE_CHECKING:
    from runner.rig.simulated.mod.mod import Mod

FOLLOWER_LOADS_LONGER = 0.3  # seconds


class Travel(Part):
    def __init__(self, mod: Mod) -> None:
        super().__init__(mod)
        self._last_epoch = self._blocked_exits = 0
        self.start_over()

    def start_over(self) -> None:
        self.epoch = 0  # the last one announced or arrived in
        self.queued: Announcement | None = None
        self.following: Announcement | None = None
        self._settled_in = -1  # the transition that `epoch` belongs to
        self._announced_to: dict[int, Seat] = {}

    @property
    def is_settled(self) -> bool:
        """Whether this seat is in the room of its epoch."""
        return self._settled_in == self.game.transitions

    def is_in(self, epoch: int) -> bool:
        return epoch == self.epoch and self.is_settled

    def frame(self) -> None:
        if self.following:
            if self.game.is_calm:
                self._arrive(self.following)
        elif self.session.is_host:
            has_newcomer = not self.session.others.items() <= self._announced_to.items()
            if (has_newcomer or not self.is_settled) and (
                self.game.is_safe or self.mod.admission.lets_publish()
            ):
                self._announce()

    def receive_announcement(self, sender: Seat, announcement: Announcement) -> None:
        self.queued = announcement
        self.log(
            f"[warp] client queued epoch={announcement.epoch} target={spell(announcement.location)}"
        )

    def follow(self) -> None:
        game = self.game
        if self.queued and game.in_room and (game.is_calm or game.state.game_over_task):
            self.following, self.queued = self.queued, None
            self.mod.trace.see_request(self.following.location)
            game.request_room(self.following.location, FOLLOWER_LOADS_LONGER)
            self.log(
                f"[warp] client issued epoch={self.following.epoch} transition={game.transitions}"
            )

    def block_exit(self, destination: Location) -> None:
        self._blocked_exits += 1
        self.log(
            f"[warp] client native exit blocked count={self._blocked_exits}"
            f" target={spell(destination)}"
        )

    def _announce(self) -> None:
        location = self.game.location
        self.mod.progress.publish(in_full=self.session.others != self._announced_to)
        self._announced_to = self.session.others
        self._last_epoch += 1
        self._settle(self._last_epoch)
        challenge = self.mod.admission.publish(self.epoch)
        self.log(f"[enemysync] host arrived epoch={self.epoch} room={spell(location)}")
        self.mod.trace.row("host-room-published", self.epoch)
        self.session.send(Announcement(self.epoch, location, challenge))

    def _arrive(self, announcement: Announcement) -> None:
        self.following = None
        self._settle(announcement.epoch)
        location = self.game.location
        self.log(f"[enemysync] client arrived epoch={self.epoch} room={spell(location)}")
        self.mod.trace.row("client-arrival-ack-queued", self.epoch)
        self.session.send(Arrival(self.epoch, location))
        self.mod.admission.acknowledge(announcement)

    def _settle(self, epoch: int) -> None:
        self.epoch, self._settled_in = epoch, self.game.transitions
        self.mod.enemies.begin_epoch()
