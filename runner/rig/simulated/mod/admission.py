"""The combat-admission barrier: the host keeps Axel's room frozen until its friends are there."""

from runner.rig.simulated.faults import Fault
from runner.rig.simulated.mod.avatars import Avatars
from runner.rig.simulated.mod.boundary_trace import (
    DESTINATION,
    SOURCE,
    BoundaryTrace,
    crosses_boundary,
)
from runner.rig.simulated.mod.lease import ADMITTED, DEADLINE_MS, BarrierLease, LeaseSituation
from runner.rig.simulated.mod.mod_part import ModContext, ModPart, location_fields
from runner.rig.simulated.mod.packets import AdmissionAck, Announcement, Arrival, Seat
from scenarios.game.objects import ENEMY_TYPES
from scenarios.game.places import Location
from scenarios.game.switches import COMBAT_ADMISSION_ACK

CALLERS = ("3ACC03", "3ACC0D")
ENEMY_GROUPS = sum(1 << kind for kind in ENEMY_TYPES)


class AdmissionBarrier(ModPart):
    tag = "combat-admission"

    def __init__(self, context: ModContext, trace: BoundaryTrace, avatars: Avatars) -> None:
        super().__init__(context)
        self._trace, self._avatars = trace, avatars
        self.held: BarrierLease | None = None
        self._latest: BarrierLease | None = None
        self._armed_transition = -1
        self._waiting_for_event = False
        self._acks_sent = 0
        self._arrivals: dict[Seat, Arrival] = {}
        _, _, door, map_program, btl, evt = DESTINATION
        self.say(
            f"configured=1 enabled={self.switches.admission:d}"
            f" scope={SOURCE.logged_room}:btl{SOURCE.btl}->{DESTINATION.logged_room}"
            f":d{door}/m{map_program}/b{btl}/e{evt} deadlineMs={DEADLINE_MS}"
            f" deferred=0,1 owned=3,4 callers={','.join(CALLERS)}"
        )

    def see_request(self, destination: Location, continuing: bool) -> None:
        """The game itself asks for a room."""
        source, transition = self.game.location, self.game.transitions + 1
        self._trace.see_request(destination)
        if continuing:
            in_scope = self.fault is Fault.CONTINUE_ARMS
        else:
            in_scope = crosses_boundary(self.game.room, destination)
        armed = in_scope and self.switches.admission and self.session.is_host
        if armed:
            self._armed_transition = transition
        if continuing:
            self.say(
                f"continue-retry from={source.logged_room} btl={source.btl}"
                f" to={location_fields(destination)} transition={transition} armed={armed:d}"
            )

    def defers_unfreezing(self, group: int) -> bool:
        """An event ends and wants to free a group. True if the barrier keeps it frozen."""
        game, location = self.game, self.game.location
        place = f"room={location.logged_room} btl={location.btl}"
        is_armed = self.held or self._armed_transition == game.transitions
        if self.switches.admission and not is_armed:
            return False
        if why := self._reason_to_forward(group):
            self.say(f"forwarded group={group} caller={CALLERS[group]} why={why} {place}")
            return False
        mask = game.state.freeze_mask
        lease = self.held or self._open_lease()
        lease.deferred |= 1 << group
        self.say(
            f"deferred group={group} caller={CALLERS[group]} incarnation={lease.incarnation}"
            f" load={lease.load} transition={lease.transition} {place}"
            f" event={game.state.event_context:X} mask={mask:08X} owned={lease.owned:X}"
            f" seats={len(lease.required)} deadlineMs={DEADLINE_MS}"
            f" challenge={lease.challenge:016X}"
        )
        self._trace.row("admission-defer", group)
        if group == len(CALLERS) - 1:
            self._armed_transition = -1
        return True

    def lets_publish(self) -> bool:
        """The one case in which a room is announced while groups are frozen."""
        lease = self.held
        return (
            lease is not None
            and not lease.epoch
            and lease.outcome is None
            and self.game.is_calm
            and self.game.state.freeze_mask == lease.groups
            and self.fault is not Fault.NEVER_PUBLISHED
        )

    def publish(self, epoch: int) -> int:
        """Bind the announcement to the lease, and give the challenge that goes out with it."""
        lease = self.held
        if lease is None:
            return 0
        lease.epoch = epoch
        self.say(f"published epoch={epoch} incarnation={lease.incarnation} bound=1")
        self._trace.row("admission-published", epoch)
        if self.fault is Fault.STALE_ACK_ADMITS:
            self.session.inbox += [
                (seat, AdmissionAck(*arrival, 0)) for seat, arrival in self._arrivals.items()
            ]
        return lease.challenge

    def note_arrival(self, sender: Seat, arrival: Arrival) -> None:
        self._arrivals[sender] = arrival

    def acknowledge(self, announcement: Announcement) -> None:
        """A friend has finished its load and its intro."""
        epoch, location, challenge, _ = announcement
        if not challenge:
            return
        if not self.switches.admission_ack:
            self.say(f"client ack withheld epoch={epoch} ({COMBAT_ADMISSION_ACK}=0)")
            return
        self._acks_sent += 1
        self.say(
            f"client ack queued epoch={epoch} seq={self._acks_sent}"
            f" room={location.logged_room} btl={location.btl}"
        )
        self._trace.row("client-admission-ack-queued", epoch)
        self.session.send(AdmissionAck(epoch, location, challenge))

    def receive_ack(self, sender: Seat, ack: AdmissionAck) -> None:
        subject, latest = f"slot={sender.slot} epoch={ack.epoch}", self._latest
        if self.session.others.get(sender.slot) != sender:
            self.say(f"ack refused {subject} why=requester-connection")
            return
        result = self.held.acknowledge(sender, ack) if self.held else "no-lease"
        self.say(
            f"ack {subject} result={result} incarnation={latest.incarnation if latest else 0}"
            f" missingSeats={latest.missing_seats if latest else 0:X}"
        )
        self._trace.row("admission-ack", sender.slot)

    def note_hp_loss(self, address: int, delta: int, result: int) -> None:
        if self.held and self.held.outcome is None:
            self.say(
                f"hp-loss-during-hold actor={address:X} delta={delta} result={result}"
                f" incarnation={self.held.incarnation} elapsedMs={self.elapsed_ms(self.held)}"
            )

    def elapsed_ms(self, lease: BarrierLease) -> int:
        return self.game.clock.tick_ms - lease.started_ms

    def service(self, leaving: bool = False) -> None:
        lease = self.held
        if lease is None:
            return
        now = self._situation(leaving)
        same_load = now.load == lease.load
        if lease.outcome is None:
            lease.outcome = lease.exit_in(now)
            if lease.outcome is None:
                return
            if same_load:
                self._report("decided", lease)
                exit_number = 1 + list(lease.exits(now)).index(lease.outcome)
                self._trace.row("admission-decided", exit_number)
        if same_load and (now.event_installed or not self.game.in_room):
            if not self._waiting_for_event:
                self._waiting_for_event = True
                self._report("release-waiting-event", lease)
            return
        self.held, self._waiting_for_event = None, False
        freed = now.freeze_mask & lease.groups if same_load else 0
        if not freed:
            head, site = "retired-without-release", "admission-retire"
        elif lease.outcome == ADMITTED:
            head, site = "released admitted", "admission-release"
        else:
            head, site = "released failed-barrier native-fallback", "admission-release-failed"
        self._report(head, lease, freed)
        self.game.state.freeze_mask &= ~freed
        self._trace.row(site, lease.incarnation)

    def _reason_to_forward(self, group: int) -> str | None:
        if not self.switches.admission:
            return "disabled"
        if self.held and self.held.deferred >> group & 1:
            return "lease-busy"
        if not self.session.is_host:
            return "not-host"
        if self.game.location != DESTINATION:
            return "room"
        return None if self.session.others else "solo"

    def _open_lease(self) -> BarrierLease:
        game = self.game
        to_freeze = 0 if self.fault is Fault.BOSS_NOT_FROZEN else ENEMY_GROUPS
        self.held = self._latest = BarrierLease(
            incarnation=self._latest.incarnation + 1 if self._latest else 1,
            challenge=game.random.getrandbits(64) | 1,
            started_ms=game.clock.tick_ms,
            load=game.loads,
            transition=game.transitions,
            generation=self.session.generation,
            location=game.location,
            required=self.session.others,
            owned=to_freeze & ~game.state.freeze_mask,
            fault=self.fault,
        )
        game.state.freeze_mask |= to_freeze
        return self.held

    def _situation(self, leaving: bool) -> LeaseSituation:
        game = self.game
        poses = map(self._avatars.fresh_pose, self.session.others)
        return LeaseSituation(
            now_ms=game.clock.tick_ms,
            load=game.loads,
            leaving=leaving,
            freeze_mask=game.state.freeze_mask,
            event_installed=bool(game.state.event_context),
            generation=self.session.generation,
            seats=self.session.others,
            host_down=game.player.is_down,
            downed_epochs=frozenset(pose.epoch for pose in poses if pose and pose.episode),
        )

    def _report(self, head: str, lease: BarrierLease, freed: int = 0) -> None:
        state = self.game.state
        self.say(
            f"{head} incarnation={lease.incarnation} outcome={lease.outcome}"
            f" failed={lease.outcome != ADMITTED:d} elapsedMs={self.elapsed_ms(lease)}"
            f" epoch={lease.epoch} load={lease.load} transition={lease.transition}"
            f" deferred={lease.deferred:X} owned={lease.owned:X} released={freed:X}"
            f" missingSeats={lease.missing_seats:X} seats={len(lease.required)}/{len(lease.acked)}"
            f" mask={state.freeze_mask:08X} event={state.event_context:X} menu={state.menu}"
            f" challenge={lease.challenge:016X}"
        )
