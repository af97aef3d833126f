"""The relay and the runtimes of a run."""

from dataclasses import dataclass, field

from runner.rig.interface import Console
from scenarios.format.steps.games import DEFAULT_PORT

HOST_ROLE = "player"


@dataclass
class Service:
    name: str
    log_name: str
    console: Console
    seat: int | None = None
    role: str = ""
    # Once it is up, and until it is stopped, its death is a crash.
    watched: bool = False

    @property
    def is_running(self) -> bool:
        return self.console.exit_code() is None

    async def stop(self) -> None:
        self.watched = False
        await self.console.stop()


@dataclass
class Network:
    port: int = DEFAULT_PORT
    services: dict[str, Service] = field(default_factory=dict)  # in start order

    def runtime_of(self, seat: int) -> Service | None:
        return next((s for s in self.services.values() if s.seat == seat and s.is_running), None)

    def host_seat(self) -> int | None:
        hosts = (s for s in self.services.values() if s.role == HOST_ROLE and s.is_running)
        return next((service.seat for service in hosts), None)
