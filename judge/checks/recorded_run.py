"""The simplest subject for a rule: a whole run that logged some kind of line."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from judge.checks.games import RecordedGame, friend_games, games, host_game, seat_in_slot
from judge.checks.rules import Subjects
from judge.evidence.lines.grammar import head_of
from judge.evidence.log import Line
from judge.evidence.model import Evidence
from judge.evidence.scene import Moment
from judge.finding import Finding, inconclusive


class RecordedRun(NamedTuple):
    check: Any  # with the fields that its step gave it
    evidence: Evidence

    @property
    def host(self) -> RecordedGame:
        return host_game(self.evidence)

    @property
    def friend(self) -> RecordedGame:
        """The first friend."""
        return RecordedGame(self.evidence, seat_in_slot(self.evidence, 1))

    @property
    def friends(self) -> list[RecordedGame]:
        return friend_games(self.evidence)

    @property
    def saved(self) -> Mapping[str, Any]:
        return self.evidence.saved

    def moment(self, name: str) -> Moment:
        return self.evidence.moment(name)

    def time_of(self, line: Line) -> float | None:
        """When the runner first saw a line, in seconds. Bare logs have no such times."""
        return self.evidence.time_of(line)


@cache
def runs_with(*kinds: type) -> Subjects[RecordedRun]:
    """The run, if any seat logged one of these kinds of line. With none named, any run."""

    def subjects(check: Any, evidence: Evidence) -> Iterator[RecordedRun | Finding]:
        if not kinds or any(game.read(kind) for game in games(evidence) for kind in kinds):
            yield RecordedRun(check, evidence)
        else:
            heads = " or ".join(f"`{head_of(kind).strip()}`" for kind in kinds)
            yield inconclusive(f"no seat logged a {heads} line")

    return subjects
