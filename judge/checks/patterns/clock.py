"""The order of two lines, and the time between them, as far as the evidence shows."""

import re
from bisect import bisect_left
from functools import cached_property
from math import inf
from typing import NamedTuple

from judge.checks.overdue import DELIVERY_SECONDS, was_watched
from judge.checks.patterns.matches import Match, Matches
from judge.evidence.log import Line
from judge.evidence.model import Evidence
from judge.evidence.pcs import timeline_uncertainty_ms

TICK_KEY = "tickMs"
TICK_STEP_MS = 16  # of the PC's clock, and about a frame
# A live runner reads a line this soon as a rule, and this soon even if it is held up.
USUAL_LAG_SECONDS, WORST_LAG_SECONDS = 0.1, 2.0
SIMULATED_LAG_SECONDS = 0.02
# It reads the logs one after another, so marks this close may be of one look.
ONE_LOOK_SECONDS = 0.02
_TICK = re.compile(rf" {TICK_KEY}=(\d{{1,18}})[.,:;)\]}}]*+(?!\S)")


class Elapsed(NamedTuple):
    """Bounds in milliseconds."""

    least: float = -inf
    most: float = inf

    def __str__(self) -> str:
        exact = self.least == self.most
        return f"{self.most:.0f} ms" if exact else f"{max(self.least, 0):.0f} to {self.most:.0f} ms"


class _Ticks(NamedTuple):
    """Those of one log's lines, whatever their kind."""

    numbers: list[int]
    values: list[int]


def tick_of(match: Match) -> int | None:
    text = match.words.get(TICK_KEY, "")
    return int(text) if text.isdigit() else None


class Clock:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._ticks: dict[str, _Ticks] = {}
        self._across_pcs_ms = timeline_uncertainty_ms(evidence)

    def elapsed(self, start: Match, end: Match) -> Elapsed:
        first, last = tick_of(start), tick_of(end)
        if first is not None and last is not None and self._is_one_pc(start.line.log, end.line.log):
            return Elapsed(last - first, last - first)
        started, ended = self._evidence.time_of(start.line), self._evidence.time_of(end.line)
        if started is None or ended is None:
            return Elapsed()
        # Only the worst lag is safe to blame the mod by.
        least = self._written_after(ended, WORST_LAG_SECONDS) - started
        most = ended - self._written_after(started)
        slack = self._across_pcs_ms or 0
        return Elapsed(1000 * least - slack, 1000 * most + slack)

    def is_before(self, one: Match, other: Match) -> bool:
        """False if it came later, or if there is no telling."""
        if one.line.log == other.line.log:
            return one.place < other.place
        return self.elapsed(one, other).least > 0

    def goes_on(self, matches: Matches, since: Line, ms: float) -> bool | None:
        """Whether their log is known for that long after a line. None with no clock to tell by."""
        if self._evidence.time_of(since) is not None:
            return was_watched(self._evidence, since, ms / 1000 + self._lag(USUAL_LAG_SECONDS))
        own, other = self._ticks_of(since.log), self._ticks_of(matches.log.name)
        if not own.values or not self._is_one_pc(since.log, matches.log.name):
            return None
        following = bisect_left(own.numbers, since.number)
        return following < len(own.values) and other.values[-1] - own.values[following] > ms

    def stops_before(self, matches: Matches, match: Match) -> bool:
        """Whether their log, with no journal to vouch for it, falls silent long before a line."""
        if self._evidence.marks or not self._is_one_pc(match.line.log, matches.log.name):
            return False
        last = self._ticks_of(matches.log.name).values[-1:]
        return any((tick_of(match) or 0) - tick > DELIVERY_SECONDS * 1000 for tick in last)

    def began_by(self, matches: Matches, line: Line, ms: float = 0) -> bool:
        """Whether their log is known from that long before a line. An excerpt may not be."""
        if not matches.is_excerpt:
            return True
        own, other = self._ticks_of(line.log), self._ticks_of(matches.log.name)
        earlier = bisect_left(own.numbers, line.number + 1)
        is_timed = earlier > 0 and self._is_one_pc(line.log, matches.log.name)
        return is_timed and other.values[0] <= own.values[earlier - 1] - ms

    def _is_one_pc(self, one: str, other: str) -> bool:
        """A run's games share a PC unless it says otherwise. Bare logs do if ticks overlap."""
        if one == other or self._across_pcs_ms is not None:
            return one == other
        ours, theirs = self._ticks_of(one).values, self._ticks_of(other).values
        if not ours or not theirs:
            return False
        is_a_run = bool(self._evidence.files or self._evidence.marks)
        return is_a_run or (ours[0] <= theirs[-1] and theirs[0] <= ours[-1])

    def _ticks_of(self, name: str) -> _Ticks:
        if name not in self._ticks:
            ticks = self._ticks[name] = _Ticks([], [])
            for line in self._evidence.log(name).find(f" {TICK_KEY}="):
                if found := _TICK.search(line.text):
                    ticks.numbers.append(line.number)
                    ticks.values.append(int(found[1]))
        return self._ticks[name]

    @cached_property
    def _looks(self) -> list[float]:
        """Times at which the runner is known to have read every log."""
        return sorted(t for marks in self._evidence.marks.values() for _, t in marks)

    def _lag(self, live: float) -> float:
        return SIMULATED_LAG_SECONDS if self._evidence.header.rig == "simulated" else live

    def _written_after(self, seen: float, lag: float = USUAL_LAG_SECONDS) -> float:
        earlier = bisect_left(self._looks, seen - ONE_LOOK_SECONDS)
        last_look = self._looks[earlier - 1] - ONE_LOOK_SECONDS if earlier else -inf
        return max(last_look, seen - self._lag(lag))
