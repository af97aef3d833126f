"""Forward mode: whether a Shadow in the friend's own game hurt it while it was covered."""

from collections.abc import Iterator

from judge.checks.games import RecordedGame
from judge.checks.overdue import missing
from judge.checks.rules import (
    Objections,
    asked,
    standing,
)
from judge.checks.targeting.attack import FRAMES_TO_LAND, Attack, attacks
from judge.evidence.budgets import ADVERTISEMENTS, HP_LOSSES, OTHER_HITS, REMOTE_HITS, is_spent
from judge.evidence.lines.grammar import between, latest, read, stream
from judge.evidence.lines.hits import DealtHit, Hit, HpLoss
from judge.evidence.lines.targeting import STALE, AuthorityReceived, RemoteHit, TargetStats, Veto
from judge.finding import failed, inconclusive
from scenarios.format.checks import TargetForward
from scenarios.game.objects import SHADOW, ObjectType

# The warm-up is 1.5 s, or 90 frames. The rest is for the hits that straddle its end.
WARM_UP_FRAMES = 120


def _was_forwarded(friend: RecordedGame, loss: HpLoss) -> bool:
    """Whether a forward caused the loss: the next `remote-hit` line has the same new HP."""
    for hit in read(friend.log.after(loss.line.number - 1), RemoteHit)[:1]:
        since = friend.losses(between(friend.log, loss.line, hit.line))
        return hit.applied and hit.native == loss.hp and all(s.actor != loss.actor for s in since)
    return False


def _local_losses(friend: RecordedGame) -> Iterator[HpLoss]:
    """The players' losses that neither a forward nor a `kh2ctl hit` explains."""
    dealt = {(hit.frame, hit.victim) for hit in read(friend.log, DealtHit)}
    for loss in friend.losses(friend.log):
        explained = (loss.frame, loss.actor) in dealt or _was_forwarded(friend, loss)
        if loss.type == ObjectType.PLAYER and not explained:
            yield loss


def _hit_behind(friend: RecordedGame, loss: HpLoss) -> Hit | None:
    hits = (hit for hit in reversed(read(friend.log, Hit)) if hit.victim == loss.actor)
    return next((hit for hit in hits if 0 <= loss.frame - hit.frame <= FRAMES_TO_LAND), None)


def _was_covered(friend: RecordedGame, loss: HpLoss, frame: int) -> bool | None:
    """Whether the friend was covered on that frame; None if its log cannot tell.

    A lapse has no line of its own, but the next forward is refused as stale.
    """
    before = between(friend.room_around(loss.line), None, loss.line)
    after = friend.log.after(loss.line.number)
    later, totals = read(after, RemoteHit), next(stream(after, TargetStats), None)
    if any(veto.frame == frame for veto in read(friend.log, Veto)):
        # The loss may be a forward's, until the log has gone past that forward's line.
        went_on = later or totals or friend.losses(after)
        return True if went_on and not is_spent(before, REMOTE_HITS) else None
    held = read(before, AuthorityReceived)
    if not held:
        return None if read(before, Veto) else False
    if not held[-1].covers(friend.slot) or frame - held[-1].frame < WARM_UP_FRAMES:
        return False
    if later:
        return later[0].refusal != STALE
    if not totals:
        return None
    earlier = latest(between(friend.log, None, loss.line), TargetStats)
    lapsed = totals.veto_no_authority > (earlier.veto_no_authority if earlier else 0)
    return (totals.covers(friend.slot) and not lapsed) or None


@standing(attacks, TargetForward)
def local_hits_are_vetoed_once_covered(attack: Attack) -> Objections:
    """After the warm-up, no local Shadow takes the friend's HP, with or without a veto."""
    friend = attack.friend
    for loss in _local_losses(friend):
        hit = _hit_behind(friend, loss)
        if hit and hit.attacker != SHADOW.name:
            continue
        covered = _was_covered(friend, loss, (hit or loss).frame)
        if covered is False:
            continue
        took = f"took {-loss.delta} HP from the {friend.name}"
        if not hit:
            message = f"something {took}, and no [hit] or `remote-hit` line says what"
            yield inconclusive(message, at=loss.line)
        elif covered:
            message = f"a local Shadow {took} while covered; expected a veto, and no loss"
            yield failed(message, at=(hit.line, loss.line))
            return
        else:
            message = f"a local Shadow {took}, and the log ends before it shows if that was allowed"
            yield inconclusive(message, at=(hit.line, loss.line))
    if is_spent(friend.log, OTHER_HITS) or is_spent(friend.log, HP_LOSSES):
        yield inconclusive(
            f"the {friend.name}'s [hit] or [hp] budget is spent, so a local hit could hide"
        )


@standing(attacks, TargetForward)
def vetoes_only_while_covered(attack: Attack) -> Objections:
    """The friend cancels a hit only under an advertisement that names it. Else it is immune."""
    friend = attack.friend
    for veto in read(friend.log, Veto):
        before = between(friend.log, None, veto.line)
        held = latest(before, AuthorityReceived)
        if not (held and held.covers(friend.slot)) and not is_spent(before, ADVERTISEMENTS):
            message = f"the {friend.name} vetoed a hit with no advertisement for its slot"
            yield missing(
                message, overdue=bool(held) or friend.is_logged_from_its_start, at=veto.line
            )
            return


@asked(attacks, TargetForward)
def a_local_hit_is_vetoed(attack: Attack) -> Objections:
    """A local hit came while the friend was covered, so the run shows a veto at work."""
    friend = attack.friend
    if not read(friend.log, Veto) and not attack.friend_counts["vetoes"]:
        yield inconclusive(f"no local hit came for the {friend.name} to veto while covered")
