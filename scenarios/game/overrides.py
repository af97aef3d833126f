"""How a newer game or mod differs from the facts in this package, as rig.yaml gives it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from scenarios.game import memory
from scenarios.game.channels import DOWNED, MARK, WARP, Channel
from scenarios.game.memory import KINDS, ActorAt, Field, ObjentryAt, StatusAt
from scenarios.game.save import SAVE, SAVE_SIZE


class Extent(NamedTuple):
    """Bytes that move together."""

    offset: int
    length: int

    @classmethod
    def of(cls, *fields: Field) -> Extent:
        start, last = fields[0].offset, fields[-1]
        return cls(start, last.offset + KINDS[last.kind].size - start)


ADDRESSES = {
    "SAVE": Extent(SAVE, SAVE_SIZE),
    "LOCATION": Extent.of(*memory.LOCATION),
    "CAMERA_LOOK_AT": Extent.of(*memory.CAMERA_LOOK_AT),
    "CAMERA_EYE": Extent.of(*memory.CAMERA_EYE),
    "STATUS_POOL": Extent(memory.STATUS_POOL, memory.STATUS_COUNT * memory.STATUS_SIZE),
} | {
    name: Extent.of(value)
    for name, value in vars(memory).items()
    if isinstance(value, Field) and value not in (*memory.LOCATION, memory.LAST_STATUS_HP)
}
RECORD_OFFSETS: dict[str, tuple[Field, ...]] = {
    f"{record}.{name}": (value,) if isinstance(value, Field) else value
    for record, offsets in (("actor", ActorAt), ("status", StatusAt), ("objentry", ObjentryAt))
    for name, value in vars(offsets).items()
    if name.isupper() and isinstance(value, tuple)
}
CHANNELS = {channel.stem: channel for channel in (WARP, DOWNED, MARK)}


@dataclass(frozen=True)
class Overrides:
    addresses: Mapping[str, int] = field(default_factory=dict)
    channel_versions: Mapping[str, int] = field(default_factory=dict)
    player_defaults: Mapping[str, str | None] = field(default_factory=dict)  # None leaves it unset

    def address(self, offset: int) -> int:
        """Where the byte that build 1.0.0.10 has at this offset from the module base is now."""
        for name, moved in self.addresses.items():
            if (known := ADDRESSES.get(name)) and 0 <= offset - known.offset < known.length:
                return offset - known.offset + moved
        return offset

    def in_module(self, known: Field) -> Field:
        return Field(self.address(known.offset), known.kind) if self.addresses else known

    def in_record(self, known: Field) -> Field:
        """Where a field of an actor, a status or an objentry is now."""
        return self._record_fields.get(known, known)

    @cached_property
    def _record_fields(self) -> dict[Field, Field]:
        return {
            known: known.at(self.addresses[name] - fields[0].offset)
            for name, fields in RECORD_OFFSETS.items()
            if name in self.addresses
            for known in fields
        }

    def channel(self, known: Channel) -> Channel:
        return known._replace(version=self.channel_versions.get(known.stem, known.version))
