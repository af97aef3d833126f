"""`target-mirror`: the friend's own copy of the enemy hurts it, and nothing else does."""

from collections.abc import Iterator
from itertools import pairwise

from judge.checks.games import RecordedGame
from judge.checks.rules import (
    Objections,
    asked,
    shown,
    standing,
    summary,
)
from judge.checks.targeting.attack import FRAMES_TO_LAND, Attack, attacks, targeted_friends
from judge.evidence.budgets import HP_LOSSES, MIRROR_HITS, is_spent, left_out
from judge.evidence.lines.grammar import read
from judge.evidence.lines.targeting import Forward, MirrorHit, RemoteHit, RemoteHitDropped, Veto
from judge.evidence.model import Evidence
from judge.finding import Finding, failed, inconclusive, passed
from scenarios.format.checks import TargetMirror

SAMPLE_SECONDS = 1


def _attacks_on_own_body(friend: RecordedGame) -> list[MirrorHit]:
    driven = (hit for hit in read(friend.log, MirrorHit) if hit.is_host_driven_attack)
    return [hit for hit in driven if hit.victim == friend.own_body_at(hit.line)]


def _lowered_hp(friend: RecordedGame, hit: MirrorHit) -> bool:
    for loss in friend.losses(friend.room_around(hit.line)):
        follows = loss.actor == hit.victim and 0 <= loss.frame - hit.frame <= FRAMES_TO_LAND
        if follows and friend.is_native(loss):
            return True
    seen = friend.evidence.time_of(hit.line)
    if seen is None or not is_spent(friend.log, HP_LOSSES):
        return False
    changes = pairwise(friend.samples_of("hp"))
    return any(
        new.value < old.value and abs(new.t - seen) <= SAMPLE_SECONDS for old, new in changes
    )


def _landed(friend: RecordedGame) -> MirrorHit | None:
    return next((hit for hit in _attacks_on_own_body(friend) if _lowered_hp(friend, hit)), None)


@asked(attacks, TargetMirror)
def a_driven_attack_hurts_the_friend(attack: Attack) -> Objections:
    """A host-driven attack hits the friend's own body, by address, and its HP falls."""
    friend = attack.friend
    if _landed(friend):
        return
    if _attacks_on_own_body(friend):
        message = f"host-driven attacks hit the {friend.name}, and none lowered its HP"
    else:
        message = f"no host-driven attack hurt the {friend.name}'s own body"
    if left_out(friend.log, MIRROR_HITS) != 0 or is_spent(friend.log, HP_LOSSES):
        yield inconclusive(f"{message} before the budget of such lines was spent")
    else:
        yield attack.never(message)


@standing(attacks, TargetMirror)
def nothing_is_forwarded(attack: Attack) -> Objections:
    """The host forwards no hit, by its lines and by its counters."""
    lines = [forward.line for forward in read(attack.host.log, Forward)]
    count = attack.host_counts["forwards"] + attack.host_counts["forward_failed"]
    if count := max(count, len(lines)):
        yield failed(f"the host forwarded {count} hit(s); expected none", at=lines[:1])


@standing(attacks, TargetMirror)
def nothing_is_vetoed(attack: Attack) -> Objections:
    """The friend cancels no local hit, by its lines and by its counters."""
    friend = attack.friend
    lines = [veto.line for veto in read(friend.log, Veto)]
    if count := max(attack.friend_counts["vetoes"], len(lines)):
        yield failed(f"the {friend.name} vetoed {count} hit(s); expected none", at=lines[:1])


@standing(attacks, TargetMirror)
def no_remote_hit_arrives(attack: Attack) -> Objections:
    """The friend applies or refuses no remote hit, by its lines and by its counters."""
    friend = attack.friend
    lines = [hit.line for hit in read(friend.log, RemoteHit)]
    lines += [hit.line for hit in read(friend.log, RemoteHitDropped)]
    count = attack.friend_counts["owner_applied"] + attack.friend_counts["owner_refused"]
    if count := max(count, len(lines)):
        yield failed(f"the {friend.name} got {count} remote hit(s); expected none", at=lines[:1])


@summary(TargetMirror)
def _(check: TargetMirror, evidence: Evidence) -> Finding:
    """Mirror mode. A missing attack fails only in a run that went as written, and once the friend
    has been hittable for 5 s since the assignment. Otherwise, and on bare logs, it is inconclusive.
    So is a host in Forward mode (setup).
    """
    friend = RecordedGame(evidence, check.friend)
    told = f"a host-driven attack hurt the {friend.name} natively, and nothing was forwarded"
    return passed(told, at=hit.line if (hit := _landed(friend)) else None)


@shown(TargetMirror)
def _(evidence: Evidence) -> Iterator[TargetMirror]:
    """a host in Mirror mode sends an enemy at a friend"""
    return map(TargetMirror, targeted_friends(evidence, mirrored=True))
