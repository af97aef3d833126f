"""Break a boss's one HP pool: count a hit twice, lose one, or let the copy go its own way."""

from controls.catalogue.control import INCONCLUSIVE, Case, control
from controls.spoiling.logs import doubled, edited, inserted, set_fields, with_fields, without
from controls.spoiling.not_applicable import need
from controls.spoiling.records import SPARE_ADDRESS, watched_for_longer
from judge.checks.ledgers import claims, hits, one_boss, pool
from judge.checks.ledgers.fight import BossFight, boss_fights
from judge.checks.ledgers.stretch import FRIEND, HOST
from judge.evidence.lines.bosses import ClaimApplied, CopyCounters, EnemyScaled
from judge.evidence.lines.grammar import read
from judge.evidence.lines.samples import samples_of_object
from judge.evidence.lines.traces import OWN_PLAYER, TRACE_TAG, HitTrace, TraceSummary
from judge.evidence.log import Line
from judge.evidence.model import Evidence

ELSEWHERE = f"{SPARE_ADDRESS:X}"


def _fight(case: Case) -> BossFight:
    fights = boss_fights(case.check, case.evidence)
    return need([fight for fight in fights if isinstance(fight, BossFight)])[-1]


def _rows(case: Case, hit: HitTrace, having: str = "") -> list[Line]:
    lines = case.evidence.log(hit.line.log).find(f" schema=1 seq={hit.seq} ")
    return [line for line in lines if having in line.text]


def _with_rows(case: Case, hit: HitTrace, having: str, **fields: object) -> Evidence:
    return edited(
        case.evidence, _rows(case, hit, having), lambda text: [set_fields(text, **fields)]
    )


def _own_hit(case: Case, side: int) -> HitTrace:
    """The first that a seat dealt the boss in the window."""
    fight = _fight(case)
    dealt = fight.hits_on_boss(fight.window.of(side))
    return need([hit for hit in dealt if hit.attacker.kind == OWN_PLAYER and hit.damage])[0]


def _claim(case: Case) -> ClaimApplied:
    fight = _fight(case)
    lines = [loss.line for loss in fight.losses_in(fight.window, FRIEND)]
    return need([claim for claim in fight.claims_applied if claim.line in lines])[0]


@control("the friend traces no hits", one_boss.hits_are_traced, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return without(case.evidence, _fight(case).friend.log.find(TRACE_TAG))


@control("the host samples a second boss", one_boss.boss_has_one_life)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, [_fight(case).settled], actor=ELSEWHERE)


@control("the friend binds its boss to another enemy", one_boss.copy_stays_bound)
def _(case: Case) -> Evidence:
    copy = _fight(case).copy
    return with_fields(case.evidence, [copy], selected=copy.selected + 1)


@control("the friend's boss runs its own AI", one_boss.copy_has_no_brain)
def _(case: Case) -> Evidence:
    fight = _fight(case)
    counters = need(fight.about_boss(read(fight.window.friend, CopyCounters)))[0]
    return with_fields(case.evidence, [counters], skips=counters.skips - 1)


@control("the friend logs no counters of its boss", one_boss.copy_has_no_brain, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    window = _fight(case).window.friend
    return without(case.evidence, window.find("[enemy-mirror] "))


@control("the boss is scaled for one player", one_boss.boss_is_scaled_for_the_party)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, read(case.host.log, EnemyScaled), players=1)


@control("a trace of the {seat}'s lacks a row", hits.traces_are_whole, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return without(case.evidence, _rows(case, _own_hit(case, case.seat), "] input ")[:1])


@control("the {seat} drops a trace", hits.traces_are_whole, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    summaries = read(_fight(case).window.of(case.seat), TraceSummary)
    return with_fields(case.evidence, summaries[-1:], dropped=1)


@control("the friend's clone hurts the host's boss", hits.only_the_host_hits_natively)
def _(case: Case) -> Evidence:
    return _with_rows(case, _own_hit(case, HOST), "[damagepolicy] event", sourceClass=3)


@control("the friend's hit lands on its own copy", hits.friend_hits_only_by_claim)
def _(case: Case) -> Evidence:
    hit = _own_hit(case, FRIEND)
    return _with_rows(case, hit, " phase=1 subject=0 ", hp=hit.before - hit.damage)


@control("the boss hurts the friend's clone", hits.boss_cannot_hurt_the_clone)
def _(case: Case) -> Evidence:
    fight = _fight(case)
    hit = need(fight.hits_on_clone(fight.window.host))[0]
    return _with_rows(case, hit, " phase=1 subject=0 ", hp=hit.before - hit.damage)


@control("the friend claims a hit that it never dealt", claims.each_friend_hit_is_claimed_once)
def _(case: Case) -> Evidence:
    return watched_for_longer(without(case.evidence, _rows(case, _own_hit(case, FRIEND))))


@control("the host applies a claim twice", claims.claims_are_applied_once)
def _(case: Case) -> Evidence:
    return doubled(case.evidence, _claim(case))


@control("the host applies a claim that was never sent", claims.claims_are_applied_once)
def _(case: Case) -> Evidence:
    claim = _claim(case)
    forged = set_fields(claim.line.text, seq=claim.seq + 10_000, afterHp=claim.before_hp)
    return watched_for_longer(inserted(case.evidence, claim.line, forged))


@control("a claim takes more than its damage", claims.claims_take_their_damage)
def _(case: Case) -> Evidence:
    claim = _claim(case)
    return with_fields(case.evidence, [claim], afterHp=claim.after_hp - 1)


@control("a claim is lost", claims.no_claim_is_lost)
def _(case: Case) -> Evidence:
    return watched_for_longer(without(case.evidence, [_claim(case)]))


@control("the boss loses HP to no hit", pool.hits_explain_every_loss)
def _(case: Case) -> Evidence:
    return watched_for_longer(without(case.evidence, _rows(case, _own_hit(case, HOST))))


@control("the {seat} samples HP that the boss never had", pool.samples_show_that_hp)
def _(case: Case) -> Evidence:
    fight = _fight(case)
    sample = need(next(samples_of_object(fight.window.of(case.seat), fight.object_id), None))
    return with_fields(case.evidence, [sample], hp=sample.hp + 10_000)


@control("the friend's boss keeps its first HP", pool.friend_settles_on_the_hosts_hp)
def _(case: Case) -> Evidence:
    fight = _fight(case)
    need(fight.chain and fight.settled.hp > 0)
    return watched_for_longer(with_fields(case.evidence, [fight.friend_settled], hp=fight.start.hp))


@control("the boss never hits the {seat}", pool.play_meets_each_phase, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    fight = _fight(case)
    need(any(demands.wants_hit(case.seat) for _, demands in fight.phases))
    taken = fight.hits_on_player(fight.window, case.seat)
    return without(case.evidence, [row for hit in taken for row in _rows(case, hit)])
