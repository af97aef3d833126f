"""The relay: it admits runtimes, stamps what they send and passes it on."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from hashlib import sha256
from math import hypot
from typing import Any, Protocol

from runner.rig.simulated.arguments import Arguments, Refusal
from runner.rig.simulated.console_program import ConsoleProgram
from runner.rig.simulated.machine import Sink
from runner.rig.simulated.mod import packets
from runner.rig.simulated.mod.packets import HOST, Seat
from runner.rig.simulated.net.desync import DesyncWatch
from runner.rig.simulated.net.link import ImpairedLink
from runner.rig.simulated.world import World

FLAGS = "--port --build --content --mod --bind --desync-dir --heartbeat-timeout-ms --max-peers"
DEFAULT_PORT = 7782
REVIVE_RANGE = 200
CONVERGED, DEADLINE = 0, 6  # how a resync ends
# What a friend that joins late is sent, so that it arrives under the current epoch.
REPLAYED = (packets.Progress, packets.Announcement, packets.Census)


class RelayPeer(Protocol):
    """What the relay sees of a runtime."""

    peer_id: str
    slot: int
    profile: int
    versions: dict[str, str]
    exit_code: int | None
    downlink: ImpairedLink

    def welcome(self, relay: SimulatedRelay, seat: Seat) -> None: ...

    def pass_down(self, sender: Seat, packet: object) -> None: ...

    def turn_away(self, reason: str | None) -> None: ...

    def notice_silence(self) -> None: ...


class SimulatedRelay(ConsoleProgram):
    def __init__(
        self, world: World, args: Sequence[str], env: Mapping[str, str], console: Sink
    ) -> None:
        super().__init__(console)
        self._world = world
        self._members: dict[int, tuple[Seat, RelayPeer]] = {}
        self._connections = 0
        self._last_from_host: dict[type, Any] = {}
        self._poses: dict[int, packets.Pose] = {}
        self._desync = DesyncWatch()
        self._session = sha256(b"%d" % world.clock.tick_ms).hexdigest()[:32]
        self._resync: packets.ResyncOrder | None = None
        self._converged: set[Seat] = set()
        try:
            given = Arguments(args, FLAGS, ignore_unknown=True)
            self._port = given.integer("--port", DEFAULT_PORT, 1, 65535)
            self._timeout = given.integer("--heartbeat-timeout-ms", 5000) / 1000
            self._max_peers = given.integer("--max-peers", 3)
        except Refusal as refusal:
            self.fail(str(refusal))
            return
        self._versions = given.versions(build="dev", mod="none")
        if world.listeners.setdefault(self._port, self) is self:
            self.say("[Server] Running. Press Ctrl+C to stop.")
        else:
            self.fail("Failed to start session host.")

    def readmit(self, runtime: RelayPeer) -> None:
        """It is sent nothing that was stored: the host resyncs it."""
        if self._is_member(runtime):
            del self._members[runtime.slot]
            self.say(f"[Server] Peer disconnected: {runtime.peer_id}")
        self.admit(runtime, is_returning=True)

    def _is_member(self, runtime: RelayPeer) -> bool:
        return runtime.slot in self._members and self._members[runtime.slot][1] is runtime

    def admit(self, runtime: RelayPeer, is_returning: bool = False) -> None:
        if self.exit_code is not None:
            return
        if runtime.slot not in self._members and len(self._members) >= self._max_peers:
            runtime.downlink.carry(lambda: runtime.turn_away(None))
            return
        if reason := self._objection(runtime):
            self.say(f"[Server] Peer rejected: {runtime.peer_id} ({reason})")
            runtime.downlink.carry(lambda: runtime.turn_away(reason))
            return
        self._connections += 1
        seat = Seat(runtime.slot, self._connections, runtime.profile, self._session, is_returning)
        self._members[seat.slot] = seat, runtime
        self.say(f"[Server] Peer joined: {runtime.peer_id} as slot {seat.slot}")
        runtime.downlink.carry(lambda: runtime.welcome(self, seat))
        self._send_roster()
        if seat.slot == HOST:
            self._last_from_host.clear()
        elif HOST in self._members and not is_returning:
            for packet in filter(None, map(self._last_from_host.get, REPLAYED)):
                runtime.pass_down(self._members[HOST][0], packet)

    def notice_silence(self, runtime: RelayPeer, lasts: Callable[[], bool] = lambda: True) -> None:
        def drop() -> None:
            if self._is_member(runtime) and lasts():
                del self._members[runtime.slot]
                self.say(f"[Server] Peer timed out: {runtime.peer_id}")
                self._send_roster()

        self._world.clock.after(self._timeout, drop)

    def receive(self, sender: Seat, packet: object) -> None:
        member = self._members.get(sender.slot)
        if self.exit_code is None and member and member[0] is sender:
            for slot in self._recipients(sender, packet):
                if slot != sender.slot and slot in self._members:
                    self._members[slot][1].pass_down(sender, packet)

    def _objection(self, runtime: RelayPeer) -> str | None:
        if runtime.versions != self._versions:
            theirs, ours = (
                " ".join(f"{name}={version}" for name, version in versions.items())
                for versions in (runtime.versions, self._versions)
            )
            return f"Version mismatch: {theirs} (relay expects {ours})"
        holder = self._members.get(runtime.slot)
        if holder and (holder[1].peer_id != runtime.peer_id or holder[1].exit_code is None):
            return f"Requested slot {runtime.slot} is already taken"
        return None

    def _send_roster(self) -> None:
        seats = tuple(self._members[slot][0] for slot in packets.SLOTS if slot in self._members)
        if self.exit_code is None:
            for seat, runtime in self._members.values():
                runtime.pass_down(seat, packets.Roster(seats))

    def _recipients(self, sender: Seat, packet: object) -> tuple[int, ...]:
        if isinstance(packet, packets.Pose):
            self._poses[sender.slot] = packet
            return packets.SLOTS
        if isinstance(packet, packets.ResyncOrder | packets.ResyncAckPacket):
            return self._follow_resync(sender, packet)
        match packet:
            case _ if isinstance(packet, REPLAYED):
                self._last_from_host[type(packet)] = packet
            case packets.Arrival(epoch, location):
                self.say(
                    f"[SessionHost] TransitionAck slot={sender.slot} epoch={epoch}"
                    f" room={location.logged_room} arrived=1"
                )
            case packets.AdmissionAck() if not self._answers_announcement(packet):
                return ()
            case packets.StateHashPacket():
                self._compare(sender, packet)
                return ()
            case packets.RevivePacket(slot):
                return (slot,) if self._are_close(sender.slot, slot) else ()
            case packets.RemoteHitPacket(slot):
                return (slot,)
        return packets.SLOTS if sender.slot == HOST else (HOST,)

    def _follow_resync(
        self, sender: Seat, packet: packets.ResyncOrder | packets.ResyncAckPacket
    ) -> tuple[int, ...]:
        if isinstance(packet, packets.ResyncOrder):
            self._resync, self._converged = packet, set()
            deadline = partial(self._end_resync, packet, DEADLINE)
            self._world.clock.after(packets.RESYNC_SECONDS, deadline)
            return tuple(seat.slot for seat in packet.targets)
        if (order := self._resync) and order.request == packet.request:
            self._converged.add(sender)
            if self._converged == set(order.targets):
                self._end_resync(order, CONVERGED)
        return ()

    def _end_resync(self, order: packets.ResyncOrder, reason: int) -> None:
        if order is not self._resync:
            return
        self._resync = None
        fields = f"{order.key} reason={reason} targetCount={len(order.targets)}"
        for n, seat in enumerate(order.targets):
            state = f"2,{order.cut},{order.digest}" if seat in self._converged else f"0,0,{0:064}"
            fields += f" target{n}={seat.slot},{seat.connection},{seat.delivery},{state},-"
        self.say(f"[resync-result] component=relay observerSlot=255 observerConnection=0 {fields}")
        if HOST in self._members:
            seat, runtime = self._members[HOST]
            runtime.pass_down(seat, packets.ResyncEnd(fields))

    def _answers_announcement(self, ack: packets.AdmissionAck) -> bool:
        announcement = self._last_from_host.get(packets.Announcement, ())
        return bool(ack == announcement[: len(ack)])

    def _compare(self, sender: Seat, sample: packets.StateHashPacket) -> None:
        if sender.slot == HOST:
            self._desync.host_sample(sample)
        elif fields := self._desync.friend_sample(sender.slot, sample):
            peer = self._members[sender.slot][1].peer_id
            self.say(f"[SessionHost] Desync: {peer} fields={fields} epoch={sample.epoch}")

    def _are_close(self, one: int, other: int) -> bool:
        a, b = self._poses.get(one), self._poses.get(other)
        if not (a and b and a.room == b.room):
            return False
        return hypot(a.stance.x - b.stance.x, a.stance.z - b.stance.z) <= REVIVE_RANGE

    def _fall_silent(self) -> None:
        del self._world.listeners[self._port]
        for _, runtime in self._members.values():
            runtime.notice_silence()
