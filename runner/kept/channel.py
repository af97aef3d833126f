"""How a command finds the keeper and talks to it: JSON over a named pipe or a Unix socket."""

import json
from contextlib import suppress
from multiprocessing import AuthenticationError
from pathlib import Path
from typing import Any, Protocol

from runner.rig.config import RigConfig, find_checkout

NOTE = "keeper.json"
BROKEN = (OSError, EOFError, ValueError, AuthenticationError)

Message = dict[str, Any]


class Wire(Protocol):
    """A connection, less its calls that pickle."""

    def send_bytes(self, data: bytes, /) -> None: ...

    def recv_bytes(self) -> bytes: ...

    def close(self) -> None: ...


def send(wire: Wire, **message: Any) -> None:
    wire.send_bytes(json.dumps(message).encode())


def receive(wire: Wire) -> Message:
    return dict(json.loads(wire.recv_bytes()))


def connect(note: Message) -> Wire | None:
    """None if the keeper that left this note is gone."""
    from multiprocessing.connection import Client  # a plain run seldom gets here

    with suppress(KeyError, *BROKEN):
        return Client(note["address"], authkey=bytes.fromhex(note["key"]))
    return None


class KeeperFolder:
    """Holds the keeper's address and key, and afterwards why it ended. Only its user may look."""

    def __init__(self, config: RigConfig | None) -> None:
        home = config.checkout if config else find_checkout(Path.cwd()) or Path.cwd()
        self.path = home / "build" / "keeper"

    def create(self) -> None:
        self.path.mkdir(0o700, parents=True, exist_ok=True)  # Windows honours this mode too

    def note(self) -> Message:
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads((self.path / NOTE).read_bytes()))
        return {}

    def leave_note(self, **note: Any) -> None:
        self.remove_note()
        self.create()
        (self.path / NOTE).touch(0o600)
        (self.path / NOTE).write_text(json.dumps(note), encoding="utf-8")

    def remove_note(self) -> None:
        (self.path / NOTE).unlink(missing_ok=True)
