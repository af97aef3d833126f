"""Functions over a seat's actors."""

import math
from collections.abc import Iterable
from typing import Any

from judge.evidence.model import seat_name
from judge.finding import Concluded, failed
from judge.functions.memory import field_read
from judge.functions.sources import Sources, answer
from scenarios.expressions.errors import ExpressionError, Read
from scenarios.expressions.functions import (
    ActorNamed,
    Actors,
    Clone,
    Dist,
    Enemies,
    EnemyClear,
    EnemyHps,
    LocationOf,
    Me,
    OwnHp,
    Pos,
)
from scenarios.game.memory import OWN_PLAYER
from scenarios.game.objects import (
    ENEMY_TYPES,
    Actor,
    actor_at,
    clones_among,
    ground_position,
    is_live_enemy,
)

SEAT_WORDS = ("host", "friend", "client", "player", "friend1", "friend2", "self", "me")


def _first(found: Iterable[Actor | None], what: str, seat: int) -> Actor:
    for actor in filter(None, found):
        return actor
    raise Concluded(failed(f"the {seat_name(seat)}'s game has no {what}"))


def _actors_and_own(sources: Sources, index: int) -> tuple[list[Actor], int]:
    seat = sources.seat(index)
    actors, own = sources.read(Read(Actors.called, seat), field_read(OWN_PLAYER, seat))
    return actors, int(own, 16)


@answer.register
def _actors(call: Actors, sources: Sources) -> Any:
    return sources.read(Read(Actors.called, sources.seat(call.index)))[0]


@answer.register
def _actor(call: ActorNamed, sources: Sources) -> Actor:
    if call.name.isdigit() or call.name.lower() in SEAT_WORDS:
        raise ExpressionError(
            f"{call.name!r} is a seat, not an actor's name; a seat's own player is me(index)"
        )
    named = (actor for actor in _actors(Actors(call.index), sources) if actor["name"] == call.name)
    return _first(named, f"actor named {call.name}", call.index)


@answer.register
def _pos(call: Pos, sources: Sources) -> tuple[float, ...]:
    position = _actor(ActorNamed(call.name, call.index), sources)["position"]
    return tuple(position[axis] for axis in "xyz")


@answer.register
def _me(call: Me, sources: Sources) -> Actor:
    return _first([actor_at(*_actors_and_own(sources, call.index))], "own player", call.index)


@answer.register
def _clone(call: Clone, sources: Sources) -> Actor:
    return _first(clones_among(*_actors_and_own(sources, call.index)), "clone", call.index)


@answer.register
def _hp(call: OwnHp, sources: Sources) -> Any:
    return _me(Me(call.index), sources)["hp"]


@answer.register
def _enemies(call: Enemies, sources: Sources) -> list[Actor]:
    return [a for a in _actors(Actors(call.index), sources) if a["objectType"] in ENEMY_TYPES]


@answer.register
def _enemy_hps(call: EnemyHps, sources: Sources) -> list[tuple[str, int]]:
    enemies = filter(is_live_enemy, _actors(Actors(call.index), sources))
    return sorted((enemy["name"], enemy["hp"]) for enemy in enemies)


@answer.register
def _enemy_clear(call: EnemyClear, sources: Sources) -> bool:
    here, there = sources.read(*(Read(LocationOf.called, sources.seat(seat)) for seat in (0, 1)))
    seats = [_actors_and_own(sources, seat) for seat in (0, 1)]
    players = [actor_at(*seat) for seat in seats]
    return here == there and all(
        player
        and all(
            math.dist(ground_position(enemy), ground_position(player)) >= call.distance
            for enemy in filter(is_live_enemy, seats[0][0])
        )
        for player in players
    )


@answer.register
def _dist(call: Dist, sources: Sources) -> float:
    a, b = ([p[axis] for axis in "xyz"] if isinstance(p, dict) else p for p in (call.a, call.b))
    return math.dist(a, b)
