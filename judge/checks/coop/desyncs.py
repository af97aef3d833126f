"""The progress mismatches that are only the lag of a load or a hold."""

from collections.abc import Callable
from itertools import pairwise

from judge.checks.coop.session import Member, Session
from scenarios.game.log_marks import HOLD_RELEASED

CATCH_UP_MS = 2000


def _friends_hash(session: Session, epoch: int) -> str | None:
    """The progress hash on which every friend ends the epoch."""
    hashes = ([sample.progress for sample in friend.samples(epoch)] for friend in session.friends)
    ends = {each[-1] if each else None for each in hashes}
    return ends.pop() if len(ends) == 1 else None


def _applied_on_next_load(session: Session, epoch: int) -> bool:
    published = {(version.version, version.hash) for version in session.host.published}

    def caught_up(friend: Member) -> bool:
        arrivals = friend.arrivals.values()
        since = max((a.line.number for a in arrivals if a.epoch <= epoch), default=0)
        until = max((a.line.number for a in arrivals if a.epoch > epoch), default=0)
        loaded = (applied for applied in friend.applied if since < applied.line.number < until)
        return any((applied.version, applied.hash) in published for applied in loaded)

    return all(map(caught_up, session.friends))


def _only_first_sample_was_old(session: Session, epoch: int) -> bool:
    hashes = [sample.progress for sample in session.host.samples(epoch)]
    successions = pairwise(version.hash for version in session.host.published)
    return (
        set(hashes[1:]) == {_friends_hash(session, epoch)}
        and (hashes[0], hashes[1]) in successions
        and hashes[0] != hashes[1]
    )


def _met_after_release(session: Session, epoch: int) -> bool:
    host, goal = session.host, _friends_hash(session, epoch)
    samples = list(host.samples(epoch))
    if not samples or samples[-1].progress != goal:
        return False
    release = next(host.log.after(host.arrivals[epoch].line.number).find(HOLD_RELEASED), None)
    played = [sample for sample in samples if release and sample.line.number > release.number]
    if not played:
        return False
    first, met = played[0].tick_ms, next(s.tick_ms for s in played if s.progress == goal)
    return first is not None and met is not None and met - first <= CATCH_UP_MS


EXEMPTIONS: dict[str, Callable[[Session, int], bool]] = {
    "every friend applied the host's version at a later load": _applied_on_next_load,
    "only the host's first sample had its previous version": _only_first_sample_was_old,
    f"the hashes met within {CATCH_UP_MS} ms of play after the hold": _met_after_release,
}


def exemption(session: Session, epoch: int) -> str | None:
    return next((why for why, applies in EXEMPTIONS.items() if applies(session, epoch)), None)
