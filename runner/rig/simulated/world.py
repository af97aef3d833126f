"""Everything that runs on the simulated PC. Whoever owns it calls `tick` 60 times a second."""

from collections.abc import Mapping
from random import Random

from runner.rig.simulated.clock import Clock
from runner.rig.simulated.console_program import ConsoleProgram
from runner.rig.simulated.faults import Fault
from runner.rig.simulated.game.memory import stamp
from runner.rig.simulated.machine import Machine
from runner.rig.simulated.mod.mod import ModdedGame
from scenarios.game.overrides import CHANNELS


class World:
    def __init__(self, machine: Machine, seed: int, fault: Fault | None = None) -> None:
        self.machine = machine
        self.fault = fault
        self.games: dict[int, ModdedGame] = {}
        self.listeners: dict[int, ConsoleProgram] = {}  # by port
        self._seed = seed
        self._streams = 0
        self.clock = Clock(uptime_ms=self.new_random().randrange(10**8, 10**9))

    def new_random(self) -> Random:
        """A stream of its own for each process, so that one's draws never shift another's."""
        self._streams += 1
        return Random(f"{self._seed}/{self._streams}")

    def start_game(self, pid: int, env: Mapping[str, str]) -> ModdedGame:
        game = ModdedGame(self.machine, self.clock, self.new_random(), pid, env, self.fault)
        self.games[pid] = game
        for stem, version in self.machine.quirks.update.channel_versions.items():
            if mapping := self.machine.mappings.get(CHANNELS[stem].name(pid)):
                stamp(mapping, CHANNELS[stem]._replace(version=version))
        return game

    def end_game(self, game: ModdedGame) -> None:
        if self.games.pop(game.pid, None):
            game.running = False
            self.machine.end_game_process(game.pid)

    def tick(self) -> bool:
        """Advance by one tick. True if that woke a waiting coroutine."""
        self.clock.advance()
        for game in self.games.values():
            game.tick()
        return self.clock.wake_waiters()
