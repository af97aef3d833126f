"""Moving about."""

from collections.abc import Iterator
from typing import Annotated

from scenarios.declaration import Distance, Expression, Limits, Millis, Name, Seats, Seconds
from scenarios.format.step import Step
from scenarios.game.objects import SORA

OWN_BODY = "self"


class WalkTo(Step, called="walk_to"):
    """Steer a seat to a point. Running out of time is a warning, and makes a later failure that
    depends on arriving inconclusive.

    Stores `{target, start, end, displacement, samples}`. `start` and `end` are [x, y, z], and each
    sample is `{position, enemies: {seat: [actor]}}`. Stores nothing if `until` already holds or
    the seat has no own player.
    """

    x: Annotated[float | None, "The point's x."] = None
    z: Annotated[float | None, "The point's z."] = None
    target_expr: Annotated[
        Expression | None, "Gives (x, z) afresh for each pulse, in place of `x` and `z`."
    ] = None
    body: Annotated[Name, "The name of the seat's body, or `self` for its own player."] = SORA.name
    radius: Annotated[Distance, "How close is close enough."] = 100
    until: Annotated[Expression | None, "Stop early once this is true."] = None
    timeout_ms: Annotated[Millis, "The longest it lasts."] = 12000
    as_: Annotated[Name, "Stores the walk, which is also written to `<as>.json`."] = "walk_to"

    @property
    def may_fall_short(self) -> bool:
        return True

    def mistakes(self) -> Iterator[tuple[str, str]]:
        for key, value in (("x", self.x), ("z", self.z)):
            if value is None and self.target_expr is None:
                yield key, "is missing; give x and z, or targetExpr"


class Wander(Step, called="wander"):
    """Have seats take turns to run in a random direction, with a jump now and then."""

    uses_instance = False

    instances: Annotated[Seats, Limits(1), "The seats that move."] = (0,)
    seconds: Annotated[Seconds, "How long."] = 60
    seed: Annotated[int, "One seed always gives the same moves."] = 1
