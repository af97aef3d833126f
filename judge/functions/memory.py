"""Functions that read memory."""

from typing import Any

from judge.functions.sources import Sources, answer
from scenarios.expressions.errors import ExpressionError, Read
from scenarios.expressions.functions import (
    Bridge,
    Exists,
    LocationOf,
    MissionOf,
    Peek,
    PeekAt,
    Room,
)
from scenarios.game.memory import KINDS, Field, spell_address
from scenarios.suggestion import suggest

LONGEST_BRIDGE_SECONDS = 60


def field_read(field: Field, seat: int, function: str = Peek.called) -> Read:
    return Read(function, seat, f"{spell_address(field.offset)}:{field.kind}")


def field_of(read: Read) -> Field:
    offset, kind = read.detail.split(":")
    return Field(int(offset, 16), kind)


def _field(place: Any, kind: str, base: int) -> Field:
    if kind not in KINDS:
        raise ExpressionError(f"unknown kind {kind!r}; {suggest(str(kind), KINDS)}")
    offset = int(place, base) if isinstance(place, str) else place
    if not isinstance(offset, int) or not 0 <= offset < 2**63:
        raise ExpressionError(f"{place!r} is not an address")
    return Field(offset, kind)


@answer.register
def _peek(call: Peek, sources: Sources) -> Any:
    return sources.read(field_read(_field(call.rva, call.kind, 0), sources.seat(call.index)))[0]


@answer.register
def _peek_at(call: PeekAt, sources: Sources) -> Any:
    field = _field(call.address, call.kind, 16)
    return sources.read(field_read(field, sources.seat(call.index), PeekAt.called))[0]


@answer.register
def _location(call: LocationOf, sources: Sources) -> Any:
    return sources.read(Read(LocationOf.called, sources.seat(call.index)))[0]


@answer.register
def _mission(call: MissionOf, sources: Sources) -> Any:
    return sources.read(Read(MissionOf.called, sources.seat(call.index)))[0]


@answer.register
def _room(call: Room, sources: Sources) -> Any:
    return tuple(sources.read(Read(Room.called, sources.seat(call.index)))[0])


@answer.register
def _exists(call: Exists, sources: Sources) -> Any:
    return sources.read(Read(Exists.called, detail=str(call.path)))[0]


@answer.register
def _bridge(call: Bridge, sources: Sources) -> Any:
    if not (isinstance(call.seconds, int | float) and 0 < call.seconds <= LONGEST_BRIDGE_SECONDS):
        limit = f"over 0 and at most {LONGEST_BRIDGE_SECONDS}"
        raise ExpressionError(f"bridge needs seconds {limit}, not {call.seconds!r}")
    return sources.read(Read(Bridge.called, sources.seat(call.index), f"{call.seconds:g}"))[0]
