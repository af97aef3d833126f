"""A console program that runs until it is terminated."""

from runner.rig.simulated.log import LogWriter
from runner.rig.simulated.machine import Sink


class ConsoleProgram:
    def __init__(self, console: Sink) -> None:
        self.exit_code: int | None = None
        self._console = LogWriter(console)

    def say(self, line: str) -> None:
        if self.exit_code is None:
            self._console(line)

    def fail(self, line: str) -> None:
        self.say(line)
        self.exit_code = 1

    def terminate(self) -> None:
        """End it as Windows does, with no goodbye: its peers only notice the silence."""
        if self.exit_code is None:
            self.exit_code = 1
            self._fall_silent()

    def suspend(self) -> None:
        raise NotImplementedError("the simulator does not model a suspended relay")

    def resume(self) -> None:
        """Go on, if it is suspended."""

    def _fall_silent(self) -> None:
        """Have the program's peers notice, after a while, that it has ended."""
