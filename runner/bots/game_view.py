"""What a bot sees of its game, and how it steers by that."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from runner.control.game import PLAY_STATE, Game, PlayState
from runner.control.waiting import together
from runner.rig.interface import RigError
from scenarios.game import memory
from scenarios.game.channels import DOWNED, DownedAt, PromptHide
from scenarios.game.memory import ActorAt
from scenarios.game.objects import SORA, Actor, actor_at, ground_position

Point = tuple[float, float]  # x and z
PULSE_MS = 200
# With the prompt off, or outside free play, `promptHide` does not show that no reaction is offered.
_MAY_HIDE_A_REACTION = (
    PromptHide.NATIVE_REACTION,
    PromptHide.OFF,
    PromptHide.EVENT,
    PromptHide.MENU,
    PromptHide.TRANSITION,
)

_FIELDS = (
    memory.OWN_PLAYER,
    memory.FOLLOWED_ACTOR,
    memory.REACTION_COMMAND,
    *memory.CAMERA_EYE[::2],
    *memory.CAMERA_LOOK_AT[::2],
    *PLAY_STATE,
)


def direction(start: Point, end: Point) -> Point:
    length = math.dist(start, end)
    if not 0 < length < math.inf:
        return 0.0, 1.0
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


class View(NamedTuple):
    state: PlayState
    own: int
    followed: int
    reaction: int  # the reaction command on offer, or 0
    forward: Point
    actors: Sequence[Actor]

    @property
    def me(self) -> Actor | None:
        named = (actor for actor in self.actors if actor["name"] == SORA.name)
        return actor_at(self.actors, self.own) or next(named, None)

    def stick(self, start: Point, goal: Point) -> dict[str, float]:
        """The tilt of the left stick, which is relative to the camera, that leads to `goal`."""
        (dx, dz), (fx, fz) = direction(start, goal), self.forward
        return {"lx": dx * fz - dz * fx, "ly": dx * fx + dz * fz}


async def look(game: Game, *, with_actors: bool = True) -> View:
    """Read the game's state, camera and actors. During a load there are no actors."""
    reads = (game.memory.read(*_FIELDS), *([game.actors()] if with_actors else []))
    (own, followed, reaction, eye_x, eye_z, at_x, at_z, *fields), *actors = await together(*reads)
    state, forward = PlayState(*fields), direction((eye_x, eye_z), (at_x, at_z))
    seen = actors[0] if actors and state.is_loaded else []
    reaction = 0 if reaction and _is_stale(reaction, own, game) else reaction
    return View(state, own, followed, reaction, forward, seen)


def _is_stale(reaction: int, own: int, game: Game) -> bool:
    """Whether the reaction word is left over from an earlier offer, by the downed channel."""
    with suppress(RigError):  # a channel with another layout cannot tell either
        if downed := game.channel(DOWNED):
            agrees = (downed[DownedAt.ACTOR], downed[DownedAt.REACTION]) == (own, reaction)
            return agrees and downed[DownedAt.PROMPT_HIDE] not in _MAY_HIDE_A_REACTION
    return False


async def position_of(game: Game, actor: int) -> tuple[float, float, float] | None:
    """The position of the actor at that address, or None if it is gone, as in a load."""
    try:
        if actor:
            x, y, z = await game.memory.read_at(actor, *ActorAt.POSITION)
            return (x, y, z) if math.isfinite(x + y + z) else None
    except RigError:
        if (await game.play_state()).is_loaded:  # or else a load has freed the actor
            raise
    return None


def nearest(start: Point, actors: Iterable[Actor]) -> tuple[float, Point] | None:
    """The distance to the nearest actor, and where it stands."""
    spots = ((math.dist(start, spot), spot) for spot in map(ground_position, actors))
    return min((spot for spot in spots if math.isfinite(spot[0])), default=None)
