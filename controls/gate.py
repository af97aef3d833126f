"""Try a `killWhen` gate: a down is forced only while Axel is far from both players."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress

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


def _staged(actors: Sequence[Actor], own: Actor | None, x: Sequence[float | None]) -> list[Actor]:
    """Axel at 0, and the own body, the clone and a bystander at `x`. None leaves one out."""
    staged = [] if x[2] is None else [_at(new_actor("N_BYSTANDER", ObjectType.PARTY), x[2])]
    for actor in actors:
        if not any(actor["name"] == body.name for body in BODIES):
            staged.append(_at(actor, 0))
        elif (place := x[actor is not own]) is not None:
            staged.append(_at(actor, place))
    return staged


def _opens(history: History, index: int, source: str, x: Sequence[float | None]) -> bool:
    evidence = history.evidence
    reads = evidence.steps[index].reads[FIELD]
    for seat in (0, 1):
        if (actors := reads.get(Read(Actors.called, seat))) and field_read(
            OWN_PLAYER, seat
        ) in reads:
            own = actor_at(actors, int(reads[field_read(OWN_PLAYER, seat)], 16))
            places = (x[seat], x[1 - seat], x[2])
            staged = _staged(actors, own, places)
            evidence = with_read(evidence, index, FIELD, Read(Actors.called, seat), staged)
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
        for name, places, should_open in (
            (f"Axel is {far - 1:g} from the host", (far - 1, ELSEWHERE, None), False),
            ("Axel is near the clone", (ELSEWHERE, 1, None), False),
            ("one seat is missing from the actors", (ELSEWHERE, None, None), False),
            (f"Axel is {far:g} from the host", (far, ELSEWHERE, None), True),
            ("a bystander is near Axel", (ELSEWHERE, ELSEWHERE, 1), True),
        ):
            opens = _opens(history, index, step.kill_when, places)
            kind = Kind.HARMLESS if should_open else Kind.EVIDENCE
            expected, got = (str(truth).lower() for truth in (should_open, opens))
            yield Trial(kind, name, FIELD, opens == should_open, expected, got, step=index)
