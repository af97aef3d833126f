"""A resync: the host sends its room anew, and each target reloads it and says so."""

from hashlib import sha256

from runner.rig.simulated.faults import Fault
from runner.rig.simulated.mod.mod_part import ModContext, ModPart
from runner.rig.simulated.mod.packets import (
    RESYNC_SECONDS,
    ResyncAckPacket,
    ResyncEnd,
    ResyncOrder,
    Seat,
)
from runner.rig.simulated.mod.progress import ProgressSync
from runner.rig.simulated.mod.travel import Travel

ARRIVED, CONVERGED = 1, 2
NO_TARGET = Seat(255, 0, 0)


def _room_fields(order: ResyncOrder) -> str:
    world, room, door, map_program, btl, evt = order.announcement.location
    return (
        f"epoch={order.announcement.epoch} world={world} room={room} door={door}"
        f" map={map_program} battle={btl} event={evt}"
    )


class ResyncPart(ModPart):
    tag = "resync"

    def __init__(self, context: ModContext, travel: Travel, progress: ProgressSync) -> None:
        super().__init__(context)
        self._travel, self._progress = travel, progress
        self.requests = self._load_before = 0
        self._welcomed: set[Seat] = set()
        self.start_over()

    def start_over(self) -> None:
        self.is_busy = False  # as the host
        self._asked: list[Seat] = []
        self._is_for_a_return = False
        self._order: ResyncOrder | None = None  # as a target
        self._first_frame = 0

    def request(self, targets: list[Seat], is_for_a_return: bool = False) -> None:
        self.requests += 1
        self.is_busy, self._asked, self._is_for_a_return = True, targets, is_for_a_return

    def receive_end(self, sender: Seat, end: ResyncEnd) -> None:
        self.is_busy = False

    def receive_order(self, sender: Seat, order: ResyncOrder) -> None:
        self._order, self._load_before, self._first_frame = order, self.game.loads, 0
        self._say_plan(order, stage=1)
        self._progress.receive(sender, order.progress)
        self._travel.receive_announcement(sender, order.announcement)

    def review(self) -> None:
        if not (self.game.is_safe and self.epoch.is_settled):
            return
        if self._order and self.game.loads != self._load_before:
            self._look_at_the_room(self._order)
        elif self._asked:
            self._send_order()
        elif self.session.is_host and not self.is_busy:
            for seat in self.session.others.values():
                if seat.is_returning and seat not in self._welcomed:
                    self._welcomed.add(seat)
                    self.request([seat], is_for_a_return=True)
                    break

    def _send_order(self) -> None:
        announcement, progress = self._travel.announced, self._progress.latest()
        spawned = self.game.encounter.spawned.values()
        state = repr([announcement, progress, [enemy.actor.status.hp for enemy in spawned]])
        order = ResyncOrder(
            self.session.connection,
            self.requests,
            tuple(self._asked),
            self._is_for_a_return,
            self.session.generation,
            announcement._replace(challenge=0),
            progress,
            len(spawned),
            self.game.frame,
            sha256(state.encode()).hexdigest(),
        )
        self._asked = []
        self._say_plan(order, stage=0)
        self.session.send(order)

    def _look_at_the_room(self, order: ResyncOrder) -> None:
        """It has converged once it has the host's enemies on two frames."""
        has_them = len(self.game.encounter.spawned) >= order.enemies
        if not self._first_frame:
            if has_them:
                self._first_frame = self.game.frame
                self._acknowledge(order, ARRIVED)
        elif self.fault is not Fault.RESYNC_NEVER_CONVERGES:
            self._order = None
            self._acknowledge(order, CONVERGED)
            self.session.send(ResyncAckPacket(order.request))
            if order.is_for_a_return:
                self._say_control_is_back(order)

    def _own_seat(self, order: ResyncOrder) -> Seat:
        return next(seat for seat in order.targets if seat.slot == self.session.slot)

    def _say_plan(self, order: ResyncOrder, stage: int) -> None:
        targets = " ".join(
            f"target{n}Slot={seat.slot} target{n}Connection={seat.connection}"
            f" target{n}Delivery={seat.delivery}"
            for n, seat in enumerate((*order.targets, NO_TARGET)[:2])
        )
        self.say(
            f"plan {order.key} phase=0 stage={stage} targetCount={len(order.targets)} {targets}"
            f" remainingMs={RESYNC_SECONDS * 1000} priorGeneration={order.generation}"
            f" {_room_fields(order)}"
        )

    def _acknowledge(self, order: ResyncOrder, status: int) -> None:
        game, own = self.game, self._own_seat(order)
        living = len(game.encounter.living)
        self.say(
            f"ack {order.key} targetSlot={own.slot} connection={own.connection}"
            f" delivery={own.delivery} phase=0 cut={order.cut} snapshotSHA={order.digest}"
            f" fingerprint={order.digest} status={status} {_room_fields(order)}"
            f" enemyCount={living} deadCount={len(game.encounter.spawned) - living}"
            f" loadBefore={self._load_before} loadAfter={game.loads} frame1={self._first_frame}"
            f" frame2={game.frame} checksMask={63 if status == CONVERGED else 0} serialized=1"
            ' bridgeSent=0 relayAccepted=unknown error=""'
        )

    def _say_control_is_back(self, order: ResyncOrder) -> None:
        own, generation, epoch = self._own_seat(order), self.session.generation, self.epoch.number
        for text in (
            f"recovered lifetime generation={generation} self={own.connection}"
            f" delivery={own.delivery} epoch={epoch} resetAckRequired=1",
            f"resync result request={order.request} reason=0 recoveredLifetime=1",
            f"owner ack ordinal=1 source=0 epoch={epoch} flags=3 tid={self.game.thread_id}"
            f" generation={generation} delivery={own.delivery}",
        ):
            self.log(f"[event-control] {text}")
