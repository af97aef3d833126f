"""Try a `killWhen` that forces a down only while Axel is a stated distance from both players."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from controls.results import Kind, Trial
from controls.spoiling.records import new_actor
from judge.functions import Sources
from judge.functions.memory import field_read
from scenarios.expressions.errors import ExpressionError, Interruption, Read
from scenarios.expressions.functions import Actors, EnemyClear
from scenarios.expressions.syntax import parse
from scenarios.game.memory import OWN_PLAYER
from scenarios.game.objects import AXEL, BODIES, ObjectType, actor_at

FAR = 50_000
BYSTANDER = new_actor("N_BYSTANDER", ObjectType.PARTY)


def try_kill_when(source: str, sources: Sources, step: int) -> Iterator[Trial]:
    distances, actors = set(_distances(source)), sources.reads.get(Read(Actors.called), ())
    sees_axel = any(actor["name"] == AXEL.name for actor in actors)
    if len(distances) != 1 or not sees_axel or field_read(OWN_PLAYER, 0) not in sources.reads:
        return
    (limit,) = distances
    for name, players, bystander, expected in (
        (f"Axel is {limit - 1:g} from the host", (limit - 1, FAR), None, False),
        ("Axel is near the clone", (FAR, 1), None, False),
        ("one seat is missing from the actors", (FAR, None), None, False),
        (f"Axel is {limit:g} from the host", (limit, FAR), None, True),
        ("a bystander is near Axel", (FAR, FAR), 1, True),
    ):
        got = False
        with suppress(ExpressionError, Interruption):
            got = bool(_placed(sources, players, bystander).evaluate(source))
        outcome = got == expected, str(expected).lower(), str(got).lower()
        kind = Kind.HARMLESS if expected else Kind.EVIDENCE
        yield Trial(kind, name, "killWhen", *outcome, step=step)


def _distances(source: str) -> Iterator[float]:
    for node in ast.walk(parse(source)):
        match node:
            case ast.Call(ast.Name(EnemyClear.called), [ast.Constant(int(far) | float(far))]):
                yield far
            case ast.Compare(_, [ast.GtE()], [ast.Constant(int(far) | float(far))]):
                yield from [far] if AXEL.name in source else []


def _placed(
    sources: Sources, players: tuple[float | None, ...], bystander: float | None
) -> Sources:
    """Put each body at that distance from Axel, in both games. None leaves it out."""
    reads, bodies = dict(sources.reads), {body.name for body in BODIES}
    for seat in (0, 1):
        listing, pointer = Read(Actors.called, seat), field_read(OWN_PLAYER, seat)
        if listing in reads and pointer in reads:
            own = actor_at(reads[listing], int(reads[pointer], 16))
            places = [(BYSTANDER, bystander)] + [
                (
                    actor,
                    players[seat if actor is own else 1 - seat] if actor["name"] in bodies else 0,
                )
                for actor in reads[listing]
            ]
            reads[listing] = [
                {**actor, "position": {"x": x, "y": 0, "z": 0}}
                for actor, x in places
                if x is not None
            ]
    return replace(sources, reads=reads)
