"""`hp-ledger`: the hits account for all of the boss's HP, and both games show that HP."""

from collections.abc import Iterator

from judge.checks.ledgers.fight import BossFight, BossLoss, boss_fights
from judge.checks.ledgers.hits import missing_traces
from judge.checks.ledgers.stretch import FRIEND, HOST, SIDE_NAMES, SIDES, Stretch, went_on_after
from judge.checks.overdue import missing
from judge.checks.rules import Objections, asked, summary
from judge.evidence.lines.bosses import EnemyScaled
from judge.evidence.lines.grammar import read
from judge.evidence.lines.hits import DealtHit
from judge.evidence.lines.samples import distinct_samples
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, failed, inconclusive, passed
from scenarios.format.checks import HpLedger
from scenarios.format.steps.combat import LowerEnemyHp
from scenarios.format.steps.ledgers import PhaseDemands


def _unexplained(fight: BossFight, finding: Finding) -> Finding:
    """HP that no hit explains is the mod's fault only if every hit is on record."""
    steps = (step for _, step, _ in fight.host.evidence.finished_steps())
    was_written = any(isinstance(s, LowerEnemyHp) and s.object_id == fight.object_id for s in steps)
    dealt = (hit.victim for side in SIDES for hit in read(fight.judged(side), DealtHit))
    if was_written or {fight.start.actor, fight.copy.actor}.intersection(dealt):
        return finding.excused(Cause.SETUP, "the run itself changed the boss's HP")
    unread = (c for c in fight.claims_applied if not c.shows_its_effect)
    if any(missing_traces(fight, HOST)) or any(unread):
        return finding.excused(Cause.EVIDENCE, "a hit may be missing from the log")
    return finding


def _breaks(fight: BossFight) -> Objections:
    hp, line, previous = fight.start.hp, fight.start.line, "the start"
    for loss in fight.chain:
        if loss.before > hp:
            message = f"{loss} takes HP that was already gone: {previous} left {hp}"
            yield failed(message, (loss.line, line))
        elif loss.before < hp:
            message = f"the host's boss went from {hp} to {loss.before} HP with no hit"
            yield failed(f"{message}, between {previous} and {loss}", (loss.line, line))
        hp, line, previous = loss.after, loss.line, str(loss)
    settled = fight.settled
    if settled.hp != hp:
        message = f"the host's boss went from {hp} to {settled.hp} HP with no hit, after {previous}"
        # The trace of a hit just before the last sample may still be on its way.
        shown = next(sample.line for sample in fight.samples if sample.hp == settled.hp)
        overdue = settled.hp > hp or shown != settled.line or went_on_after(fight.host, shown)
        yield missing(message, overdue=overdue, at=(shown, line))


@asked(boss_fights, HpLedger)
def hits_explain_every_loss(fight: BossFight) -> Objections:
    """The host's hits and the applied claims lead from the start HP to the settled HP, no gap."""
    return (_unexplained(fight, finding) for finding in _breaks(fight))


def _values(losses: list[BossLoss]) -> set[int]:
    return {hp for loss in losses for hp in (loss.before, loss.after)}


@asked(boss_fights, HpLedger)
def samples_show_that_hp(fight: BossFight) -> Objections:
    """Each game's samples are of its boss, and show only HP that the host's boss had."""
    boss, known = fight.start, {fight.start.hp, fight.settled.hp, *_values(fight.losses)}
    for sample in fight.samples:
        if sample.hp not in known:
            message = f"the host sampled {sample.hp} HP, which no hit left the boss with"
            yield _unexplained(fight, failed(message, sample.line))
    known |= {it.new_hp for it in fight.about_boss(read(fight.before_window(HOST), EnemyScaled))}
    for sample in (*distinct_samples(fight.window.friend, fight.object_id), fight.friend_settled):
        if (sample.epoch, sample.net_id, sample.actor) != (
            boss.epoch,
            boss.net_id,
            fight.copy.actor,
        ):
            other = f"{sample.actor:X} (netId {sample.net_id} of epoch {sample.epoch})"
            yield failed(f"the friend sampled {other}, which is not its copy", sample.line)
        elif sample.hp not in known:
            message = f"the friend sampled {sample.hp} HP, which the host's boss never had"
            overdue = sample.hp > fight.settled.hp or went_on_after(fight.host, sample.line)
            yield _unexplained(fight, missing(message, overdue=overdue, at=sample.line))


@asked(boss_fights, HpLedger)
def friend_settles_on_the_hosts_hp(fight: BossFight) -> Objections:
    """The last samples of the two games agree, unless the boss has died."""
    ours, theirs = fight.settled, fight.friend_settled
    if ours.hp == theirs.hp or 0 in _values(fight.losses):
        return
    if theirs.hp > ours.hp:
        behind, first = fight.friend, next(it for it in fight.samples if it.hp == ours.hp)
    else:
        samples = distinct_samples(fight.judged(FRIEND), fight.object_id)
        behind, first = fight.host, next(it for it in samples if it.hp == theirs.hp)
    message = f"the friend's boss ends with {theirs.hp} HP, and the host's with {ours.hp}"
    overdue = went_on_after(behind, first.line)
    yield _unexplained(fight, missing(message, overdue=overdue, at=(theirs.line, ours.line)))


def _unmet(fight: BossFight, phase: Stretch, demands: PhaseDemands) -> Iterator[str]:
    lowers = demands.host, demands.friend
    for side, name in enumerate(SIDE_NAMES):
        losses = fight.losses_in(phase, side)
        if lowers[side] is not None and lowers[side] != bool(losses):
            yield f"the {name} {'lowered' if losses else 'never lowered'} the boss's HP"
        if demands.wants_hit(side) and not fight.hits_on_player(phase, side):
            yield f"the boss never hit the {name}"
    if demands.clone_zero and not fight.hits_on_clone(phase.host):
        yield "the boss never hit the friend's clone"


@asked(boss_fights, HpLedger)
def play_meets_each_phase(fight: BossFight) -> Objections:
    """Each phase has the hits that it demands. With none, both seats hit the boss and are hit."""
    for phase, demands in fight.phases:
        for unmet in _unmet(fight, phase, demands):
            yield inconclusive(f'the play proves too little: in "{phase.name}" {unmet}')


def accounted_for(fight: BossFight) -> Finding:
    hits, claims = (sum(loss.side == side for loss in fight.chain) for side in SIDES)
    fall = f"object {fight.object_id} fell from {fight.start.hp} to {fight.settled.hp} HP"
    told = f"{fall}, by {hits} hit(s) of the host's and {claims} claim(s) of the friend's"
    return passed(told, (fight.start.line, fight.settled.line))


@summary(HpLedger)
def _(check: HpLedger, evidence: Evidence) -> Finding:
    """It needs KH2COOP_TRACE_HITS=1 on both seats. With no window, each boss is judged from its
    first sample to its last. Missing evidence is inconclusive, and so is a phase whose demands
    the play did not meet.
    """
    told = [accounted_for(it) for it in boss_fights(check, evidence) if isinstance(it, BossFight)]
    return passed("; ".join(it.message for it in told), [spot for it in told for spot in it.at])
