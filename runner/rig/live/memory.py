"""Read a real game's memory and mappings. Failures are raised as RigError."""

from runner.rig.interface import RigError
from runner.rig.live.system import system
from scenarios.game.memory import spell_address


class DirectMemory:
    def __init__(self, pid: int) -> None:
        self._pid = pid
        try:
            self._memory = system.ProcessMemory(pid)
        except OSError as error:
            raise RigError(
                f"cannot open the memory of game {pid}: {error.strerror}. "
                "With 'reads: kh2ctl' in rig.yaml it is never opened"
            ) from error

    def read(self, address: int, length: int) -> bytes:
        try:
            data = self._memory.read(address, length)
            if len(data) != length:
                raise OSError("only a part is mapped")
        except (OSError, OverflowError, TypeError, ValueError) as error:
            raise RigError(
                f"cannot read {length} bytes at {spell_address(address)} in game {self._pid}: "
                f"{error}"
            ) from error
        return data

    def close(self) -> None:
        self._memory.close()


class NamedMapping:
    def __init__(self, name: str, view: memoryview) -> None:
        self._name = name
        self._view = view
        self.size = len(view)

    def read(self, offset: int, length: int) -> bytes:
        return bytes(self._view[self._span(offset, length)])

    def write(self, offset: int, data: bytes) -> None:
        self._view[self._span(offset, len(data))] = data

    def _span(self, offset: int, length: int) -> slice:
        if not 0 <= offset <= offset + length <= len(self._view):
            raise RigError(
                f"{self._name} has {len(self._view)} bytes, too few for {length} at {offset}"
            )
        return slice(offset, offset + length)
