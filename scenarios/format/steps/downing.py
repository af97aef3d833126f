"""Downing and revival."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from scenarios.declaration import (
    Count,
    Declaration,
    Distance,
    Expression,
    Limits,
    Millis,
    Name,
    Seat,
)
from scenarios.format.step import Filming, Step
from scenarios.game.places import Location

HoldMillis = Annotated[Millis, "How long the reviver holds Triangle."]
REVIVE_HOLD_MS = 1600


class Aside(Declaration):
    """Where a reviver may step to get clear of a native reaction command."""

    room_scope: Annotated[Location, "The only location in which it applies."]
    center: Annotated[tuple[float, float], "The middle of the safe ground, as [x, z]."]
    radius: Annotated[Distance, "The size of the safe ground."]


AsideField = Annotated[Aside | None, "Sidestep a reaction command here, instead of waiting."]


class DownedKill(Step, called="downed_kill"):
    """Down a seat's player. Its game needs KH2COOP_DOWNED_SPIKE_FIXTURE=1."""

    uses_downed_channel = True

    timeout_ms: Annotated[Millis, "How long to wait for the game's answer."] = 5000
    require: Annotated[bool, "The answer must be `Ok`."] = True


class ReviveGuard(Step, called="revive_guard"):
    """Have one seat keep clear of enemies and revive another whenever it goes down."""

    uses_downed_channel = True
    uses_instance = False

    on: Annotated[bool, "Start or stop."] = True
    host: Annotated[Seat, "The seat to revive."] = 0
    friend: Annotated[Seat, "The reviver."] = 1
    hold_ms: HoldMillis = REVIVE_HOLD_MS
    aside: AsideField = None
    as_: Annotated[Name, "Stores the episodes, when stopping."] = "revive_guard"

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if self.on and self.host == self.friend:
            yield "friend", "a seat cannot revive itself; `host` and `friend` must differ"

    def stored_names(self) -> Iterator[str]:
        if not self.on:
            yield self.as_


class OwnerDowns(Step, called="owner_downs"):
    """Down each owner in turn and have the other seat revive it. A natural down counts."""

    uses_downed_channel = True
    may_be_excused = False  # it fails only for a game over while a seat still stands

    owners: Annotated[Sequence[Annotated[Seat, Limits(0, 1)]], Limits(1), "In order."] = (1, 0)
    gap_ms: Annotated[Millis, "The least time before each forced down."] = 1500
    timeout_ms: Annotated[Millis, "The limit on the whole step."] = 240000
    clip_seconds: Annotated[float, Limits(0, 30), "Film both seats at each down."] = 12
    hold_ms: HoldMillis = REVIVE_HOLD_MS
    aside: AsideField = None
    kill_when: Annotated[Expression | None, "Force a down only while this is true."] = None
    kill_when_ms: Annotated[Millis | None, "The longest wait for `killWhen`."] = None
    kill_when_timeout: Annotated[Literal["kill", "retry"], "What to do after it."] = "kill"
    full_party: Annotated[
        Literal["continue"] | None, "Let a natural party wipe end the step as a pass."
    ] = None
    full_party_ms: Annotated[Millis, "How soon the game over must follow the wipe."] = 10000
    as_: Annotated[Name, "Stores how each owner went down, and the events."] = "owner_downs"

    def clips_filmed(self) -> list[Filming]:
        return [Filming(seat, self.clip_seconds) for seat in (0, 1)]


class PressContinue(Step, called="press_continue"):
    """Take Continue on the game-over screen."""

    presses: Annotated[Count, "The most presses."] = 5
    gap_ms: Annotated[Millis, "The pause between presses."] = 3000
    timeout_ms: Annotated[Millis, "How long to wait for the retry."] = 30000
    as_: Annotated[Name, "Stores the presses, and where Continue leads."] = "retry"
