"""`never`: a kind of line is banned, throughout or between two others."""

from collections.abc import Callable, Iterator, Sequence

from judge.checks.overdue import missing
from judge.checks.patterns.clock import TICK_KEY, Clock
from judge.checks.patterns.matches import Match, Matches
from judge.checks.rules import Objections, asked, summary, warning
from judge.evidence.log import Position
from judge.evidence.model import Evidence
from judge.finding import Finding, inconclusive, passed, unreadable
from scenarios.format.pattern_checks import Never

type Order = Callable[[Match, Match], bool]


class Ban:
    def __init__(self, check: Never, evidence: Evidence) -> None:
        self.check, self.clock = check, Clock(evidence)
        self.what = Matches(check.what, evidence, check.window)
        self.after = Matches(check.after, evidence, check.window) if check.after else None
        self.before = Matches(check.before, evidence, check.window) if check.before else None
        self.suspects = list(filter(self.what.is_judged, self.what.all))
        self.starts = self.after.all if self.after else []
        self.ends = self.before.all if self.before else []

    def may_be_before(self, one: Match, other: Match) -> bool:
        return one != other and not self.clock.is_before(other, one)

    def is_on(self, start: Match | None, end: Match | None, is_before: Order) -> bool:
        """Given the last `after` line and the last `before` line so far."""
        if start is None:
            return self.after is None and end is None
        # A line that is both lifts the last ban and starts the next.
        return end is None or end == start or is_before(end, start)

    def states(
        self, starts_first: Order, ends_first: Order
    ) -> Iterator[tuple[bool, Match | None, Match | None]]:
        """For each suspect: whether the ban is on, where it started, and where it next ends."""
        started = _counts(self.starts, self.suspects, starts_first)
        ended = _counts(self.ends, self.suspects, ends_first)
        for starts, ends in zip(started, ended, strict=True):
            start = self.starts[starts - 1] if starts else None
            is_on = self.is_on(start, self.ends[ends - 1] if ends else None, starts_first)
            yield is_on, start, self.ends[ends] if ends < len(self.ends) else None

    def applies_in_the_window(self) -> bool:
        if self.after and any(map(self.after.is_judged, self.starts)):
            return True
        start, end = map(_last_before_the_window, (self.after, self.before))
        return self.is_on(start, end, self.clock.is_before)


def _last_before_the_window(matches: Matches | None) -> Match | None:
    earlier = [m for m in matches.all if m.line.number <= matches.judged.start] if matches else []
    return earlier[-1] if earlier else None


def _counts(edges: Sequence[Match], suspects: Sequence[Match], is_before: Order) -> Iterator[int]:
    """How many of the edges come before each suspect."""
    count = 0
    for suspect in suspects:
        while count < len(edges) and is_before(edges[count], suspect):
            count += 1
        yield count


def bans(check: Never, evidence: Evidence) -> Iterator[Ban | Finding]:
    ban = Ban(check, evidence)
    if not ban.applies_in_the_window():
        if ban.after:
            yield ban.after.absent(f' that bears on "{check.window}"' if check.window else "")
        else:
            yield inconclusive(f'the ban was lifted before "{check.window}", so nothing is judged')
    elif ban.before and not ban.ends and ban.before.unknown_to_the_build():
        yield ban.before.absent()
    else:
        yield ban


@asked(bans, Never)
def no_banned_line(ban: Ban) -> Objections:
    """No `what` line comes during a ban. One whose order is unknown is inconclusive."""
    surely = ban.states(ban.clock.is_before, ban.may_be_before)
    possibly = ban.states(ban.may_be_before, ban.clock.is_before)
    may_be_unlogged = bool(ban.before and any(ban.before.gaps(ban.before.judged)))
    for what, (is_on, start, end), maybe in zip(ban.suspects, surely, possibly, strict=True):
        subject = f"the {ban.what.game.name} logged {what}"
        if is_on:
            edges = [f" after {start}" * bool(start), f" before {end}" * bool(end)]
            is_sure = bool(end) or not (may_be_unlogged or _may_lack_its_end(ban, what, start))
            message = subject + " and".join(filter(None, edges))
            if ban.before and not end:
                message += f" with no {ban.before} yet"
            lines = [match.line for match in (what, start, end) if match]
            yield missing(message, overdue=is_sure, at=lines)
        elif maybe[0]:
            why = f"lines of two seats are ordered by `{TICK_KEY}=` on one PC, or by the journal"
            lines = [match.line for match in (what, *maybe[1:]) if match]
            yield inconclusive(f"{subject}, perhaps during the ban: {why}", at=lines)


def _may_lack_its_end(ban: Ban, what: Match, start: Match | None) -> bool:
    """Whether the log of the `before` lines starts too late, or stops too soon."""
    if not ban.before:
        return False
    if not start and ban.before.is_excerpt:
        return True
    return ban.before.log.name != what.line.log and not ban.clock.goes_on(ban.before, what.line, 0)


@asked(bans, Never)
def ban_is_seen_whole(ban: Ban) -> Objections:
    """The log could have shown a `what` line until the ban was lifted. If not: inconclusive."""
    what, watched = ban.what, ban.what.judged
    start, end = (edges[-1] if edges else None for edges in (ban.starts, ban.ends))
    is_still_on = ban.is_on(start, end, ban.clock.is_before)
    if ban.before and is_still_on and not ban.check.window:
        yield unreadable(f"the record ends before {ban.before}", at=start and start.line)
    if end and not is_still_on and end.line.log == watched.name:
        watched = watched.until(Position(end.line.number))
    elif end and ban.clock.stops_before(what, end):
        yield unreadable(f"{watched.name} stops before {end}", end.line)
    yield from what.gaps(watched)
    if ban.after and ban.before:
        yield from ban.after.gaps(ban.after.judged)
    if unmodelled := what.unknown_to_the_build():
        yield warning(unmodelled.message)


@summary(Never)
def _never_logged(check: Never, evidence: Evidence) -> Finding:
    """Lines of one seat are in the log's order; those of two, by `tickMs` or the journal.

    A window chooses the `what` lines, and a ban that began before it still counts.
    """
    ban = Ban(check, evidence)
    edges = [f" after {ban.after}" * bool(ban.after), f" before {ban.before}" * bool(ban.before)]
    excerpt = ", in this excerpt of its log" * ban.what.is_excerpt
    message = f"there is no {ban.what}{' and'.join(filter(None, edges))}{excerpt}"
    return passed(message, [edge.line for edge in (*ban.starts[:1], *ban.ends[-1:])])
