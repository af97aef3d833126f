"""Waiting until the seats are in step."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from scenarios.declaration import Count, Limits, Millis, Name, SavedName, Seat, Seats
from scenarios.format.step import Step
from scenarios.format.waiver import Provocation
from scenarios.game.session import DesyncField


def _too_few(seats: Sequence[int]) -> Iterator[tuple[str, str]]:
    if len(set(seats)) < max(len(seats), 2):
        yield "instances", "must name two or more seats, each once"


class TransitionCheck(Step, called="transition_check"):
    """Wait until the seats have arrived in one room and show each other there.

    Each must be at its last logged arrival, in one epoch that the relay has acknowledged, with the
    others' puppets within 100 units of their published poses. Running out of time fails, and
    writes `<as>_failed.json`.
    """

    judges = True
    uses_instance = False

    instances: Annotated[Seats, "The seats to compare."] = (0, 1, 2)
    after: Annotated[SavedName | None, "The `as` of an earlier one, whose epoch is too old."] = None
    target: Annotated[tuple[int, int] | None, "The room to be in, as [world, room]."] = None
    timeout_ms: Annotated[Millis, "How long to wait."] = 30000
    capture: Annotated[bool, "Then take `<as>_<instance>.png` of each seat."] = False
    as_: Annotated[Name, "Stores `{ready, problems, epoch, acks, instances}`."] = "transition"

    def mistakes(self) -> Iterator[tuple[str, str]]:
        return _too_few(self.instances)

    def programs_needed(self) -> set[str]:
        return {"avatarctl"}


class StatehashCheck(Step, called="statehash_check"):
    """Wait for new `[statehash]` lines that agree across the seats, with no enemy unmatched.

    They must agree on epoch, location, both hashes and the living enemies. Running out of time
    fails and writes `<as>_failed.json`; it is inconclusive if a seat logged too few lines, or the
    seats agree on too few enemies.
    """

    judges = True
    uses_instance = False

    instances: Annotated[Seats | None, "The seats to compare; all if left out."] = None
    min_enemies: Annotated[Count, "The fewest living enemies that prove anything."] = 1
    consecutive_samples: Annotated[int, Limits(1), "How many times in a row."] = 1
    timeout_ms: Annotated[Millis, "How long to wait."] = 20000
    epoch: Annotated[Count | None, "The epoch to be in."] = None
    expected_fields: Annotated[
        int,
        Limits(0, int(DesyncField.ANY)),
        "Require a mismatch instead, which the relay reports: 1 room, 2 enemies, 4 progress.",
    ] = 0
    control_instance: Annotated[Count, "With `expectedFields`: the seat that must differ."] = 1
    control_peer: Annotated[Name, "With `expectedFields`: its name at the relay."] = "peer1"
    allow_other_fields: Annotated[bool, "With `expectedFields`: more may differ."] = False
    require_unmatched_extra: Annotated[
        bool, "With `expectedFields`: it must have an extra enemy that is unmatched."
    ] = False
    relay_offset: Annotated[
        Count | None,
        "The characters of `relay.log` to skip, with CRLF as one; by default all before this step.",
    ] = None
    as_: Annotated[
        Name, "Stores `{ready, problems, epoch, relayDesync, matchingSamples, instances}`."
    ] = "statehash"

    def provokes(self) -> Provocation | None:
        if not self.expected_fields:
            return None
        fields = DesyncField.ANY if self.allow_other_fields else self.expected_fields
        return Provocation("desync", self.control_instance, fields)

    def seats_among(self, seats: int) -> Sequence[Seat]:
        return range(seats) if self.instances is None else self.instances

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if self.instances is not None:
            yield from _too_few(self.instances)
            if self.expected_fields and self.control_instance not in self.instances:
                yield "controlInstance", "must be one of `instances`"
        if self.require_unmatched_extra and not self.expected_fields:
            yield "requireUnmatchedExtra", "needs expectedFields"
