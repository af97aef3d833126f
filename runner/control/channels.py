"""Use a game's shared-memory channels."""

import asyncio
from typing import Self

from runner.rig.interface import Rig, RigError, SharedMemory
from scenarios.game.channels import MAGIC, VERSION, Channel, DownedAt, DownedCommand, DownedResult
from scenarios.game.memory import KINDS, Field

ANSWER_POLL_SECONDS = 0.02


class OpenChannel:
    def __init__(self, mapping: SharedMemory) -> None:
        self._mapping = mapping

    @classmethod
    def of(cls, rig: Rig, channel: Channel, pid: int) -> Self | None:
        """None if the game has no such channel. Raises RigError if its layout is another."""
        if (mapping := rig.open_mapping(channel.name(pid))) is None:
            return None
        opened = cls(mapping)
        name = f"the {channel.stem} channel"
        if (magic := opened[MAGIC]) != channel.magic:
            raise RigError(f"{name} has magic {magic:#x}, not {channel.magic:#x}")
        if (version := opened[VERSION]) != channel.version:
            raise RigError(
                f"{name} has version {version}, not {channel.version} (if its fields have not "
                f"moved, set `channel_versions: {{{channel.stem}: {version}}}` in rig.yaml)"
            )
        return opened

    def __getitem__(self, field: Field) -> int:
        kind = KINDS[field.kind]
        return int(kind.unpack(self._mapping.read(field.offset, kind.size))[0])

    def __setitem__(self, field: Field, value: int) -> None:
        self._mapping.write(field.offset, KINDS[field.kind].pack(value))


async def request_kill(downed: OpenChannel, seconds: float) -> tuple[int, str]:
    """Ask the game to down its player. Gives the request's number and the game's answer."""
    if downed[DownedAt.REQUEST] != downed[DownedAt.DONE]:
        raise RigError("the downed channel is still busy with an earlier request")
    number = downed[DownedAt.REQUEST] + 1
    downed[DownedAt.COMMAND] = DownedCommand.KILL
    downed[DownedAt.REQUEST] = number  # last, because it is what the game watches
    try:
        async with asyncio.timeout(seconds):
            while downed[DownedAt.DONE] != number:
                await asyncio.sleep(ANSWER_POLL_SECONDS)
    except TimeoutError:
        raise Unanswered(f"the game did not answer the kill within {seconds:g} s") from None
    result = downed[DownedAt.RESULT]
    return number, DownedResult(result).name if 0 <= result < len(DownedResult) else str(result)


class Unanswered(RigError):
    """A request timed out. It stays pending, and fires on the next gameplay frame."""
