"""`hp-ledger`: each hit of the friend's becomes one claim, which the host answers once."""

from collections import defaultdict
from operator import attrgetter

from judge.checks.ledgers.fight import CLAIM_FIELDS, BossFight, boss_fights, claim_key
from judge.checks.ledgers.hits import missing_traces
from judge.checks.ledgers.stretch import FRIEND, HOST, went_on_after
from judge.checks.overdue import missing
from judge.checks.rules import Objections, asked
from judge.evidence.budgets import CLAIM_NOTES, is_spent
from judge.evidence.lines.bosses import ClaimApplied, ClaimRejected, ClaimSent
from judge.evidence.lines.grammar import read
from judge.evidence.lines.traces import HitTrace
from judge.finding import failed, inconclusive
from scenarios.format.checks import HpLedger


def _judged_claims(fight: BossFight) -> list[ClaimApplied]:
    return [it for it in fight.claims_applied if it.line.number > fight.judged(HOST).start]


def _unpaired(fight: BossFight) -> list[HitTrace | ClaimSent]:
    """A trace is written a little after its claim, so each is paired with the nearest."""
    hits = [hit for hit in fight.hits_on_boss(fight.logs.friend) if hit.is_claim_queued]
    both: list[HitTrace | ClaimSent] = [*hits, *fight.claims_sent]
    waiting = defaultdict[tuple[int, ...], list[HitTrace | ClaimSent]](list)
    for one in sorted(both, key=lambda one: one.line.number):
        alike = waiting[one.epoch, one.attack_id, one.damage]
        if alike and type(alike[-1]) is not type(one):
            alike.pop()
        else:
            alike.append(one)
    return [one for alike in waiting.values() for one in alike]


@asked(boss_fights, HpLedger)
def each_friend_hit_is_claimed_once(fight: BossFight) -> Objections:
    """The friend's hits and the claims that it sends pair up, by attack and damage."""
    for one in _unpaired(fight):
        if fight.window.friend.start < one.line.number < fight.friend_settled.line.number:
            hit, lack = ("hit", "claim") if isinstance(one, HitTrace) else ("claim", "hit")
            message = f"the friend's {hit} {one.seq} (attack {one.attack_id}, damage {one.damage})"
            is_sure = not any(missing_traces(fight, FRIEND))
            overdue = is_sure and went_on_after(fight.friend, one.line)
            yield missing(f"{message} has no {lack} of its own", overdue=overdue, at=one.line)


@asked(boss_fights, HpLedger)
def claims_are_applied_once(fight: BossFight) -> Objections:
    """The host applies only claims that the friend sent about this boss, and none twice."""
    boss, sent = fight.start, {claim_key(claim) for claim in fight.claims_sent}
    firsts = {(c.epoch, c.connection, c.seq): c for c in reversed(fight.claims_applied)}
    for claim in _judged_claims(fight):
        applied = f"the host applied the friend's claim {claim.seq}"
        first = firsts[claim.epoch, claim.connection, claim.seq]
        if first is not claim:
            yield failed(f"{applied} twice", (first.line, claim.line))
        elif (claim.epoch, claim.net_id) != (boss.epoch, boss.net_id):
            other = f"netId {claim.net_id} of epoch {claim.epoch}"
            yield failed(f"{applied} to {other}, which is not the sampled boss", claim.line)
        elif claim_key(claim) not in sent:
            overdue = went_on_after(fight.friend, claim.line)
            yield missing(f"{applied}, which was not sent so", overdue=overdue, at=claim.line)


@asked(boss_fights, HpLedger)
def claims_take_their_damage(fight: BossFight) -> Objections:
    """An applied claim takes its damage, or all the HP that is left, or is refused by the game."""
    for claim in _judged_claims(fight):
        named, due = f"the friend's claim {claim.seq}", max(claim.before_hp - claim.damage, 0)
        if not claim.shows_its_effect:
            yield inconclusive(f"the host could not read the effect of {named}", at=claim.line)
        elif claim.after_hp not in (due, claim.before_hp):
            effect = f"took the boss from {claim.before_hp} to {claim.after_hp} HP; expected {due}"
            yield failed(f"{named}, of {claim.damage} damage, {effect}", claim.line)


@asked(boss_fights, HpLedger)
def no_claim_is_lost(fight: BossFight) -> Objections:
    """The host applies or rejects each claim that the friend sends in the window."""
    answers: list[ClaimApplied | ClaimRejected] = [*fight.claims_applied]
    answers += read(fight.logs.host, ClaimRejected)
    key = attrgetter(*CLAIM_FIELDS)
    answered = set(map(key, answers))
    for claim in fight.claims_sent:
        if key(claim) in answered or not fight.window.holds(claim.line):
            continue
        message = f"the host neither applied nor rejected the friend's claim {claim.seq}"
        if is_spent(fight.host.log, CLAIM_NOTES):
            yield inconclusive(f"{message} before its `[hitclaim]` lines ran out", at=claim.line)
        else:
            overtaken = any(a.connection == claim.connection and a.seq > claim.seq for a in answers)
            overdue = overtaken or went_on_after(fight.host, claim.line)
            yield missing(message, overdue=overdue, at=claim.line)
