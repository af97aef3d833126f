"""The host and a friend, and a stretch of both their logs."""

from typing import NamedTuple

from judge.checks.games import RecordedGame, friend_games, host_game
from judge.checks.overdue import was_watched
from judge.evidence.journal_format import PcTimed
from judge.evidence.lines.grammar import latest, stream
from judge.evidence.lines.sync import StateHash
from judge.evidence.lines.traces import NATIVE, OWN_PLAYER, HitTrace, traces_in
from judge.evidence.log import Line, Log
from judge.evidence.model import Evidence
from judge.finding import Concluded, inconclusive

HOST, FRIEND = SIDES = (0, 1)
SIDE_NAMES = ("host", "friend")
SETTLE_SECONDS = 2

type Pair = tuple[RecordedGame, RecordedGame]


class Stretch(NamedTuple):
    name: str
    host: Log
    friend: Log

    def of(self, side: int) -> Log:
        return self.friend if side else self.host

    def holds(self, line: Line) -> bool:
        logs = (self.host, self.friend)
        return any(line.log == it.name and it.start < line.number <= it.end.lines for it in logs)


def host_and_friend(evidence: Evidence) -> Pair:
    for friend in friend_games(evidence):
        return host_game(evidence), friend
    raise Concluded(inconclusive("there is no log of the friend"))


def window_stretch(games: Pair, name: str) -> Stretch:
    window = games[HOST].evidence.window(name)
    return Stretch(name, *(g.log_during(window.opened.start, window.closed.end) for g in games))


def boss_hits(log: Log, object_id: int) -> list[HitTrace]:
    """Those that took HP from the seat's own player."""
    return [
        hit
        for hit in traces_in(log, HitTrace)
        if (hit.attacker.object_id, hit.victim.kind, hit.action) == (object_id, OWN_PLAYER, NATIVE)
        and hit.after < hit.before
    ]


def went_on_after(game: RecordedGame, line: Line) -> bool:
    """Whether this game's log goes on long enough to show what a line of either log caused."""
    evidence = game.evidence
    if was_watched(evidence, line, SETTLE_SECONDS):
        return True
    if evidence.recorded(PcTimed):
        return False
    then = next(stream(evidence.log(line.log).after(line.number), StateHash), None)
    first, last = next(stream(game.log, StateHash), None), latest(game.log, StateHash)
    if not (then and first and last and then.tick_ms and first.tick_ms and last.tick_ms):
        return False
    # The clocks of two PCs are unrelated, so the time must also be one at which the game ran.
    return first.tick_ms <= then.tick_ms + 1000 * SETTLE_SECONDS <= last.tick_ms
