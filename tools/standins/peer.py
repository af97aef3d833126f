"""The server's end of one client's connection."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any


@dataclass
class Peer:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    program: str
    args: list[str]
    env: dict[str, str]
    pid: int

    def order(self, name: str, *details: object) -> None:
        """Have the client process call its method of this name."""
        if not self.writer.is_closing():
            self.writer.write(json.dumps([name, *details]).encode() + b"\n")

    async def hear(self) -> dict[str, Any] | None:
        """Its next message, or None once its process has ended."""
        with suppress(ConnectionError):
            if line := await self.reader.readline():
                return dict(json.loads(line))
        return None
