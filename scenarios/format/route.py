"""Route files, which a `pilot` step plays."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, field
from typing import Annotated, Any

from scenarios.declaration import Count, Declaration, Distance, Limits, Seconds, to_json

ROUTE_STEPS: dict[str, type["RouteStep"]] = {}
Point = tuple[float, float]
Advance = Annotated[bool, "Confirm through events on the way."]


class RouteStep(Declaration):
    _: KW_ONLY
    timeout_sec: Annotated[Seconds, "The pilot is stuck after this long."] = 60
    clip: Annotated[float | None, Limits(0.1, 30), "Seconds to film from the step's start."] = None
    name: Annotated[str, "Names its picture or clip."] = ""
    note: Annotated[str, "A remark for readers."] = ""
    description: Annotated[str, "A remark for readers."] = ""

    def __init_subclass__(cls, called: str) -> None:
        super().__init_subclass__(called)
        ROUTE_STEPS[called] = cls

    def as_written(self) -> dict[str, Any]:
        return {"do": self.called, **to_json(self)}


class Walk(RouteStep, called="walk"):
    """Walk to a point."""

    to: Annotated[Point, "The point, as [x, z]."]
    tol: Annotated[Distance, "How close is close enough."] = 80
    advance: Advance = True


class Door(RouteStep, called="door"):
    """Walk at a point until the room changes."""

    to: Annotated[Point, "A point beyond the door, as [x, z]."]
    room: Annotated[tuple[int, int], "The room behind it, as [world, room]."]
    push: Annotated[Point, "Added to `to` once that is within 60 units."] = (0, 0)
    advance: Advance = True
    settle: Annotated[bool, "Then wait for 2 s of free play."] = True
    settle_sec: Annotated[Seconds, "The limit on that wait."] = 300


class Route(Declaration):
    """A way through the game."""

    steps: Annotated[Sequence[Any], Limits(1), "The route steps, in order."]
    retries: Annotated[Count, "How often a game over may be continued from."] = 3
    keys: Annotated[Mapping[str, str], "Maps actions to raw key names."] = field(
        default_factory=dict
    )
    name: Annotated[str, "A remark for readers."] = ""
    description: Annotated[str, "A remark for readers."] = ""
    note: Annotated[str, "A remark for readers."] = ""
