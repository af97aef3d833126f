"""The plain method, which the mod's own runner uses: the baseline of the rig's benchmarks.

One kh2ctl process for each read, 32 fields a peek, one seat after the other, the whole log read
again for each count, and a pause between polls. It shares only the wire with the product.
"""

import asyncio
import builtins
import hashlib
import json
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from runner.rig.interface import Rig, RigError
from scenarios.game.memory import LOCATION
from scenarios.game.save import SAVE, SNAPSHOT_RANGES

Json = dict[str, Any]

STEPS = ("wait_until", "save", "assert", "kh2ctl", "progress_snapshot")
FIELDS_PER_PEEK = 32
POLL_MS = 500
FUNCTIONS = "peek peek_at room location actors log_count log_matches"
BUILTINS = "len abs min max any all range round int str sorted set sum"


class Instance(NamedTuple):
    pid: int
    log: str


class _Unread(Exception):
    def __init__(self, read: Callable[[], Awaitable[Any]]) -> None:
        self.read = read


class PlainRunner:
    def __init__(self, rig: Rig, games: Sequence[Instance], saved: Mapping[str, Any]) -> None:
        self._rig, self._games, self._saved = rig, games, saved

    async def play(self, step: Json) -> Any:
        """Gives what the step would store."""
        match step["do"]:
            case "progress_snapshot":
                return await self._snapshot(step)
            case "kh2ctl":
                args = step.get("args") or await self._evaluate(step["argsExpr"])
                return await self._kh2ctl(step.get("instance", 0), *args)
            case "wait_until":
                async with asyncio.timeout(step.get("timeoutMs", 10_000) / 1000):
                    while not await self._evaluate(step["expr"]):
                        await asyncio.sleep(step.get("pollMs", POLL_MS) / 1000)
                return None
        value = await self._evaluate(step["expr"])
        if step["do"] == "assert" and not value:
            raise RigError(f"the plain method's assert failed: {step['expr']}")
        return value

    async def _evaluate(self, source: str) -> Any:
        """eval cannot await, so it starts again after each read, with the earlier answers."""
        code, answers = compile(source, "expr", "eval"), list[Any]()

        def call(reader: Callable[..., Awaitable[Any]], *args: Any) -> Any:
            if not unused:
                raise _Unread(partial(reader, *args))
            return unused.pop()

        names: Json = {name: partial(call, getattr(self, name)) for name in FUNCTIONS.split()}
        names["__builtins__"] = {name: getattr(builtins, name) for name in BUILTINS.split()}
        names["saved"] = self._saved
        while True:
            unused = answers[::-1]
            try:
                return eval(code, names)
            except _Unread as unread:
                answers.append(await unread.read())

    async def _kh2ctl(self, seat: int, *args: object) -> Json:
        words = [*map(str, args), "--pid", str(self._games[seat].pid)]
        reply: Json = json.loads((await self._rig.run("kh2ctl", words, {})).splitlines()[-1])
        if not reply["ok"]:
            raise RigError(f"the plain method's kh2ctl {args[0]} was refused: {reply}")
        return reply

    async def _peek(self, seat: int, fields: Sequence[tuple[int, str]]) -> list[Any]:
        rvas = ",".join(f"0x{rva:X}:{kind}" for rva, kind in fields)
        sample = (await self._kh2ctl(seat, "peek", "--rva", rvas))["samples"][0]
        return [sample[f"0x{rva:X}"] for rva, _ in fields]

    async def peek(self, rva: int | str, kind: str = "u32", index: int = 0) -> Any:
        return (await self._peek(index, [(int(str(rva), 0), kind)]))[0]

    async def peek_at(self, address: int, kind: str = "u32", index: int = 0) -> Any:
        base = (await self._kh2ctl(index, "peek", "--rva", SAVE))["moduleBase"]
        return await self.peek(address - int(base, 16), kind, index)

    async def room(self, index: int = 0) -> tuple[int, int]:
        room = (await self._kh2ctl(index, "state"))["room"]
        return room["worldId"], room["roomId"]

    async def location(self, index: int = 0) -> list[int]:
        return await self._peek(index, LOCATION)

    async def actors(self, index: int = 0) -> Any:
        return (await self._kh2ctl(index, "entities"))["actors"]

    def _log(self, seat: int) -> str:
        return self._rig.open_log(self._games[seat].log).read().decode("utf-8", "replace")

    async def log_count(self, pattern: str, index: int = 0) -> int:
        return sum(pattern in line for line in self._log(index).splitlines())

    async def log_matches(self, pattern: str, index: int = 0) -> list[Json]:
        text = self._log(index).replace("\r\n", "\n")
        return [match.groupdict() for match in re.finditer(pattern, text)]

    async def _snapshot(self, step: Json) -> Json:
        ranges = [*SNAPSHOT_RANGES, *step.get("extraRanges", [])]
        ranges = [row for row in ranges if row[0] in (step.get("only") or [row[0]])]
        seats: Json = {}
        for seat in step["instances"]:
            rows = {label: await self._range(seat, *place) for label, *place in ranges}
            seats[str(seat)] = {"ranges": rows}
            if "compare" in step:
                earlier = self._saved[step["compare"]]["instances"][str(seat)]["ranges"]
                seats[str(seat)]["diffs"] = {n: _diff(earlier[n], row) for n, row in rows.items()}
        return {"instances": seats}

    async def _range(self, seat: int, offset: int, length: int) -> Json:
        fields = [(SAVE + at, "u64") for at in range(offset, offset + length, 8)]
        words = []
        for first in range(0, len(fields), FIELDS_PER_PEEK):
            words += await self._peek(seat, fields[first : first + FIELDS_PER_PEEK])
        data = b"".join(int(word, 16).to_bytes(8, "little") for word in words)[:length]
        digest = hashlib.sha256(data).hexdigest()
        return {"saveOffset": offset, "length": length, "hex": data.hex(), "sha256": digest}


def _diff(before: Json, after: Json) -> list[Json]:
    pairs = zip(bytes.fromhex(before["hex"]), bytes.fromhex(after["hex"]), strict=True)
    return [
        {"saveOffset": at, "before": old, "after": new}
        for at, (old, new) in enumerate(pairs, after["saveOffset"])
        if old != new
    ]


def plainly(step: Json) -> Json:
    """The step, handed to the plain method if that has a way of its own to play it."""
    if step["do"] not in STEPS:
        return step
    return {"do": "plain", "step": step, "as": step.get("as", "")}
