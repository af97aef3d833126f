"""Run kh2ctl or avatarctl, read its reply, and journal both."""

import asyncio
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from judge.evidence.journal_format import ToolCalled, ToolQueried
from runner.recording.journal import Journal
from runner.rig.interface import Rig, RigError, Tool

Reply = dict[str, Any]
DEFAULT_SECONDS = 120.0
KILL_SECONDS = 20
QUERIES = ("entities", "peek", "state", "instances", "fps")
# C prints these in place of a number.
NOT_A_NUMBER = re.compile(
    r'"(?:[^"\\]|\\.)*+"|(-?)(?:(inf(?:inity)?|1\.#inf\d*)|nan(?:\(\w*\))?|1\.#\w+)', re.IGNORECASE
)


class CommandRefused(RigError):
    """The tool ran, and its reply was not `"ok": true`."""

    def __init__(self, command: str, reply: Reply) -> None:
        super().__init__(f"{command} was refused: {reply.get('error') or json.dumps(reply)[:300]}")
        self.reply = reply


def _as_json_number(match: re.Match[str]) -> str:
    if match[0].startswith('"'):
        return match[0]
    return f"{match[1]}Infinity" if match[2] else "NaN"


def parse_reply(output: str) -> Reply | None:
    """The JSON object on the last line, if there is one."""
    line = output.rstrip().rpartition("\n")[2]
    reply = None
    with suppress(ValueError, RecursionError):
        try:
            reply = json.loads(line)
        except ValueError:
            reply = json.loads(NOT_A_NUMBER.sub(_as_json_number, line))
    return reply if isinstance(reply, dict) else None


class Tools:
    def __init__(self, rig: Rig, journal: Journal) -> None:
        self._rig, self._journal = rig, journal

    async def call(
        self,
        args: Sequence[object],
        *,
        tool: Tool = "kh2ctl",
        seat: int | None = None,
        env: Mapping[str, str] | None = None,
        seconds: float = DEFAULT_SECONDS,
    ) -> Reply:
        """The reply, if it says `ok`. Raises RigError otherwise."""
        words = [str(arg) for arg in args]
        command, started = f"{tool} {' '.join(words)[:120]}", self._journal.now()
        reply: Reply = {"ok": False, "error": "cancelled"}
        try:
            async with asyncio.timeout(seconds):
                output = await self._rig.run(tool, words, env or {})
            if (parsed := parse_reply(output)) is None:
                raise RigError(f"{command} did not answer with JSON: {output[-200:]!r}")
            reply = parsed
        except (TimeoutError, RigError) as error:
            reply["error"] = str(error) or f"{command} did not answer within {seconds:g} s"
            raise RigError(reply["error"]) from None
        finally:
            kind = ToolQueried if words[0] in QUERIES else ToolCalled
            took = round(self._journal.now() - started, 4)
            self._journal.write(kind(tool, seat, tuple(words), took, reply))
        if reply.get("ok") is not True:
            raise CommandRefused(command, reply)
        return reply

    async def kill(self, pid: int) -> None:
        await self.call(("kill", "--pid", pid), seconds=KILL_SECONDS)
