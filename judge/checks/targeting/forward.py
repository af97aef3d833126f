"""`target-forward`: the host's hits on the clone replace the friend's local ones, one for one."""

from collections import Counter

from judge.checks.binding import decide
from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import Objections, Rulebook, conclude, warning
from judge.checks.targeting.attack import (
    PRECONDITIONS,
    Attack,
    an_enemy_is_assigned_to_the_friend,
    clone_takes_no_damage,
)
from judge.checks.targeting.vetoes import local_hits_are_vetoed_once_covered
from judge.evidence.budgets import FORWARDS, REMOTE_HITS, is_spent, left_out
from judge.evidence.lines.grammar import latest, read
from judge.evidence.lines.targeting import (
    FORWARD_MODE,
    AuthorityReceived,
    AuthoritySent,
    Forward,
    RemoteHit,
    TargetingConfigured,
    TargetStats,
)
from judge.evidence.model import Evidence
from judge.finding import Cause, Finding, failed, inconclusive, passed
from scenarios.format.checks import TargetForward


def _sent(attack: Attack) -> list[Forward]:
    forwards = read(attack.host.log, Forward)
    return [forward for forward in forwards if forward.sent and forward.owner == attack.friend.seat]


def _applied(attack: Attack) -> list[RemoteHit]:
    return [hit for hit in read(attack.friend.log, RemoteHit) if hit.applied]


def host_is_in_forward_mode(attack: Attack) -> Objections:
    """The host was configured for Forward, or has advertised or used it."""
    log = attack.host.log
    modes = [configured.mirror for configured in read(log, TargetingConfigured)]
    modes += [advertised.mode for advertised in read(log, AuthoritySent)]
    if FORWARD_MODE not in modes and not read(log, Forward):
        yield inconclusive("the host's log does not show Forward mode", Cause.SETUP)


def friend_holds_the_advertisement(attack: Attack) -> Objections:
    """The friend holds a Forward advertisement that names its slot."""
    friend = attack.friend
    if not any(held.covers(friend.seat) for held in read(friend.log, AuthorityReceived)):
        yield attack.never(f"the {friend.name} held no Forward advertisement for its slot")


def a_forward_is_applied(attack: Attack) -> Objections:
    """The friend is not immune: at least one forward takes its HP."""
    if not _applied(attack) and not attack.friend_counts["owner_applied"]:
        sent = len(_sent(attack))
        yield attack.never(f"the {attack.friend.name} applied none of {sent} forwarded hit(s)")


def each_forward_is_applied_at_most_once(attack: Attack) -> Objections:
    """No `seq` is applied twice, and the counter shows no more than the lines do."""
    friend, applied = attack.friend, _applied(attack)
    sent, seen = Counter(forward.seq for forward in _sent(attack)), Counter[int]()
    for hit in applied:
        seen[hit.seq] += 1
        if seen[hit.seq] > max(sent[hit.seq], 1):
            yield failed(f"the {friend.name} applied forward {hit.seq} twice", at=hit.line)
    if stats := latest(friend.log, TargetStats):
        logged = sum(hit.line.number < stats.line.number for hit in applied)
        if stats.owner_applied > logged and not is_spent(friend.log, REMOTE_HITS):
            message = f"the {friend.name} counts {stats.owner_applied} applied hits"
            yield failed(f"{message}, and logged {logged}", at=stats.line)


def applied_with_its_damage(attack: Attack) -> Objections:
    """An applied hit has the forward's damage, and takes just that much HP."""
    sent = _sent(attack)
    for hit in _applied(attack):
        forwards = [forward for forward in sent if forward.seq == hit.seq]
        left = hit.hp_before - hit.damage
        if forwards and all(forward.damage != hit.damage for forward in forwards):
            message = f"forward {hit.seq} has damage {forwards[0].damage}"
            yield failed(
                f"{message}, and was applied as {hit.damage}", (hit.line, forwards[0].line)
            )
        # A downed Roxas keeps 1 HP.
        elif hit.native not in ((left,) if left > 0 else (0, 1)):
            went = f"took HP from {hit.hp_before} to {hit.native}"
            yield failed(f"forward {hit.seq} has damage {hit.damage}, and {went}", at=hit.line)


def only_forwards_are_applied(attack: Attack) -> Objections:
    """Each applied hit is one that the host sent to this friend."""
    log = attack.host.log
    sent, last = {f.seq for f in _sent(attack)}, max((f.seq for f in read(log, Forward)), default=0)
    for hit in _applied(attack):
        if hit.seq not in sent and (hit.seq <= last or not is_spent(log, FORWARDS)):
            message = f"the {attack.friend.name} applied hit {hit.seq}, which the host never sent"
            overdue = hit.seq <= last or was_watched(attack.evidence, hit.line, DELIVERY_SECONDS)
            yield missing(message, overdue=overdue, at=hit.line)


def counters_agree_past_the_budgets(attack: Attack) -> Objections:
    """Where the lines have stopped, `stats` shows no more hits applied than forwarded."""
    hidden = left_out(attack.host.log, FORWARDS), left_out(attack.friend.log, REMOTE_HITS)
    if hidden == (0, 0):
        return
    sent, applied = attack.host_counts["forwards"], attack.friend_counts["owner_applied"]
    spent = "the budget of `forward` or `remote-hit` lines is spent"
    if None in hidden or applied > sent:
        yield inconclusive(f"{spent}, and the counters do not settle the rest")
    else:
        yield warning(f"{spent}; by the counters, {applied} of {sent} forwards were applied")


def every_forward_arrives(attack: Attack) -> Objections:
    """Only a caution: the relay drops hits during an event, and a friend may refuse one."""
    log = attack.friend.log
    if is_spent(log, REMOTE_HITS):
        return
    answered = {hit.seq for hit in read(log, RemoteHit)}
    unanswered = (forward for forward in _sent(attack) if forward.seq not in answered)
    lost = [f.seq for f in unanswered if was_watched(attack.evidence, f.line, DELIVERY_SECONDS)]
    if lost:
        took = f"the {attack.friend.name} neither applied nor refused {len(lost)} forward(s)"
        yield warning(f"{took}; the first has seq {lost[0]}")


RULES = Rulebook(
    TargetForward,
    each_forward_is_applied_at_most_once,
    applied_with_its_damage,
    only_forwards_are_applied,
    an_enemy_is_assigned_to_the_friend,
    friend_holds_the_advertisement,
    a_forward_is_applied,
    local_hits_are_vetoed_once_covered,
    counters_agree_past_the_budgets,
    clone_takes_no_damage,
    preconditions=[*PRECONDITIONS, host_is_in_forward_mode],
    cautions=[every_forward_arrives],
)


@decide.register
def _(check: TargetForward, evidence: Evidence) -> Finding:
    attack = Attack(evidence, check.friend)
    findings = RULES.apply(attack)
    applied = _applied(attack) if all(finding.holds for finding in findings) else []
    told = f"{len(applied)} forwarded hit(s) were applied once each, and local hits were vetoed"
    return conclude(findings, passed(told, at=[hit.line for hit in applied[:1]]))
