"""Every stand-in program: `client.py FOLDER PROGRAM ARGS...`.

It tells the world server how it was started and then does as the server says. It imports only
the standard library, and little of that, because it starts once for each kh2ctl call.
"""

import json
import mmap
import os
import socket
import sys
import time

ADDRESS_FILE = "address.json"
LOOPBACK = "127.0.0.1"
BEAT_SECONDS = 0.1


def shared_pages(name: str, size: int) -> mmap.mmap:
    """Create or open a named mapping."""
    if sys.platform == "win32":
        return mmap.mmap(-1, size, tagname=f"Local\\{name}")
    file = os.open(f"/dev/shm/{name}", os.O_RDWR | os.O_CREAT, 0o600)
    try:
        os.ftruncate(file, size)
        return mmap.mmap(file, size)
    finally:
        os.close(file)


def forget_pages(name: str) -> None:
    """Remove a named mapping. Windows does that itself once the last user has gone."""
    if sys.platform != "win32":
        os.unlink(f"/dev/shm/{name}")  # noqa: PTH108


class Client:
    """Each public method is an order that the server can give."""

    def __init__(self, folder: str, program: str, args: list[str]) -> None:
        with open(f"{folder}/{ADDRESS_FILE}", encoding="utf-8") as file:  # noqa: PTH123
            address = json.load(file)
        self._server = socket.socket()
        self._server.connect((LOOPBACK, address["port"]))
        self._server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        env = {name: value for name, value in os.environ.items() if name.startswith("KH2COOP_")}
        self._tell(key=address["key"], program=program, args=args, env=env, pid=os.getpid())

    def _tell(self, **message: object) -> None:
        self._server.sendall(json.dumps(message).encode() + b"\n")

    def _obey(self) -> None:
        for line in self._server.makefile("rb"):
            order, *details = json.loads(line)
            getattr(self, order)(*details)
        sys.exit("the stand-ins' world server has stopped")

    def say(self, text: str) -> None:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()

    def leave(self, code: int) -> None:
        os._exit(code)

    def hold_port(self, port: int) -> None:
        self._port = socket.socket(type=socket.SOCK_DGRAM)
        try:
            self._port.bind((LOOPBACK, port))
        except OSError, OverflowError:
            self.say("Failed to start session host.\r\n")
            self.leave(1)
        self._tell(held=port)

    def start_game(self, command: list[str], env: dict[str, str]) -> None:
        import subprocess

        self._game = subprocess.Popen(command, env=os.environ | env)

    def be_game(self, image: str, size: int) -> None:
        """Hold the game's memory, and send heartbeats so that the server notices a suspension."""
        import ctypes

        pages = shared_pages(image, size)
        self._tell(base=ctypes.addressof(ctypes.c_char.from_buffer(pages)))
        while True:
            time.sleep(BEAT_SECONDS)
            self._tell()


if __name__ == "__main__":
    try:
        Client(sys.argv[1], sys.argv[2], sys.argv[3:])._obey()
    except OSError as error:
        sys.exit(f"no stand-in world server is answering: {error}")
