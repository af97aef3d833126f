"""`target-forward`: the host's hits on the clone replace the friend's local ones, one for one."""

from collections import Counter
from collections.abc import Iterator

from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import (
    Objections,
    asked,
    shown,
    standing,
    summary,
    warning,
)
from judge.checks.targeting.attack import Attack, attacks, targeted_friends
from judge.evidence.budgets import FORWARDS, REMOTE_HITS, is_spent, left_out
from judge.evidence.lines.grammar import latest, read
from judge.evidence.lines.targeting import (
    AuthorityReceived,
    Forward,
    RemoteHit,
    TargetStats,
)
from judge.evidence.model import Evidence
from judge.finding import Finding, failed, inconclusive, passed
from scenarios.format.checks import TargetForward


def _applied(attack: Attack) -> list[RemoteHit]:
    return [hit for hit in read(attack.friend.log, RemoteHit) if hit.applied]


@asked(attacks, TargetForward)
def friend_holds_the_advertisement(attack: Attack) -> Objections:
    """The friend holds a Forward advertisement that names its slot."""
    friend = attack.friend
    if not any(held.covers(friend.slot) for held in read(friend.log, AuthorityReceived)):
        yield attack.never(f"the {friend.name} held no Forward advertisement for its slot")


@asked(attacks, TargetForward)
def a_forward_is_applied(attack: Attack) -> Objections:
    """The friend is not immune: at least one forward takes its HP."""
    if not _applied(attack) and not attack.friend_counts["owner_applied"]:
        sent = len(attack.forwards)
        yield attack.never(f"the {attack.friend.name} applied none of {sent} forwarded hit(s)")


@standing(attacks, TargetForward)
def no_forward_faults(attack: Attack) -> Objections:
    """Applying a forward never faults, which `native=-1` would show."""
    for hit in read(attack.friend.log, RemoteHit):
        if not hit.refusal and not hit.applied:
            message = f"the {attack.friend.name}'s game faulted while it applied forward {hit.seq}"
            yield failed(message, at=hit.line)


@standing(attacks, TargetForward)
def each_forward_is_applied_at_most_once(attack: Attack) -> Objections:
    """No `seq` is applied twice, and the counter shows no more than the lines do."""
    friend, applied = attack.friend, _applied(attack)
    sent, seen = Counter(forward.seq for forward in attack.forwards), Counter[int]()
    for hit in applied:
        seen[hit.seq] += 1
        if seen[hit.seq] > max(sent[hit.seq], 1):
            yield failed(f"the {friend.name} applied forward {hit.seq} twice", at=hit.line)
    if stats := latest(friend.log, TargetStats):
        logged = sum(hit.line.number < stats.line.number for hit in applied)
        counted = attack.friend_counts["owner_applied"]
        if counted > logged and not is_spent(friend.log, REMOTE_HITS):
            message = f"the {friend.name} counts {counted} applied hits"
            overdue = friend.is_logged_from_its_start
            yield missing(f"{message}, and logged {logged}", overdue=overdue, at=stats.line)


def _is_same_attack(forward: Forward, hit: RemoteHit) -> bool:
    ids = (forward.object_id, hit.object_id), (forward.attack_id, hit.attack_id)
    return all(sent == got or None in (sent, got) for sent, got in ids)


@standing(attacks, TargetForward)
def applied_with_its_damage(attack: Attack) -> Objections:
    """An applied hit is the forward's attack, with its damage, and takes just that much HP."""
    sent = attack.forwards
    for hit in _applied(attack):
        forwards = [forward for forward in sent if forward.seq == hit.seq]
        left = hit.hp_before - hit.damage
        if forwards and all(forward.damage != hit.damage for forward in forwards):
            message = f"forward {hit.seq} has damage {forwards[0].damage}"
            yield failed(
                f"{message}, and was applied as {hit.damage}", (hit.line, forwards[0].line)
            )
        elif forwards and not any(_is_same_attack(forward, hit) for forward in forwards):
            message = f"forward {hit.seq} was applied as another enemy's or another attack"
            yield failed(message, at=(hit.line, forwards[0].line))
        # A downed Roxas keeps 1 HP.
        elif hit.native not in ((left,) if left > 0 else (0, 1)):
            went = f"took HP from {hit.hp_before} to {hit.native}"
            yield failed(f"forward {hit.seq} has damage {hit.damage}, and {went}", at=hit.line)


@standing(attacks, TargetForward)
def only_forwards_are_applied(attack: Attack) -> Objections:
    """Each applied hit is one that the host sent to this friend."""
    log = attack.host.log
    sent, logged = {f.seq for f in attack.forwards}, [f.seq for f in read(log, Forward)]
    last = max(logged, default=0)
    first = 0 if attack.host.is_logged_from_its_start else min(logged, default=0)
    for hit in _applied(attack):
        if hit.seq not in sent and (hit.seq <= last or not is_spent(log, FORWARDS)):
            message = f"the {attack.friend.name} applied hit {hit.seq}, which the host never sent"
            watched = was_watched(attack.evidence, hit.line, DELIVERY_SECONDS)
            overdue = first <= hit.seq <= last or watched
            yield missing(message, overdue=overdue, at=hit.line)


@standing(attacks, TargetForward)
def counters_agree_past_the_budgets(attack: Attack) -> Objections:
    """Once the lines' budgets are spent, `stats` counts no more hits applied than forwarded."""
    hidden = left_out(attack.host.log, FORWARDS), left_out(attack.friend.log, REMOTE_HITS)
    if hidden == (0, 0):
        return
    sent, applied = attack.host_counts["forwards"], attack.friend_counts["owner_applied"]
    spent = "the budget of `forward` or `remote-hit` lines is spent"
    if None in hidden or applied > sent:
        yield inconclusive(f"{spent}, and the counters do not settle the rest")
    else:
        yield warning(f"{spent}; by the counters, {applied} of {sent} forwards were applied")


@summary(TargetForward)
def _(check: TargetForward, evidence: Evidence) -> Finding:
    """Forward mode. Refusals in the 1.5 s warm-up are correct, and so is a forward in flight. A
    veto on a hit's frame, the next `remote-hit` or the next `stats` line shows whether the friend
    was covered.

    It is inconclusive if a local hit landed and the log shows neither coverage nor a lapse, if no
    line explains a loss of the friend's, or if the friend's `[hit]` or `[hp]` budget is spent. So
    is a host in Mirror mode (setup). It warns when the `stats` counters stand in for `forward` or
    `remote-hit` lines, and when a forward has had no answer for 5 s.
    """
    applied = _applied(Attack(evidence, check.friend))
    told = f"{len(applied)} forwarded hit(s) were applied once each, and local hits were vetoed"
    return passed(told, at=[hit.line for hit in applied[:1]])


@shown(TargetForward)
def _(evidence: Evidence) -> Iterator[TargetForward]:
    """a host that is not in Mirror mode sends an enemy at a friend"""
    return map(TargetForward, targeted_friends(evidence, mirrored=False))
