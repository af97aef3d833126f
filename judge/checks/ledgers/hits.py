"""`hp-ledger`: what each traced hit may do, in the host's game and in the friend's."""

from judge.checks.ledgers.fight import BossFight, boss_fights
from judge.checks.ledgers.stretch import FRIEND, HOST, SIDES
from judge.checks.rules import Objections, asked
from judge.evidence.lines.grammar import highest
from judge.evidence.lines.traces import (
    CLAIMED,
    NATIVE,
    OTHER_PLAYERS,
    OWN_PLAYER,
    HitTrace,
    TraceSummary,
)
from judge.finding import failed, inconclusive, unreadable
from scenarios.format.checks import HpLedger


def _effect(hit: HitTrace) -> str:
    return f"action {hit.action}, HP {hit.before} -> {hit.after}"


def missing_traces(fight: BossFight, side: int) -> Objections:
    name = fight.games[side].name
    for trace in fight.broken_traces(side):
        yield unreadable(f"the {name}'s trace {trace.seq} is broken: {trace.why}", trace.line)
    lost = highest(fight.window.of(side), TraceSummary, ("dropped", "overflow"))
    if any(lost.values()):
        counts = " ".join(f"{key}={count}" for key, count in lost.items())
        yield inconclusive(f"the {name}'s game lost hit traces: {counts}")


@asked(boss_fights, HpLedger)
def traces_are_whole(fight: BossFight) -> Objections:
    """No trace that may involve the boss is broken, and none was dropped. It never fails."""
    for side in SIDES:
        yield from missing_traces(fight, side)


@asked(boss_fights, HpLedger)
def only_the_host_hits_natively(fight: BossFight) -> Objections:
    """In the host's game only its own player's hits take HP from the boss. A clone's are zeroed."""
    boss = fight.start
    for hit in fight.hits_on_boss(fight.judged(HOST)):
        named = f"hit {hit.seq} in the host's game"
        is_hosts_own = (hit.attacker.kind, hit.action) == (OWN_PLAYER, NATIVE)
        if (hit.epoch, hit.victim.actor) != (boss.epoch, boss.actor):
            other = f"{hit.victim.actor:X} of epoch {hit.epoch}"
            yield failed(f"{named} is on {other}, which is not the sampled boss", hit.line)
        elif hit.attacker.kind in OTHER_PLAYERS and not hit.was_cancelled:
            twice = "is by the friend's clone and was not zeroed, so it counts twice"
            yield failed(f"{named} {twice} ({_effect(hit)})", hit.line)
        elif hit.after > hit.before or (hit.after < hit.before and not is_hosts_own):
            source = f"source class {hit.attacker.kind}, {_effect(hit)}"
            yield failed(
                f"{named} changed the boss's HP, and is no native hit ({source})", hit.line
            )


@asked(boss_fights, HpLedger)
def friend_hits_only_by_claim(fight: BossFight) -> Objections:
    """In the friend's game no hit changes the copy's HP. Its own become claims, and are zeroed."""
    for hit in fight.hits_on_boss(fight.judged(FRIEND)):
        named = f"hit {hit.seq} in the friend's game"
        is_claimed = hit.action == CLAIMED and hit.is_claim_queued and hit.is_proven_zero
        if hit.after != hit.before:
            yield failed(f"{named} changed its own copy's HP ({_effect(hit)})", hit.line)
        elif hit.attacker.kind == OWN_PLAYER and hit.damage and not is_claimed:
            yield failed(f"{named} was not claimed and zeroed ({_effect(hit)})", hit.line)
        elif hit.attacker.kind in OTHER_PLAYERS and not hit.was_cancelled:
            yield failed(f"{named} is by the host's clone, and was not zeroed", hit.line)


@asked(boss_fights, HpLedger)
def boss_cannot_hurt_the_clone(fight: BossFight) -> Objections:
    """In the host's game the boss's hits on the clone are zeroed: the friend takes its own."""
    for hit in fight.hits_on_clone(fight.window.host):
        if not hit.was_cancelled:
            named = f"the boss's hit {hit.seq} on the friend's clone in the host's game"
            yield failed(f"{named} was not zeroed ({_effect(hit)})", hit.line)
