"""`target-ledger`: in a round the boss chooses a seat, and then hits it natively."""

from typing import NamedTuple

from judge.checks.ledgers.choices import BossChoices, TimedLine, boss_choices
from judge.checks.ledgers.fight import NEEDS_TRACES
from judge.checks.ledgers.stretch import FRIEND, SIDE_NAMES, Stretch, boss_hits
from judge.checks.rules import Objections, asked
from judge.evidence.budgets import BOSS_CHOICES, DOWNS, MIRROR_HITS, is_spent
from judge.evidence.lines.downs import Down
from judge.evidence.lines.grammar import read
from judge.evidence.lines.targeting import BossTarget, MirrorHit
from judge.evidence.lines.traces import TRACE_TAG, BrokenTrace, HitTrace, HitWitness, traces_in
from judge.evidence.log import Log
from judge.finding import Cause, Finding, failed, inconclusive, passed
from judge.status import Status
from scenarios.format.checks import TargetLedger
from scenarios.game.objects import AXEL

ALL_READ, UNREAD_MOTION = 15, 2**32 - 1
DAMAGE_MOTIONS = (10, 11, 12, 13, 16, 18)
WITNESS_FRAMES, DOWNING_FRAMES = 4, 2


class RoundHit(NamedTuple):
    trace: HitTrace
    kind: str | None  # how the player reacted
    finding: Finding  # whether it counts for the round, and if not, why


def _reaction(log: Log, hit: HitTrace, seen: HitWitness) -> str | None:
    """A bare write to the player's HP would cause none of these."""
    if seen.motion_after == seen.motion_before:
        return None
    if seen.ignore_hit > 0:
        return "reaction"
    flinched = seen.motion_after in DAMAGE_MOTIONS and seen.motion_before not in DAMAGE_MOTIONS
    is_timely = seen.frame - seen.hit_frame == WITNESS_FRAMES
    if flinched and is_timely and hit.attacker.object_id == AXEL.object_id:
        return "damageMotion"  # his hits never start the timer
    downs = (down.frame for down in read(log, Down) if down.actor == seen.victim)
    return "downing" if any(0 <= at - seen.hit_frame <= DOWNING_FRAMES for at in downs) else None


def _is_host_driven(log: Log, hit: HitTrace) -> bool:
    attack = hit.attacker.actor, hit.frame, hit.victim.actor, hit.attack_id
    driven = (it for it in read(log, MirrorHit) if it.is_host_driven_attack)
    return attack in ((it.actor, it.frame, it.victim, it.atkp) for it in driven)


def _was_chosen(boss: BossChoices, side: int, hit: TimedLine) -> Finding:
    choices, naming = boss.choices, boss.naming(side)
    if not boss.is_known_until(hit):
        return inconclusive("the host had stopped logging its choices")
    if any(hit.follows(choice) is None and choice not in naming for choice in choices):
        return inconclusive("a choice of the other seat may have come just before it")
    if earlier := [choice for choice in choices if hit.follows(choice)]:
        return passed() if earlier[-1] in naming else failed("the boss had not chosen that seat")
    unsure = any(hit.follows(choice) is None for choice in choices)
    return (inconclusive if unsure else failed)("no choice surely came before it")


def _judge_hit(boss: BossChoices, side: int, hit: HitTrace) -> RoundHit:
    log = boss.games[side].log
    witnesses = (it for it in read(log, HitWitness) if it.seq == hit.seq)
    seen = next((it for it in witnesses if it.victim == hit.victim.actor), None)
    is_read = seen and seen.reads == ALL_READ and seen.same == 1
    if not seen or not is_read or UNREAD_MOTION in (seen.motion_before, seen.motion_after):
        return RoundHit(hit, None, inconclusive("it has no complete `[hitwitness]` line"))
    if not (kind := _reaction(log, hit, seen)):
        unsure = is_spent(log, DOWNS) and seen.motion_after != seen.motion_before
        finding = (inconclusive if unsure else failed)("the player lost HP, and did not react")
    elif side == FRIEND and not _is_host_driven(log, hit):
        unsure = is_spent(log, MIRROR_HITS)
        finding = (inconclusive if unsure else failed)("it is no attack that the host drove")
    else:
        finding = _was_chosen(boss, side, boss.timed(side, hit.line, seen.hit_tick_ms))
    return RoundHit(hit, kind, finding)


def hits_in_round(boss: BossChoices, stretch: Stretch, side: int) -> list[RoundHit]:
    hits = boss_hits(stretch.of(side), boss.object_id)
    own = (hit for hit in hits if not boss.actors or hit.attacker.actor == boss.actors[side])
    return [_judge_hit(boss, side, hit) for hit in own]


def choices_in_round(boss: BossChoices, stretch: Stretch, side: int) -> list[BossTarget]:
    """Those that name its seat: the one in force at its start, and those made in it."""
    standing = [it for it in boss.choices if it.line.number <= stretch.host.start][-1:]
    return [it for it in boss.naming(side) if it in standing or stretch.holds(it.line)]


@asked(boss_choices, TargetLedger)
def rounds_seat_is_chosen(boss: BossChoices) -> Objections:
    """A choice names each round's seat, at its start or within it."""
    for stretch, side in boss.rounds:
        if not choices_in_round(boss, stretch, side):
            message = f'in round "{stretch.name}" the boss never chose the {SIDE_NAMES[side]}'
            last = [it.line for it in boss.choices if it.line.number <= stretch.host.end.lines][-1:]
            if is_spent(stretch.host, BOSS_CHOICES):
                yield inconclusive(f"{message} before the host stopped logging choices", at=last)
            else:
                yield failed(message, last)


def _why_no_hit_shows(boss: BossChoices, stretch: Stretch, side: int) -> str:
    game = boss.games[side]
    if not game.log.last_number(TRACE_TAG):
        return NEEDS_TRACES
    if any(aid.name == "protect" and aid.seat == game.seat for aid in game.evidence.aids):
        return "that seat was protected"
    broken = (
        it for it in traces_in(stretch.of(side), BrokenTrace) if it.may_involve(boss.object_id)
    )
    return next((f"trace {it.seq} is broken: {it.why}" for it in broken), "")


@asked(boss_choices, TargetLedger)
def rounds_seat_is_hit_natively(boss: BossChoices) -> Objections:
    """After that choice a hit of the boss's lands on the seat, whose player reacts to it."""
    for stretch, side in boss.rounds:
        hits = hits_in_round(boss, stretch, side)
        if any(hit.finding.holds for hit in hits):
            continue
        message = f'in round "{stretch.name}" no native hit landed on the {SIDE_NAMES[side]}'
        reasons = [f"hit {hit.trace.seq}: {hit.finding.message}" for hit in hits[:3]]
        finding = failed("; ".join([message, *reasons]), (hit.trace.line for hit in hits))
        if why := _why_no_hit_shows(boss, stretch, side):
            finding = finding.excused(Cause.EVIDENCE, why)
        elif any(hit.finding.status is Status.INCONCLUSIVE for hit in hits):
            finding = finding.excused(Cause.EVIDENCE)
        yield finding
