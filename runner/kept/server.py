"""The keeper's end of the channel: commands come in at any time, and wait their turn."""

import io
import secrets
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import Listener
from queue import SimpleQueue
from threading import Thread
from typing import Any

from judge.report.plain_json import plain
from runner.kept.channel import BROKEN, Message, Wire, receive, send
from runner.options import make_parser


class Command:
    def __init__(self, wire: Wire, message: Message) -> None:
        self.options = make_parser().parse_intermixed_args(message["argv"])
        self.cwd, self.switches = message["cwd"], message["switches"]
        self.is_answered = False
        self.is_stopped = False  # by Ctrl-C
        self._wire = wire

    def tell(self, **message: Any) -> None:
        with suppress(*BROKEN):
            send(self._wire, **message)

    def answer(self, code: int, answer: Message, *, is_last: bool = False) -> None:
        self.is_answered = True
        self.tell(code=code, answer=plain(answer), isLast=is_last)


class CommandOutput(io.TextIOBase):
    """Stands in for stdout or stderr, and passes what is printed to the command being served."""

    def __init__(self, served: Callable[[], Command | None], *, is_error: bool) -> None:
        self._served, self._is_error = served, is_error

    def write(self, text: str) -> int:
        if command := self._served():
            command.tell(text=text, isError=self._is_error)
        return len(text)


class Server:
    """`on_kill` is called, in another thread, if a command goes before it has its answer."""

    def __init__(self, on_kill: Callable[[], None]) -> None:
        key = secrets.token_bytes(32)
        self._listener, self._on_kill = Listener(authkey=key, backlog=16), on_kill
        self.contact = {"address": self._listener.address, "key": key.hex()}
        self.commands = SimpleQueue[Command]()
        Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        while True:
            with suppress(*BROKEN):
                Thread(target=self._attend, args=[self._listener.accept()], daemon=True).start()

    def _attend(self, wire: Wire) -> None:
        command = None
        with closing(wire):
            with suppress(*BROKEN):
                self.commands.put(command := Command(wire, receive(wire)))
                while receive(wire):
                    command.is_stopped = True
            if command and not command.is_answered:
                self._on_kill()
