"""The runtime: it stands between one game's mod and the relay."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from runner.rig.simulated.arguments import Arguments, Refusal
from runner.rig.simulated.console_program import ConsoleProgram
from runner.rig.simulated.machine import Sink
from runner.rig.simulated.mod import packets
from runner.rig.simulated.mod.difficulty import MODES, OFF
from runner.rig.simulated.mod.packets import HOST, SLOTS, UNRELIABLE, Seat
from runner.rig.simulated.mod.session import ModSession
from runner.rig.simulated.net.control_lease import LEASE_MS, ControlLease
from runner.rig.simulated.net.link import ImpairedLink, Impairment
from runner.rig.simulated.net.relay import SimulatedRelay
from runner.rig.simulated.world import World
from scenarios.game.switches import GAME_BUILD, PREFIX

FLAGS = (
    "--server --port --pid --role --peer-id --build --content --mod --config --tick-ms"
    " --desync-dir --inject-log --link-latency-ms --link-jitter-ms --link-loss"
)
ROLES = ("player", "friend1", "friend2", "spectator")
START_SECONDS, VERIFY_SECONDS, SILENCE_SECONDS = 0.2, 0.4, 5


class SimulatedRuntime(ConsoleProgram):
    def __init__(
        self, world: World, args: Sequence[str], env: Mapping[str, str], console: Sink
    ) -> None:
        super().__init__(console)
        self.difficulty_mode = MODES.get(env.get(PREFIX + "COOP_DIFFICULTY", ""), OFF)
        self.profile = 0
        self._world = world
        self._session: ModSession | None = None
        self._membership: tuple[SimulatedRelay, Seat] | None = None
        self._networking = False
        self._has_control = env.get(PREFIX + "EVENT_HOLD_CONTROL") == "1"
        self._lease: ControlLease | None = None
        self._suspended_at: int | None = None
        self._backlog: list[Callable[[], None]] = []
        try:
            given = Arguments(args, FLAGS, switches="--network --no-camera")
            self.slot = ROLES.index(given.choice("--role", ROLES, "player"))
            self._port = given.integer("--port", 7946, 1, 65535)
            self._pid = given.integer("--pid", next(iter(world.games), 0))
            impairment = Impairment(
                given.integer("--link-latency-ms", 0),
                given.integer("--link-jitter-ms", 0),
                given.number("--link-loss", 0, 0, 100),
            )
        except Refusal as refusal:
            self.fail(f"[Runtime] {refusal}")
            return
        self.peer_id = given.text("--peer-id", "peer")
        self.versions = given.versions(build=GAME_BUILD, mod="")
        server = given.text("--server", "127.0.0.1")
        self._server_is_here = server == "localhost" or server.startswith("127.")
        self._networking = given.has("--network")
        random = world.new_random()
        self._uplink = ImpairedLink(world.clock, random, impairment)
        self.downlink = ImpairedLink(world.clock, random, impairment)
        world.clock.after(START_SECONDS, self._start)

    def suspend(self) -> None:
        since = self._suspended_at = self._world.clock.tick_ms
        if self._membership:
            self._membership[0].notice_silence(self, lambda: self._suspended_at == since)

    def resume(self) -> None:
        if self._suspended_at is None:
            return
        now = self._world.clock.tick_ms
        silent_ms, self._suspended_at = now - self._suspended_at, None
        if self._lease and self._membership and silent_ms > LEASE_MS:
            self._lease.expire(now)
            self._uplink.carry(partial(self._membership[0].readmit, self))
            self._membership = None
        backlog, self._backlog = self._backlog, []
        for work in backlog:
            work()

    def _keep_for_later(self, packet: object, work: Callable[[], None]) -> None:
        if not isinstance(packet, UNRELIABLE):
            self._backlog.append(work)

    def pass_up(self, packet: object) -> None:
        if self._suspended_at is not None:
            self._keep_for_later(packet, partial(self.pass_up, packet))
        elif self._membership:
            relay, seat = self._membership
            self._say_what_passes(packet, seat)
            deliver = partial(relay.receive, seat, packet)
            self._uplink.carry(deliver, not isinstance(packet, UNRELIABLE))

    def pass_down(self, sender: Seat, packet: object) -> None:
        deliver = partial(self._hand_to_game, sender, packet)
        self.downlink.carry(deliver, not isinstance(packet, UNRELIABLE))

    def welcome(self, relay: SimulatedRelay, seat: Seat) -> None:
        if not self._networking:
            relay.notice_silence(self)
            return
        self._membership = relay, seat
        if self._session:
            self._session.join(seat)
        if self._lease:
            self._lease.seat = seat
        elif self._has_control and seat.slot != HOST:
            self._lease = ControlLease(self.say, self.peer_id, seat)
        ready = "[Runtime] Verified membership; native bootstrap remains separate"
        self._world.clock.after(VERIFY_SECONDS, partial(self.say, ready))

    def turn_away(self, reason: str | None) -> None:
        """A full relay gives no reason, and just closes the link."""
        if reason:
            self.say(f"[Runtime] Network: refused by relay: {reason}")
        self.stop_networking("disconnected")

    def notice_silence(self) -> None:
        self._world.clock.after(SILENCE_SECONDS, partial(self.stop_networking, "connection lost"))

    def stop_networking(self, reason: str) -> None:
        if self._networking:
            self._networking, self._membership = False, None
            self.say(f"[Runtime] Networking stopped: {reason}")
            if self._session and self._session.runtime is self:
                self._session.leave()

    def _start(self) -> None:
        if self.exit_code is not None:
            return
        game = self._world.games.get(self._pid)
        if game is None:
            self.say("[Runtime] Waiting for the KH2 process")
            return
        if game.mod.session.runtime and game.mod.session.runtime.exit_code is None:
            self.fail(f"[Runtime] Another runtime is attached to PID={self._pid}")
            return
        self.say(f"[Runtime] Attached to KH2 process (PID={self._pid})")
        self.profile = game.mod.switches.profile
        if self.slot in SLOTS:
            self._session = game.mod.session
            self._session.leave()
            self._session.runtime = self
        if self._networking:
            relay = self._world.listeners.get(self._port)
            if self._server_is_here and isinstance(relay, SimulatedRelay):
                self._uplink.carry(partial(relay.admit, self))
            self._world.clock.after(SILENCE_SECONDS, self._give_up_unless_welcome)

    def _give_up_unless_welcome(self) -> None:
        if not self._membership:
            self.stop_networking("connection timed out")

    def _hand_to_game(self, sender: Seat, packet: object) -> None:
        if self._suspended_at is not None:
            self._keep_for_later(packet, partial(self._hand_to_game, sender, packet))
        elif self._membership and self._session and self._pid in self._world.games:
            self._say_what_passes(packet, self._membership[1])
            self._session.inbox.append((sender, packet))

    def _say_what_passes(self, packet: object, own: Seat) -> None:
        if isinstance(packet, UNRELIABLE) or not self._session:
            return
        lease, generation = self._lease, self._session.generation
        match packet:
            case packets.Roster() if lease:
                lease.see_roster(packet, generation)
            case packets.ResyncOrder() if lease:
                lease.see_order(packet, generation)
            case packets.ResyncAckPacket() if lease:
                lease.see_convergence(generation)
            case packets.ResyncOrder(is_for_a_return=True, targets=[seat]) if own.slot == HOST:
                self.say(
                    "[returning-seat-resync] action=submitted reason=host-generated-request"
                    f" slot={seat.slot} connection={seat.connection}"
                    f" epoch={packet.announcement.epoch} request={packet.request}"
                )
            case packets.ResyncEnd(fields):
                observer = f"observerSlot={own.slot} observerConnection={own.connection}"
                self.say(f"[resync-result] component=runtime {observer} {fields}")

    def _fall_silent(self) -> None:
        if self._membership:
            self._membership[0].notice_silence(self)
        self._networking, self._membership = False, None
        self._world.clock.after(SILENCE_SECONDS, self._be_missed)

    def _be_missed(self) -> None:
        if self._session and self._session.runtime is self:
            self._session.runtime = None
            self._session.leave()
