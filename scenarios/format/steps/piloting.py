"""The route pilot."""

from collections.abc import Iterator, Mapping
from typing import Annotated, ClassVar

from scenarios.declaration import Count, Name, Seconds
from scenarios.format.step import Step


class Pilot(Step, called="pilot"):
    """Play a route file on a seat."""

    unsupported: ClassVar[Mapping[str, str]] = {"teach": "write the commands as a route file"}

    route: Annotated[str, "The route file, from the checkout or the scenario's folder."]
    from_step: Annotated[Count, "The route step to start at."] = 0
    seconds: Annotated[Seconds, "The route is given up 120 s after this."] = 900
    name: Annotated[Name, "Names its log and its folder."] = "pilot"
    input: Annotated[str, "Only `pad`."] = "pad"
    allow_stuck: Annotated[bool, "Being stuck is a warning, and the run goes on."] = False
    external_evidence: Annotated[bool, "Take no picture or clip when stuck."] = False

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if self.input != "pad":
            yield "input", f"{self.input!r} is not supported; use 'pad', which needs no focus"
