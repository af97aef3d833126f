"""The route pilot."""

from collections.abc import Iterator, Mapping
from typing import Annotated, ClassVar

from scenarios.declaration import Count, Name, Seat, Seconds
from scenarios.format.step import Step
from scenarios.format.steps.downing import REVIVE_HOLD_MS, HoldMillis

STUCK_EXIT = 3  # in a pilot's result


class Pilot(Step, called="pilot"):
    """Play a route file on a seat. Getting stuck is inconclusive.

    Falling through the floor of Twilight Thorn's room fails the run.
    """

    uses_downed_channel = True

    unsupported: ClassVar[Mapping[str, str]] = {
        "teach": "write the commands as a route file",
        "input: keys": "use `pad`, which needs no focus",
    }

    route: Annotated[str, "The route file, from the checkout or the scenario's folder."]
    from_step: Annotated[Count, "The route step to start at."] = 0
    seconds: Annotated[Seconds, "The route is given up 120 s after this."] = 900
    name: Annotated[Name, "Names its log and its folder."] = "pilot"
    input: Annotated[str, "Only `pad`."] = "pad"
    allow_stuck: Annotated[bool, "Being stuck is a warning, and the run goes on."] = False
    external_evidence: Annotated[bool, "Take no picture or clip when stuck."] = False
    background: Annotated[bool, "Go on to the next step; `pilot_wait` collects it."] = False
    revive_peer: Annotated[Seat | None, "A seat to revive when it goes down in a fight."] = None
    revive_hold_ms: HoldMillis = REVIVE_HOLD_MS

    @property
    def plays_route(self) -> str:
        return self.route

    @property
    def may_fall_short(self) -> bool:
        return self.allow_stuck

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if self.revive_peer == self.instance:
            yield "revivePeer", "a seat cannot revive itself"
        if self.input != "pad":
            yield "input", f"must be 'pad', not {self.input!r}"


class PilotWait(Step, called="pilot_wait"):
    """Wait for every background pilot. It ends as the first that went wrong would have."""

    uses_instance = False

    stop: Annotated[bool, "First stop those that are still on their way; they pass."] = False
