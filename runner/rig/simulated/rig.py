"""The simulated world behind the rig's wire, in virtual time."""

import asyncio
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from runner.rig.interface import (
    Console,
    Memory,
    Rig,
    RigError,
    RigUnavailable,
    Service,
    SharedMemory,
    Stream,
    Tool,
)
from runner.rig.simulated.console_program import ConsoleProgram
from runner.rig.simulated.faults import FAULTS, Fault
from runner.rig.simulated.machine import Machine
from runner.rig.simulated.modelled_lines import MODELLED_LINES
from runner.rig.simulated.programs.catalogue import SERVICES, TOOLS
from runner.rig.simulated.programs.recorder import SimulatedWindow
from runner.rig.simulated.quirks import Quirks
from runner.rig.simulated.virtual_time import VirtualTimeLoop
from runner.rig.simulated.world import World


class _Output:
    def __init__(self, machine: Machine, name: str) -> None:
        self._outputs, self._name = machine.outputs, name
        self._position = 0

    def read(self) -> bytes:
        data = bytes(self._outputs.get(self._name, b"")[self._position :])
        self._position += len(data)
        return data


class _SimulatedConsole(_Output):
    def __init__(self, machine: Machine, pid: int, program: ConsoleProgram) -> None:
        super().__init__(machine, str(pid))
        self.pid = pid
        self._program = program

    def exit_code(self) -> int | None:
        return self._program.exit_code

    async def stop(self) -> None:
        self._program.terminate()

    def suspend(self) -> None:
        self._program.suspend()

    def resume(self) -> None:
        self._program.resume()


class _Mapping:
    def __init__(self, data: memoryview) -> None:
        self._data = data

    def read(self, offset: int, length: int) -> bytes:
        return bytes(self._data[offset : offset + length])

    def write(self, offset: int, data: bytes) -> None:
        self._data[offset : offset + len(data)] = data


class _SimulatedMemory:
    def __init__(self, world: World, pid: int) -> None:
        self._games, self._pid = world.games, pid

    def read(self, address: int, length: int) -> bytes:
        game = self._games.get(self._pid)
        if game is None:
            raise RigError(f"game {self._pid} is not running")
        span = game.memory.span(address, length)
        if span is None:
            raise RigError(f"cannot read {length} bytes at 0x{address:X} in game {self._pid}")
        return bytes(span)


class SimulatedRig(Rig):
    kind = "simulated"

    def __init__(
        self, seed: int = 1, fault: str | None = None, quirks: Quirks | None = None
    ) -> None:
        if fault is not None and fault not in FAULTS:
            raise RigUnavailable(f"unknown fault {fault!r}; choose from {', '.join(FAULTS)}")
        self._description = {"seed": seed, "fault": fault}
        self._folder = TemporaryDirectory(prefix="twoseat-")
        self._machine = Machine(Path(self._folder.name), seed, quirks)
        self.world = World(self._machine, seed, Fault(fault) if fault else None)
        self.saves = self._machine.saves

    def new_event_loop(self) -> asyncio.AbstractEventLoop:
        return VirtualTimeLoop(self.world.tick)

    def describe(self) -> dict[str, Any]:
        return dict(self._description)

    def log_formats(self) -> tuple[str, ...]:
        return MODELLED_LINES

    async def run(self, tool: Tool, args: Sequence[str], env: Mapping[str, str]) -> str:
        return await TOOLS[tool](self.world, args, env)

    async def start(self, service: Service, args: Sequence[str], env: Mapping[str, str]) -> Console:
        pid = self._machine.new_pid()
        program = SERVICES[service](self.world, args, env, self._machine.create_output(str(pid)))
        return _SimulatedConsole(self._machine, pid, program)

    def open_memory(self, pid: int) -> Memory | None:
        return _SimulatedMemory(self.world, pid)

    def open_mapping(self, name: str) -> SharedMemory | None:
        data = self._machine.mappings.get(name)
        return None if data is None else _Mapping(data)

    def window_of(self, pid: int) -> SimulatedWindow:
        return SimulatedWindow(self.world, pid)

    def open_log(self, path: str) -> Stream:
        return _Output(self._machine, path)

    async def wait_for_output(self) -> None:
        machine, seen = self._machine, self._machine.writes
        await self.world.clock.until(lambda: machine.writes != seen)

    def tick_ms(self) -> int:
        return self.world.clock.tick_ms

    def is_running(self, pid: int) -> bool:
        return pid in self.world.games

    def suspend(self, pid: int) -> None:
        if pid not in self.world.games:
            raise RigError(f"game {pid} is not running")
        self.world.games[pid].suspended = True

    def close(self) -> None:
        for game in list(self.world.games.values()):
            self.world.end_game(game)
        self._folder.cleanup()
