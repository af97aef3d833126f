"""The steps `hp_ledger` and `target_ledger`: the checks' rules between saved marks."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from judge.checks.applying import apply_to_subject
from judge.checks.games import RecordedGame
from judge.checks.ledgers.choices import BossChoices, as_chosen
from judge.checks.ledgers.downs import DownSpell, down_spells
from judge.checks.ledgers.fight import BossFight
from judge.checks.ledgers.pool import accounted_for
from judge.checks.ledgers.rounds import choices_in_round, hits_in_round
from judge.checks.ledgers.stretch import FRIEND, HOST, SIDE_NAMES, SIDES, Pair, Stretch
from judge.evidence.log import Position
from judge.evidence.model import Evidence
from judge.finding import Cause, Concluded, Finding, inconclusive
from scenarios.format.checks import HpLedger, TargetLedger
from scenarios.format.steps.ledgers import HpLedgerStep, LedgerStep, TargetLedgerStep

type Json = dict[str, Any]


class SavedMarks:
    def __init__(self, step: LedgerStep, evidence: Evidence, saved: Mapping[str, Any]) -> None:
        self.games: Pair = RecordedGame(evidence, step.host), RecordedGame(evidence, step.friend)
        self._saved = saved

    def _counts(self, mark: str) -> tuple[int, int]:
        match self._saved.get(mark):
            case [int(host), int(friend)] if min(host, friend) >= 0:
                return host, friend
        message = f"saved[{mark!r}] is no mark; save [log_count('', 0), log_count('', 1)]"
        raise Concluded(inconclusive(message, Cause.HARNESS))

    def stretch(self, name: str, first: str, last: str) -> Stretch:
        edges = list(zip(self.games, self._counts(first), self._counts(last), strict=True))
        if any(start > end for _, start, end in edges):
            raise Concluded(inconclusive(f"mark {first!r} lies after {last!r}", Cause.HARNESS))
        return Stretch(name, *(g.log.after(start).until(Position(end)) for g, start, end in edges))


def _stored(step: LedgerStep, problems: list[str], **parts: Callable[[], Any]) -> Json:
    """A part that the logs do not show is None."""
    stored = {"pass": not problems, "problems": problems, "objectId": step.object_id}
    for key, part in parts.items():
        stored[key] = None
        with suppress(Concluded):
            stored[key] = part()
    return stored


def _boss(fight: BossFight) -> Json:
    boss: Json = dict.fromkeys(("epoch", "netId", "hostActor", "friendActor"))
    with suppress(Concluded):
        life = fight.start
        boss |= {"epoch": life.epoch, "netId": life.net_id, "hostActor": f"{life.actor:X}"}
        boss["friendActor"] = f"{fight.copy.actor:X}"
    return boss


def _hp(fight: BossFight) -> Json:
    start, settled = fight.start.hp, fight.settled.hp
    hp = {"start": start, "settled": settled, "friendSettled": None, "decrease": start - settled}
    with suppress(Concluded):
        hp["friendSettled"] = fight.friend_settled.hp
    return hp | {"sum": sum(loss.before - loss.after for loss in fight.chain)}


def _boss_hits(fight: BossFight, stretch: Stretch) -> Json:
    return {
        "bossHitsOnHost": len(fight.hits_on_player(stretch, HOST)),
        "bossHitsOnFriend": len(fight.hits_on_player(stretch, FRIEND)),
        "bossHitsOnClone": sum(hit.was_cancelled for hit in fight.hits_on_clone(stretch.host)),
    }


def _counts(fight: BossFight) -> Json:
    hits, claims = (sum(loss.side == side for loss in fight.chain) for side in SIDES)
    return {"hostNativeHits": hits, "friendClaimsApplied": claims} | _boss_hits(fight, fight.window)


def _phase(fight: BossFight, stretch: Stretch) -> Json:
    host, friend = (fight.losses_in(stretch, side) for side in SIDES)
    decrease = sum(loss.before - loss.after for loss in host + friend)
    dealt = {"name": stretch.name, "host": len(host), "friend": len(friend), "decrease": decrease}
    return dealt | _boss_hits(fight, stretch)


def _chain(fight: BossFight) -> list[Json]:
    return [
        {
            "kind": SIDE_NAMES[side],
            "before": before,
            "after": after,
            "line": line.number,
            "seq": seq,
        }
        for side, seq, before, after, line, _ in fight.chain
    ]


def judge_hp_ledger(
    step: HpLedgerStep, evidence: Evidence, saved: Mapping[str, Any]
) -> tuple[Finding, Json]:
    marks = SavedMarks(step, evidence, saved)
    window = marks.stretch("the window", *(step.window or (step.marks[0], step.marks[-1])))
    phases = [(marks.stretch(it.name, it.from_, it.to), it) for it in step.phases]
    fight = BossFight(marks.games, step.object_id, window, phases)
    finding, problems = apply_to_subject(HpLedger(), fight, accounted_for, evidence)
    return finding, _stored(
        step,
        problems,
        bossActor=lambda: _boss(fight)["hostActor"],
        boss=lambda: _boss(fight),
        hp=lambda: _hp(fight),
        counts=lambda: _counts(fight),
        phases=lambda: [_phase(fight, stretch) for stretch, _ in phases],
        chain=lambda: _chain(fight),
    )


def _round(boss: BossChoices, stretch: Stretch, side: int) -> Json:
    hits = hits_in_round(boss, stretch, side)
    entry: Json = {"name": stretch.name, "seat": side, "nativeHits": len(hits)}
    entry |= {
        "choices": len(choices_in_round(boss, stretch, side)),
        "qualified": [],
        "rejected": [],
    }
    for hit, kind, finding in hits:
        told = {"seq": hit.seq, "line": hit.line.number, "hp": [hit.before, hit.after]}
        told |= {"why": finding.message or None, "kind": kind}
        entry["qualified" if finding.holds else "rejected"].append(told)
    return entry


def _down(down: DownSpell) -> Json:
    return {
        "seat": down.side,
        "lines": [down.start.line.number, down.end.line.number if down.is_revived else None],
        "ticks": [down.start.tick_ms, down.end.tick_ms],
        "observed": len(down.observed),
        "excluded": len(down.excluded),
        "chosenWhileDown": len(down.chosen),
    }


def judge_target_ledger(
    step: TargetLedgerStep, evidence: Evidence, saved: Mapping[str, Any]
) -> tuple[Finding, Json]:
    match saved.get(step.ledger):
        case {"objectId": step.object_id, "boss": {"hostActor": ours, "friendActor": copy} as life}:
            actors = (int(ours, 16), int(copy, 16)) if ours and copy else None
        case _:
            message = f"saved[{step.ledger!r}] is no `hp_ledger` of object {step.object_id}"
            raise Concluded(inconclusive(message, Cause.HARNESS))
    marks = SavedMarks(step, evidence, saved)
    rounds = [(marks.stretch(it.name, it.from_, it.to), it.seat) for it in step.rounds]
    downs = marks.stretch("downs", step.downs.from_, step.downs.to) if step.downs else None
    boss = BossChoices(marks.games, step.object_id, rounds, downs, step.delivery_ms, actors)
    finding, problems = apply_to_subject(TargetLedger(), boss, as_chosen, evidence)
    return finding, _stored(
        step,
        problems,
        boss=lambda: life,
        candidates=lambda: {name: boss.candidate(side) for side, name in enumerate(SIDE_NAMES)},
        rounds=lambda: [_round(boss, *each) for each in rounds],
        downs=lambda: list(map(_down, down_spells(boss))),
        choices=lambda: len(boss.choices),
    )
