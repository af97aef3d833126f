"""Bare logs that were given in the wrong order."""

from contextlib import suppress
from dataclasses import replace

from judge.checks.games import RecordedGame
from judge.evidence.lines.admission import AckQueued, AckWithheld, Deferred, Released
from judge.evidence.lines.grammar import read
from judge.evidence.lines.sync import FriendArrived, HostArrived
from judge.evidence.lines.targeting import Assign, Forward, MirrorHit, RemoteHit, Veto
from judge.evidence.model import Evidence
from judge.finding import Cause, Concluded, Finding, inconclusive

HOSTS_LINES = (HostArrived, Deferred, Released, Assign, Forward)
FRIENDS_LINES = (FriendArrived, AckQueued, AckWithheld, MirrorHit, RemoteHit, Veto)


def _has(game: RecordedGame, kinds: tuple[type, ...]) -> bool:
    return any(read(game.log, kind) for kind in kinds)


def swapped_logs(evidence: Evidence) -> Finding | None:
    """Inconclusive if the first log has only a friend's lines, and a later one the host's."""
    if evidence.files or evidence.scenario:
        return None
    with suppress(Concluded):
        first = RecordedGame(evidence, 0)
        if _has(first, FRIENDS_LINES) and not _has(first, HOSTS_LINES):
            for other in (RecordedGame(evidence, seat) for seat in range(1, len(evidence.seats))):
                if _has(other, HOSTS_LINES):
                    whose = f"{first.log.name} is a friend's, and {other.log.name} the host's"
                    message = f"the logs are swapped: {whose}; give the host's `--log` first"
                    return replace(inconclusive(message, Cause.SETUP), unreadable=True)
    return None
