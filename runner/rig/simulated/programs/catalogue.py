"""Every program of the rig, by the name that the wire gives it."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial

from runner.rig.simulated.console_program import ConsoleProgram
from runner.rig.simulated.machine import Sink
from runner.rig.simulated.net.relay import SimulatedRelay
from runner.rig.simulated.net.runtime import SimulatedRuntime
from runner.rig.simulated.programs import (
    avatarctl,
    game_memory,
    hits,
    input_and_warp,
    pictures,
    processes,
    world_resync,
)
from runner.rig.simulated.programs.tool_run import answer
from runner.rig.simulated.world import World

KH2CTL = (
    processes.COMMANDS
    | game_memory.COMMANDS
    | hits.COMMANDS
    | input_and_warp.COMMANDS
    | pictures.COMMANDS
    | world_resync.COMMANDS
)

# A tool gives its stdout. Its exit code is 0 if that says "ok":true, and 1 otherwise.
TOOLS: dict[str, Callable[[World, Sequence[str], Mapping[str, str]], Awaitable[str]]] = {
    "kh2ctl": partial(answer, KH2CTL),
    "avatarctl": partial(answer, avatarctl.COMMANDS),
}
SERVICES: dict[str, Callable[[World, Sequence[str], Mapping[str, str], Sink], ConsoleProgram]] = {
    "relay": SimulatedRelay,
    "runtime": SimulatedRuntime,
}
