"""An assert that a player lost no HP proves nothing while `protect` or `hp_assist` is on."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from judge.checks.aids import unassisted, unprotected
from judge.checks.games import RecordedGame
from judge.evaluation import Evaluation
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, inconclusive
from judge.functions import Sources
from judge.functions.memory import field_read
from scenarios.expressions.errors import ExpressionError, Interruption, Read
from scenarios.expressions.functions import Actors, PeekAt
from scenarios.game.memory import OWN_PLAYER, StatusAt
from scenarios.game.objects import Actor, actor_at, address_of

HP_KINDS = ("i32", "u32", "i16", "u16", "u8")


class HpReading(NamedTuple):
    """What one step read of a seat's own HP: from its actors, or by a peek at its status."""

    link: Evaluation
    reads: list[Read]
    player: Actor
    hp: int


def hp_kept_by_an_aid(evaluation: Evaluation, evidence: Evidence) -> Iterator[Finding]:
    if len(evaluation.chain) == 1:
        return
    for seat in sorted({aid.seat for aid in evidence.aids}):
        game = RecordedGame(evidence, seat)
        readings = list(_readings(evaluation, game))
        for earlier, later in pairwise(readings):
            really_lost = later.hp < earlier.hp and not evaluation.value
            aid = None if really_lost else _aid_between(game, earlier, later)
            if aid and _requires_no_loss(evaluation, evidence, readings, earlier, later):
                steps = f"steps {earlier.link.step} and {later.link.step}"
                why = f"this compares the {game.name}'s HP at {steps}, and in between {aid.message}"
                yield inconclusive(why, Cause.SETUP, aid.at)


def _readings(evaluation: Evaluation, game: RecordedGame) -> Iterator[HpReading]:
    listing, player = Read(Actors.called, game.seat), None
    for link in evaluation.chain:
        reads = game.evidence.steps[link.step].reads.get(link.field, {})
        if reads.get(listing):
            player = _own_player(game, link, reads[listing])
        if not player or "hp" not in player:
            continue
        at = StatusAt.HP.at(int(player.get("status", "0"), 16))
        peeks = (field_read(at._replace(kind=kind), game.seat, PeekAt.called) for kind in HP_KINDS)
        if made := [read for read in (listing, *peeks) if read in reads]:
            hp = player["hp"] if listing in made else reads[made[0]]
            yield HpReading(link, made, player, hp)


def _own_player(game: RecordedGame, link: Evaluation, actors: list[Actor]) -> Actor | None:
    record = game.evidence.steps[link.step]
    if own := record.reads[link.field].get(field_read(OWN_PLAYER, game.seat)):
        return actor_at(actors, int(own, 16))
    sampled = [sample.value for sample in game.samples_of("own") if sample.t <= record.start.t]
    return (actor_at(actors, sampled[-1]) if sampled else None) or actors[0]


def _aid_between(game: RecordedGame, earlier: HpReading, later: HpReading) -> Finding | None:
    first, last = (game.evidence.steps[reading.link.step] for reading in (earlier, later))
    start, end = first.start.t, last.ended.t
    own = address_of(later.player)
    return next(iter([*unprotected(game, own, start, end), *unassisted(game, start, end)]), None)


def _requires_no_loss(
    evaluation: Evaluation,
    evidence: Evidence,
    readings: list[HpReading],
    earlier: HpReading,
    later: HpReading,
) -> bool:
    """Whether it holds if the HP stayed the same, and not if it began higher or ended lower."""

    def holds(before: int, after: int) -> bool:
        after += earlier.hp - later.hp
        shifts = {r.link: (r, before if r.link.step < later.link.step else after) for r in readings}

        def shifted(link: Evaluation, sources: Sources) -> Any:
            reads = _with_hp_shifted(sources.reads, *shifts[link]) if link in shifts else {}
            return replace(sources, reads={**sources.reads, **reads}).evaluate(link.source)

        try:
            return bool(evaluation.value_if(shifted, evidence))
        except ExpressionError, Interruption:
            return False

    return holds(0, 0) and not holds(1, 0) and not holds(0, -1)


def _with_hp_shifted(reads: Mapping[Read, Any], reading: HpReading, by: int) -> dict[Read, Any]:
    player = {**reading.player, "hp": reading.hp + by}
    return {
        read: reads[read] + by
        if read.what == PeekAt.called
        else [player if actor is reading.player else actor for actor in reads[read]]
        for read in reading.reads
    }
