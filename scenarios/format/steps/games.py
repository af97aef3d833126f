"""Games and network."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from itertools import pairwise
from typing import Annotated, Literal

from scenarios.declaration import (
    Count,
    Declaration,
    Limits,
    Millis,
    Name,
    Scalar,
    Seat,
    Seconds,
)
from scenarios.format.step import Step
from scenarios.format.waiver import Provocation
from scenarios.game.session import DesyncField
from scenarios.game.switches import GAME_BUILD

DEFAULT_PORT = 7782
MEMBERSHIP_VERIFIED = "Verified membership; native bootstrap remains separate"
LOOPBACK = "127.0.0.1"
Environment = Annotated[Mapping[str, Scalar], "Environment variables to add."]
Arguments = Annotated[Sequence[Scalar], "More command-line arguments."]
Byte = Annotated[int, Limits(0, 255)]
Program = Annotated[int, Limits(0, 65535)]


class Launch(Step, called="launch"):
    """Start the next game, without waiting for its title menu."""

    launches_game = True
    uses_instance = False

    init_timeout_ms: Annotated[int, Limits(1, 60000), "Time for the mod to start."] = 15000
    env: Environment = field(default_factory=dict)
    mute: Annotated[bool, "Silence the game."] = True

    @property
    def added_env(self) -> Mapping[str, Scalar]:
        return self.env


class Boot(Launch, called="boot"):
    """Start the next game and load a save, reading the title menu from the screen."""

    may_overlap = True

    timeout_sec: Annotated[Seconds, "The limit on each wait."] = 120
    slot_moves: Annotated[int, Limits(-99, 99), "Rows down from the last-used save."] = 0
    new_game: Annotated[bool, "Choose NEW GAME instead of a save."] = False


class Warp(Step, called="warp"):
    """Load a room and wait until it is up."""

    world: Annotated[Byte, "The world, in decimal."]
    room: Annotated[Byte, "The room, in decimal."]
    door: Annotated[Byte | None, "The entrance."] = None
    map: Annotated[Program | None, "The map program; the save's own if left out."] = None
    btl: Annotated[Program | None, "The battle program; the save's own if left out."] = None
    evt: Annotated[Program | None, "The event program; the save's own if left out."] = None

    def provokes(self) -> Provocation | None:
        """A friend that is warped leaves the host's room."""
        return Provocation("desync", self.instance, DesyncField.ANY)


class Relay(Step, called="relay"):
    """Start the relay. It listens on loopback only, unless `args` has a `--bind`."""

    uses_instance = False

    port: Annotated[int, Limits(1, 65535), "Its UDP port, which runtimes then use."] = DEFAULT_PORT
    build: Annotated[str, "The game build that it admits."] = GAME_BUILD
    content: Annotated[str, "The content hash that it admits."] = "none"
    mod: Annotated[str, "The mod hash that it admits."] = ""
    args: Arguments = ()

    @property
    def listening_port(self) -> int:
        """A `--port` in `args` takes the place of `port`."""
        given = [str(value) for flag, value in pairwise(self.args) if flag == "--port"]
        return int(given[-1]) if given and given[-1].isdecimal() else self.port

    def programs_needed(self) -> set[str]:
        return {"relay", *super().programs_needed()}

    def ports_needed(self) -> list[int]:
        return [self.listening_port]


class Link(Declaration):
    """A bad connection, applied in both directions."""

    latency_ms: Annotated[Count | None, "Delay."] = None
    jitter_ms: Annotated[Count | None, "The most extra delay, drawn for each packet."] = None
    loss_pct: Annotated[float | None, Limits(0, 100), "Unreliable packets lost."] = None


class Runtime(Step, called="runtime"):
    """Start a game's runtime and wait until the relay has admitted it."""

    depends_on_play = False

    role: Annotated[Literal["player", "friend1", "friend2", "spectator"], "`player` hosts."]
    server: Annotated[str, "The relay's address."] = LOOPBACK
    port: Annotated[
        int | None, Limits(1, 65535), "The relay's port, for this and later runtimes."
    ] = field(default=None, kw_only=True)
    peer_id: Annotated[Name | None, "Its name at the relay; `peer<instance>` if left out."] = None
    link: Annotated[Link, "Impairs its connection."] = field(default_factory=Link)
    args: Arguments = ()
    env: Environment = field(default_factory=dict)
    name: Annotated[Name | None, "Names its log; `runtime_<instance>` if left out."] = None
    expect: Annotated[str | None, "Other output to wait for; without it the step fails."] = None
    timeout_ms: Annotated[Millis, "How long to wait for that output."] = 15000

    @property
    def peer_name(self) -> str:
        return self.peer_id or f"peer{self.instance}"

    @property
    def added_env(self) -> Mapping[str, Scalar]:
        return self.env

    def programs_needed(self) -> set[str]:
        return {"runtime", *super().programs_needed()}


class RuntimeStop(Step, called="runtime_stop"):
    """End a runtime, as a dropped link would."""

    instance: Annotated[Seat, "The game whose runtime ends."] = field(default=1, kw_only=True)
    name: Annotated[Name | None, "The runtime; `runtime_<instance>` if left out."] = None

    def provokes(self) -> Provocation | None:
        return Provocation("exit", self.instance)


class HangCheck(Step, called="hang_check"):
    """Switch a game's hang detection, and restart its timer."""

    on: Annotated[bool, "Whether a still frame counter ends the run."] = True


class Protect(Step, called="protect"):
    """Keep a seat on team 0, where nothing can hit it. Switching off does not restore the team."""

    on: Annotated[bool, "Whether to keep writing the team."] = True
    after_pilot: Annotated[bool, "Needed on a seat that a pilot has driven."] = False


class Crash(Step, called="crash"):
    """Fault a game on purpose. The run should end as `crash`."""

    ms: Annotated[Millis, "How long to wait for it to die."] = 5000

    def provokes(self) -> Provocation | None:
        return Provocation("crash", self.instance)


class Freeze(Step, called="freeze"):
    """Suspend a game on purpose. The run should end as `hang`."""

    def provokes(self) -> Provocation | None:
        return Provocation("hang", self.instance)
