"""Read a game's memory: directly where the rig allows it, or else through batched peeks."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from runner.control.tools import Reply
from runner.control.waiting import together
from runner.rig.interface import Memory, RigError
from scenarios.game.memory import KINDS, WORLD, Field, spell_address
from scenarios.game.overrides import Overrides

FIELDS_PER_PEEK = 32  # one rig PC would not start kh2ctl with more
PEEKS_AT_ONCE = 6
STEADY_READ_TRIES = 8
WORD = KINDS["u64"]


class GameMemory:
    """Offsets are from the module base, and follow rig.yaml's overrides. A u64 is always an int."""

    def __init__(
        self,
        peek: Callable[[str], Awaitable[Reply]],
        open_direct: Callable[[], Memory | None],
        overrides: Overrides,
        bring: Callable[[Sequence[tuple[int, int]]], Awaitable[None]] | None = None,
    ) -> None:
        """`bring` is told the absolute spans of each direct read beforehand, all at once."""
        self._bring = bring
        self._peek, self._open_direct, self._overrides = peek, open_direct, overrides
        self._base: int | None = None
        self._slots = asyncio.Semaphore(PEEKS_AT_ONCE)

    @property
    def is_direct(self) -> bool:
        return self._open_direct() is not None

    async def module_base(self) -> int:
        if self._base is None:
            await self._peek_batch([WORLD])
        if self._base is None:
            raise RigError("kh2ctl peek did not report the game's moduleBase")
        return self._base

    async def read(self, *fields: Field) -> list[Any]:
        return await self.read_exactly(*map(self._overrides.in_module, fields))

    async def read_exactly(self, *fields: Field) -> list[Any]:
        """With no override applied, as for an offset that was worked out from a pointer."""
        if direct := self._open_direct():
            base = await self._base_for([(f.offset, KINDS[f.kind].size) for f in fields])
            return [
                kind.unpack(direct.read(base + field.offset, kind.size))[0]
                for field in fields
                for kind in [KINDS[field.kind]]
            ]
        values: dict[Field, Any] = {}
        for batch in await together(*map(self._peek_batch, _batches(fields))):
            values |= batch
        return [values[field] for field in fields]

    async def read_at(self, address: int, *fields: Field) -> list[Any]:
        """Fields of the record at an absolute address."""
        offset = address - await self.module_base()
        return await self.read_exactly(*(self._overrides.in_record(f).at(offset) for f in fields))

    async def read_ranges(self, *ranges: tuple[int, int]) -> list[bytes]:
        """Each range is (offset, length)."""
        ranges = tuple((self._overrides.address(offset), length) for offset, length in ranges)
        if direct := self._open_direct():
            base = await self._base_for(ranges)
            return [steady_read(direct, base + offset, length) for offset, length in ranges]
        words = [range(offset, offset + length, WORD.size) for offset, length in ranges]
        fields = (Field(at, "u64") for each in words for at in each)
        values = iter(await self.read_exactly(*fields))
        return [
            b"".join(WORD.pack(next(values)) for _ in each)[:length]
            for each, (_, length) in zip(words, ranges, strict=True)
        ]

    async def _base_for(self, ranges: Sequence[tuple[int, int]]) -> int:
        base = await self.module_base()
        if self._bring:
            await self._bring([(base + offset, length) for offset, length in ranges])
        return base

    async def _peek_batch(self, fields: Sequence[Field]) -> dict[Field, Any]:
        if any(field.offset < 0 for field in fields):
            raise RigError("kh2ctl cannot read an address below the game's module base")
        async with self._slots:
            reply = await self._peek(",".join(f"{spell_address(o)}:{kind}" for o, kind in fields))
        try:
            sample = {int(key, 16): v for key, v in reply["samples"][0].items() if key != "t"}
            if "moduleBase" in reply:
                self._base = int(reply["moduleBase"], 16)
            values = ((field, sample[field.offset]) for field in fields)
            return {field: int(v, 16) if isinstance(v, str) else v for field, v in values}
        except LookupError, TypeError, ValueError, AttributeError:
            raise RigError(f"kh2ctl peek gave an unexpected reply: {str(reply)[:200]}") from None


def _batches(fields: Sequence[Field]) -> list[list[Field]]:
    """Split fields into peeks. A reply is keyed by offset, so none may repeat in one peek."""
    rounds: dict[int, list[Field]] = {}
    seen: Counter[int] = Counter()
    for field in dict.fromkeys(fields):
        rounds.setdefault(seen[field.offset], []).append(field)
        seen[field.offset] += 1
    return [
        each[start : start + FIELDS_PER_PEEK]
        for each in rounds.values()
        for start in range(0, len(each), FIELDS_PER_PEEK)
    ]


def steady_read(memory: Memory, address: int, length: int) -> bytes:
    """Read until two reads in a row agree, since the game may be writing."""
    data = memory.read(address, length)
    for _ in range(STEADY_READ_TRIES):
        earlier, data = data, memory.read(address, length)
        if data == earlier:
            return data
    raise RigError(f"the {length} bytes at {spell_address(address)} never held still to be read")
