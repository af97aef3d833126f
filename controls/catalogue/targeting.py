"""Break the promises of the two targeting modes."""

from controls.catalogue import forgeries
from controls.catalogue.control import ANY_RULE, INCONCLUSIVE, Case, control
from controls.spoiling.logs import Logged, appended, doubled, edited, inserted, with_fields, without
from controls.spoiling.not_applicable import need
from controls.spoiling.records import SPARE_ADDRESS, aided, watched_for_longer
from judge.checks.games import RecordedGame
from judge.checks.targeting import attack, forward, lost_forwards, mirror, vetoes
from judge.checks.targeting.attack import Attack
from judge.evidence.budgets import FORWARDS, HP_LOSSES, MIRROR_HITS, is_spent
from judge.evidence.lines.grammar import read
from judge.evidence.lines.hits import Hit, HpLoss
from judge.evidence.lines.targeting import (
    Assign,
    AuthorityReceived,
    BossTarget,
    Forward,
    MirrorHit,
    RemoteHit,
    SearchSwap,
    TargetingConfigured,
    TargetStats,
    Veto,
)
from judge.evidence.log import Log
from judge.evidence.model import Evidence
from scenarios.format.checks import TargetForward, TargetMirror
from scenarios.game import log_marks
from scenarios.game.objects import ObjectType


def _searches(case: Case) -> int:
    return Attack(case.evidence, case.check.friend).host_counts["searches"]


def _friend(case: Case) -> Log:
    return RecordedGame(case.evidence, case.check.friend).log


def _applied(case: Case) -> list[RemoteHit]:
    return need([hit for hit in read(_friend(case), RemoteHit) if hit.applied])


def _counting(case: Case, log: Log, **counters: int) -> Evidence:
    return with_fields(case.evidence, read(log, TargetStats)[-1:], **counters)


def _with_budgets_left(case: Case) -> Case:
    """The enemies' losses use up the [hp] lines, and then a missing one proves nothing."""
    if others := [loss for loss in read(_friend(case), HpLoss) if loss.type != ObjectType.PLAYER]:
        case = case._replace(evidence=without(case.evidence, others))
    need(not any(is_spent(_friend(case), budget) for budget in (HP_LOSSES, MIRROR_HITS)))
    return case._replace(evidence=watched_for_longer(case.evidence))


@control("targeting is off", attack.targeting_is_on, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    kinds: tuple[type[Logged], ...] = (SearchSwap, Assign, BossTarget, Forward)
    off = without(case.evidence, [line for kind in kinds for line in read(case.host.log, kind)])
    answers: list[Logged] = [*read(_friend(case), RemoteHit), *read(_friend(case), TargetStats)]
    return without(off, answers) if answers else off


@control("the friend is left on team 0", attack.friend_had_no_aid, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return aided(watched_for_longer(case.evidence), "protect", case.check.friend)


@control("the friend's HP is being refilled", attack.friend_had_no_aid, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    return aided(case.evidence, "hp_assist", case.check.friend)


@control("every enemy is assigned to the host", attack.an_enemy_is_assigned_to_the_friend)
def _(case: Case) -> Evidence:
    need(case.evidence.steps and _searches(case))
    return with_fields(case.evidence, read(case.host.log, Assign), owner=0)


@control("only another kind of enemy is assigned", attack.an_enemy_is_assigned_to_the_friend)
def _(case: Case) -> Evidence:
    need(getattr(case.check, "object_id", None) and _searches(case))
    return with_fields(case.evidence, read(case.host.log, Assign), objectId=1)


@control("an enemy takes HP from the clone", attack.clone_takes_no_damage)
def _(case: Case) -> Evidence:
    assigned = need(read(case.host.log, Assign))[0].line
    clone = min(need(case.host.clones_at(assigned)))
    return inserted(case.evidence, assigned, forgeries.hit(clone), forgeries.hp_loss(clone))


@control("the host forwards a hit", mirror.nothing_is_forwarded)
def _(case: Case) -> Evidence:
    return appended(case.evidence, case.host.log, forgeries.forward(case.check.friend))


@control("the host counts a forward that it did not log", mirror.nothing_is_forwarded)
def _(case: Case) -> Evidence:
    return _counting(case, case.host.log, forwards=1)


@control("the friend vetoes a hit", mirror.nothing_is_vetoed)
def _(case: Case) -> Evidence:
    return appended(case.evidence, _friend(case), f"{log_marks.HIT_VETOED}frame=1 amount=1")


@control("the friend counts a veto that it did not log", mirror.nothing_is_vetoed)
def _(case: Case) -> Evidence:
    return _counting(case, _friend(case), vetoes=1)


@control("a remote hit reaches the friend", mirror.no_remote_hit_arrives)
def _(case: Case) -> Evidence:
    text = f"{log_marks.REMOTE_HIT}seq=1 damage=1 hpBefore=2 refusal=0 native=1"
    return appended(case.evidence, _friend(case), text)


@control("no mirrored hit is host-driven", mirror.a_driven_attack_hurts_the_friend)
def _(case: Case) -> Evidence:
    case = _with_budgets_left(case)
    return with_fields(case.evidence, read(_friend(case), MirrorHit), driven=0)


@control("every mirrored hit lands on another body", mirror.a_driven_attack_hurts_the_friend)
def _(case: Case) -> Evidence:
    case = _with_budgets_left(case)
    return with_fields(case.evidence, read(_friend(case), MirrorHit), victim=f"?@{SPARE_ADDRESS:X}")


@control("no mirrored hit lowers the friend's HP", mirror.a_driven_attack_hurts_the_friend)
def _(case: Case) -> Evidence:
    case = _with_budgets_left(case)
    return without(case.evidence, read(_friend(case), HpLoss))


@control(
    "the host is in the other mode", ANY_RULE, INCONCLUSIVE, checks=[TargetMirror, TargetForward]
)
def _(case: Case) -> Evidence:
    need(isinstance(case.check, TargetForward))
    return with_fields(case.evidence, read(case.host.log, TargetingConfigured), mirror=1)


@control("the friend never holds the advertisement", forward.friend_holds_the_advertisement)
def _(case: Case) -> Evidence:
    unheld = with_fields(case.evidence, read(_friend(case), AuthorityReceived), held=0)
    return watched_for_longer(unheld)


@control("the friend refuses every forward", forward.a_forward_is_applied)
def _(case: Case) -> Evidence:
    told: list[Logged] = [*_applied(case), *read(_friend(case), TargetStats)]
    return watched_for_longer(with_fields(case.evidence, told, refusal=1, ownerApplied=0))


@control("a forward is applied twice", forward.each_forward_is_applied_at_most_once)
def _(case: Case) -> Evidence:
    return doubled(case.evidence, _applied(case)[0])


@control("more hits are counted than logged", forward.each_forward_is_applied_at_most_once)
def _(case: Case) -> Evidence:
    return _counting(case, _friend(case), ownerApplied=len(_applied(case)) + 1)


@control("a forward is applied with more damage", forward.applied_with_its_damage)
def _(case: Case) -> Evidence:
    hit = _applied(case)[0]
    return with_fields(case.evidence, [hit], damage=hit.damage + 1, native=hit.native - 1)


@control("an applied forward takes no HP", forward.applied_with_its_damage)
def _(case: Case) -> Evidence:
    hit = _applied(case)[0]
    return with_fields(case.evidence, [hit], native=hit.hp_before)


@control("applying a forward faults", forward.no_forward_faults)
def _(case: Case) -> Evidence:
    return with_fields(case.evidence, _applied(case)[:1], native=-1)


@control("a forward cannot be sent, with the link up", lost_forwards.every_forward_is_sent)
def _(case: Case) -> Evidence:
    return _counting(case, case.host.log, forwardFailed=1)


@control("a forward is neither applied nor refused", lost_forwards.every_forward_arrives)
def _(case: Case) -> Evidence:
    answers = read(_friend(case), RemoteHit)
    need(len(answers) > 1)
    return without(case.evidence, answers[:1])


@control("the friend vetoes with no advertisement", vetoes.vetoes_only_while_covered)
def _(case: Case) -> Evidence:
    need(read(_friend(case), Veto))
    return with_fields(case.evidence, read(_friend(case), AuthorityReceived), slotMask=0)


@control("no local hit comes to be vetoed", vetoes.a_local_hit_is_vetoed, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    uncounted = with_fields(case.evidence, read(_friend(case), TargetStats), vetoes=0)
    return without(uncounted, read(_friend(case), Veto))


@control("the friend applies a hit that was never sent", forward.only_forwards_are_applied)
def _(case: Case) -> Evidence:
    forwards = [f for f in read(case.host.log, Forward) if f.seq == _applied(case)[0].seq]
    return with_fields(case.evidence, forwards, sent=0)


@control("a local hit takes HP while covered", vetoes.local_hits_are_vetoed_once_covered)
def _(case: Case) -> Evidence:
    last_applied = _applied(case)[-1].line.number  # it shows that the friend was still covered
    veto = need([v for v in read(_friend(case), Veto) if v.line.number < last_applied])[-1]
    hit = need([hit for hit in read(_friend(case), Hit) if hit.frame == veto.frame])[0]
    loss = forgeries.hp_loss(hit.victim, frame=hit.frame)
    return edited(case.evidence, [veto], lambda text: [loss])


@control("forwards go on past their budget", forward.counters_agree_past_the_budgets, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    to_a_third_seat = [forgeries.forward(case.check.friend + 1)] * FORWARDS.limit
    return appended(case.evidence, case.host.log, *to_a_third_seat)
