"""Every program of the rig, by the name that the wire gives it."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial

from runner.rig.simulated.machine import Sink
from runner.rig.simulated.net.program import Program
from runner.rig.simulated.net.relay import Relay
from runner.rig.simulated.net.runtime import Runtime
from runner.rig.simulated.programs import avatarctl, hits, pictures, play, processes, reads
from runner.rig.simulated.programs.call import answer
from runner.rig.simulated.world import World

KH2CTL = processes.COMMANDS | reads.COMMANDS | hits.COMMANDS | play.COMMANDS | pictures.COMMANDS

# A tool gives its stdout. Its exit code is 0 if that says "ok":true, and 1 otherwise.
TOOLS: dict[str, Callable[[World, Sequence[str], Mapping[str, str]], Awaitable[str]]] = {
    "kh2ctl": partial(answer, KH2CTL),
    "avatarctl": partial(answer, avatarctl.COMMANDS),
}
SERVICES: dict[str, Callable[[World, Sequence[str], Mapping[str, str], Sink], Program]] = {
    "relay": Relay,
    "runtime": Runtime,
}
