"""Each seat publishes its pose, and drives a local body with every other seat's."""

from runner.rig.simulated.clock import SLOW_EVERY
from runner.rig.simulated.faults import Fault
from runner.rig.simulated.game.actors import Actor, Stance
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.packets import SLOTS, Pose, Seat
from scenarios.game.objects import ObjectType

FRESH_TICKS = 30


class Avatars(ModPart):
    def __init__(self, context: ModContext) -> None:
        super().__init__(context)
        self.puppets: dict[int, Actor] = {}  # by driver index
        self.own_episode = 0  # nonzero while this seat is down
        self._shown_motions: dict[int, int] = {}
        self._last_sent: tuple[float, ...] = ()
        self.start_over()

    def start_over(self) -> None:
        self.driven_slots = [slot for slot in SLOTS if slot != (self.session.slot or 0)]
        self.poses: dict[int, Pose] = {}
        self._received_at: dict[int, int] = {}
        self._to_show: list[int] = []

    def leave_room(self) -> None:
        self._shown_motions = {}
        if self.fault is not Fault.STALE_CLONE_DRIVEN:
            self.puppets = {}

    def own_pose(self) -> Pose:
        game, body = self.game, self.game.player.actor
        return Pose(
            game.frame,
            (game.state.world, game.state.room),
            body.stance,
            body.status.hp,
            self.own_episode,
            self.epoch.number,
            game.in_event,
        )

    def fresh_pose(self, slot: int) -> Pose | None:
        """That seat's pose, if it is recent and from this room."""
        pose, state = self.poses.get(slot), self.game.state
        if pose is None or self.game.clock.ticks - self._received_at[slot] > FRESH_TICKS:
            return None
        return pose if pose.room == (state.world, state.room) else None

    def body_of(self, slot: int | None) -> Actor | None:
        if slot == self.session.slot:
            return self.game.player.actor
        if slot is None:
            return None
        return self.puppets.get(self.driven_slots.index(slot))

    def slot_of(self, body: Actor | None) -> int | None:
        for index, puppet in self.puppets.items():
            if puppet is body:
                return self.driven_slots[index]
        return self.session.slot if body is self.game.player.actor else None

    def owner_hp(self, body: Actor) -> int:
        slot = self.slot_of(body)
        return self.poses[slot].hp if slot in self.poses else body.status.hp

    def receive(self, sender: Seat, pose: Pose) -> None:
        slot = sender.slot
        latest = self.poses.get(slot)
        was_overtaken = latest is not None and 0 <= latest.frame - pose.frame < FRESH_TICKS
        if not was_overtaken:
            self.poses[slot], self._received_at[slot] = pose, self.game.clock.ticks
            if slot not in self._to_show:
                self._to_show.append(slot)

    def frame(self) -> None:
        # Skipping most of the unchanged poses saves time.
        body = self.game.player.actor
        shown = body.x, body.y, body.z, body.motion
        if shown != self._last_sent or self.game.frame % SLOW_EVERY == 0:
            self._last_sent = shown
            self.session.send(self.own_pose())
        while self._to_show:
            slot = self._to_show.pop(0)
            index = self.driven_slots.index(slot)
            if index in self.puppets and (pose := self.fresh_pose(slot)):
                self._drive(index, self.puppets[index], pose.stance)

    def _drive(self, index: int, body: Actor, stance: Stance) -> None:
        body.move_to(stance)
        if self.fault is Fault.FROZEN_CLONE and body.model.type == ObjectType.PLAYER:
            return
        motion, time = body.motion, body.motion_time = stance.motion, stance.motion_time
        shown = self._shown_motions.get(index, -1)
        if shown != motion:
            self._shown_motions[index] = motion
            self.log(
                f"[puppet {index}] frame {self.game.frame} motion {shown} -> {motion}"
                f" (stream {motion}, time {time:.1f}) actor={body.address:016X}"
            )
