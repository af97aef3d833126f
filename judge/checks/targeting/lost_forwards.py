"""Forward mode: a hit on the clone that never reaches its owner leaves the owner immune."""

from collections.abc import Iterator

from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import Objections, standing, warning
from judge.checks.targeting.attack import Attack, attacks
from judge.checks.waivers import unless_a_seat_left
from judge.evidence.budgets import DROPPED_HITS, REMOTE_HITS, is_spent
from judge.evidence.lines.grammar import between, latest, read, stream
from judge.evidence.lines.targeting import (
    AuthorityReceived,
    AuthoritySent,
    Forward,
    RemoteHit,
    RemoteHitDropped,
    TargetingStopped,
    TargetStats,
)
from judge.evidence.log import Line, Log
from judge.finding import failed
from scenarios.format.checks import TargetForward

LOST_AFTER_SECONDS = 30
LOST_AFTER_FRAMES = LOST_AFTER_SECONDS * 60
EVENT_HOLD = "[event-hold] published "


def _failed_sends(log: Log) -> Iterator[tuple[Line, bool]]:
    """Each sign of a failed send, and whether the `stats` around it show the link up."""
    earlier: TargetStats | None = None
    for stats in [*stream(log, TargetStats), None]:
        stretch = between(log, earlier and earlier.line, stats and stats.line)
        signs = [forward.line for forward in read(stretch, Forward) if not forward.sent]
        if stats and stats.forward_failed > (earlier.forward_failed if earlier else 0):
            signs.append(stats.line)
        if signs:
            # Advertisements use the same link twice a second, so they show whether it is up.
            unsent = any(not advertised.sent for advertised in read(stretch, AuthoritySent))
            steady = stats and stats.authority_failed == (
                earlier.authority_failed if earlier else 0
            )
            yield signs[0], bool(steady) and not unsent and not read(stretch, TargetingStopped)
        earlier = stats


@standing(attacks, TargetForward)
def every_forward_is_sent(attack: Attack) -> Objections:
    """While the link is up, no forward has `sent=0`, and `forwardFailed` stays at 0."""
    host = attack.host
    if attack.host_counts["forward_failed"] or not all(f.sent for f in read(host.log, Forward)):
        for line, link_was_up in _failed_sends(host.log):
            finding = missing("the host failed to send a forward", overdue=link_was_up, at=line)
            yield unless_a_seat_left(finding, attack.evidence, (host.seat, attack.friend.seat))


def _frames_after(log: Log, frame: int) -> int:
    stats = latest(log, TargetStats)
    return stats.frame - frame if stats else 0


def _on_the_friends_clock(attack: Attack, forward: Forward) -> int | None:
    """The friend's frame number when the forward was sent.

    Each game counts its own frames. An advertisement that both logged gives the difference.
    """
    received = {held.seq: held.frame for held in read(attack.friend.log, AuthorityReceived)}
    sent = read(between(attack.host.log, None, forward.line), AuthoritySent)
    ties = (received[one.seq] - one.frame for one in reversed(sent) if one.seq in received)
    return next((forward.frame + offset for offset in ties), None)


def _is_long_overdue(attack: Attack, forward: Forward, last_answered: int) -> bool:
    """Whether an unanswered forward is surely lost.

    The relay may drop one during an event, or once its room or session has ended.
    """
    log = attack.host.log
    stay = attack.host.room_around(forward.line)
    if stay.count(EVENT_HOLD):
        return False
    stops = read(stay.after(forward.line.number), TargetingStopped)
    stay = between(stay, forward.line, stops[0].line if stops else None)
    if any(forward.seq < later.seq <= last_answered for later in read(stay, Forward)):
        return True
    if stay.end == log.end and was_watched(attack.evidence, forward.line, LOST_AFTER_SECONDS):
        return True
    due = _on_the_friends_clock(attack, forward)
    waits = _frames_after(stay, forward.frame), due and _frames_after(attack.friend.log, due)
    return all(frames and frames >= LOST_AFTER_FRAMES for frames in waits)


@standing(attacks, TargetForward)
def every_forward_arrives(attack: Attack) -> Objections:
    """The friend applies or refuses each forward within 30 s, unless the relay may drop it."""
    host, friend = attack.host, attack.friend
    if is_spent(friend.log, REMOTE_HITS) or is_spent(friend.log, DROPPED_HITS):
        return
    answered = {hit.seq for hit in read(friend.log, RemoteHit)}
    answered |= {hit.seq for hit in read(friend.log, RemoteHitDropped) if hit.seq is not None}
    first = 0 if friend.is_logged_from_its_start else min(answered, default=0)
    for forward in attack.forwards:
        if forward.seq in answered or forward.seq < first:
            continue
        message = f"the {friend.name} neither applied nor refused forward {forward.seq}"
        if _is_long_overdue(attack, forward, max(answered, default=0)):
            finding = failed(message, at=forward.line)
            yield unless_a_seat_left(
                finding, attack.evidence, (host.seat, friend.seat), DELIVERY_SECONDS
            )
        elif was_watched(attack.evidence, forward.line, DELIVERY_SECONDS):
            yield warning(message)
