"""Try a `killWhen` gate: a down is forced only while Axel is far from both players."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from controls.audit.history import History
from controls.results import Kind, Trial
from controls.spoiling.records import new_actor, with_read
from judge.finding import Concluded
from judge.functions.memory import field_read
from scenarios.expressions.errors import ExpressionError, MissingReads, Read
from scenarios.expressions.functions import Actors, EnemyClear
from scenarios.expressions.syntax import parse
from scenarios.format.steps.downing import OwnerDowns
from scenarios.game.memory import OWN_PLAYER
from scenarios.game.objects import AXEL, BODIES, Actor, ObjectType, actor_at

FIELD = "killWhen"
ELSEWHERE = 50_000


class Distances(NamedTuple):
    """From Axel. None leaves that one out of the room."""

    host: float = ELSEWHERE
    friend: float | None = ELSEWHERE
    bystander: float | None = None


def _clearance(source: str) -> float | None:
    """The one distance that the gate names."""
    found = set()
    for node in ast.walk(parse(source)):
        match node:
            case ast.Call(ast.Name(EnemyClear.called), [ast.Constant(int(far) | float(far))]):
                found.add(far)
            case ast.Compare(_, [ast.GtE()], [ast.Constant(int(far) | float(far))]):
                found |= {far} if AXEL.name in source else set()
    return found.pop() if len(found) == 1 else None


def _at(actor: Actor, x: float) -> Actor:
    return {**actor, "position": {"x": x, "y": 0.0, "z": 0.0}}


def _is_body(actor: Actor) -> bool:
    return any(actor["name"] == body.name for body in BODIES)


def _opens(history: History, index: int, source: str, x: Distances) -> bool:
    evidence = history.evidence
    reads = evidence.steps[index].reads[FIELD]
    for seat, (own_x, clone_x) in enumerate([(x.host, x.friend), (x.friend, x.host)]):
        listing, player = Read(Actors.called, seat), field_read(OWN_PLAYER, seat)
        if (actors := reads.get(listing)) and player in reads:
            own = actor_at(actors, int(reads[player], 16))
            places = [
                (new_actor("N_BYSTANDER", ObjectType.PARTY), x.bystander),
                *((a, own_x if a is own else clone_x) if _is_body(a) else (a, 0) for a in actors),
            ]
            staged = [_at(actor, place) for actor, place in places if place is not None]
            evidence = with_read(evidence, index, FIELD, listing, staged)
    with suppress(Concluded, ExpressionError, MissingReads):
        sources = history.before[index].expressions.sources(evidence, index, FIELD)
        return bool(sources.evaluate(source))
    return False


def gate_trials(history: History) -> Iterator[Trial]:
    for index, step, record in history.evidence.finished_steps():
        if not isinstance(step, OwnerDowns) or not step.kill_when:
            continue
        reads, far = record.reads.get(FIELD, {}), _clearance(step.kill_when)
        has_axel = any(a["name"] == AXEL.name for a in reads.get(Read(Actors.called, 0), ()))
        if far is None or not has_axel or field_read(OWN_PLAYER, 0) not in reads:
            continue
        for name, distances, should_open in (
            (f"Axel is {far - 1:g} from the host", Distances(host=far - 1), False),
            ("Axel is near the clone", Distances(friend=1), False),
            ("one seat is missing from the actors", Distances(friend=None), False),
            (f"Axel is {far:g} from the host", Distances(host=far), True),
            ("a bystander is near Axel", Distances(bystander=1), True),
        ):
            opens = _opens(history, index, step.kill_when, distances)
            kind = Kind.HARMLESS if should_open else Kind.EVIDENCE
            expected, got = (str(truth).lower() for truth in (should_open, opens))
            yield Trial(kind, name, FIELD, opens == should_open, expected, got, step=index)
