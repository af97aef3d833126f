"""A slow network link on loopback: `link.py DELAY_MS PORT...`.

It prints one port for each that it is given, and carries each connection there and back, with that
delay each way. A line on its standard input cuts it: nothing arrives, and nothing is refused.
"""

import asyncio
import sys
import time
from contextlib import closing, suppress
from functools import partial

LOOPBACK = "127.0.0.1"


class SlowLink:
    def __init__(self, delay: float) -> None:
        self._delay, self._is_cut = delay, False

    async def serve(self, ports: list[int]) -> None:
        servers = [await asyncio.start_server(partial(self._join, p), LOOPBACK, 0) for p in ports]
        print(*(server.sockets[0].getsockname()[1] for server in servers), flush=True)
        while await asyncio.to_thread(sys.stdin.readline):
            self._is_cut = True

    async def _join(
        self, port: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        with closing(writer), suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection(LOOPBACK, port)
            await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        loop = asyncio.get_running_loop()
        with suppress(OSError):
            while data := await reader.read(2**20):
                if not self._is_cut:
                    loop.call_at(time.monotonic() + self._delay, _deliver, writer, data)
        await (asyncio.Future() if self._is_cut else asyncio.sleep(self._delay))
        writer.close()


def _deliver(writer: asyncio.StreamWriter, data: bytes) -> None:
    if not writer.is_closing():
        writer.write(data)


if __name__ == "__main__":
    asyncio.run(SlowLink(float(sys.argv[1]) / 1000).serve([int(port) for port in sys.argv[2:]]))
