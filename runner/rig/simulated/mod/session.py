"""The mod's view of the session, as its runtime last told it."""

from typing import Protocol

from runner.rig.simulated.mod.packets import HOST, Roster, Seat


class AttachedRuntime(Protocol):
    """What the mod sees of the runtime."""

    difficulty_mode: int
    exit_code: int | None

    def pass_up(self, packet: object) -> None: ...


class ModSession:
    def __init__(self) -> None:
        self.runtime: AttachedRuntime | None = None
        self.inbox: list[tuple[Seat, object]] = []
        self.generation = 0  # changes with every join and every leave
        self.slot: int | None = None
        self.connection = 0
        self.is_host = self.is_client = False
        self.others: dict[int, Seat] = {}

    @property
    def role(self) -> int:
        """The role as log lines give it: 1 for the host, 2 for a friend, 0 with no session."""
        return 1 if self.is_host else 2 if self.is_client else 0

    def join(self, seat: Seat) -> None:
        self._become(seat.slot, seat.connection)

    def leave(self) -> None:
        if self.slot is not None:
            self._become(None, 0)

    def take_roster(self, sender: Seat, roster: Roster) -> None:
        self.others = {seat.slot: seat for seat in roster.seats if seat.slot != self.slot}

    def send(self, packet: object) -> None:
        if self.runtime:
            self.runtime.pass_up(packet)

    def _become(self, slot: int | None, connection: int) -> None:
        self.generation += 1
        self.slot, self.connection = slot, connection
        self.is_host, self.is_client = slot == HOST, slot not in (HOST, None)
        self.others, self.inbox = {}, []
