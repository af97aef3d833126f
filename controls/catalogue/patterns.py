"""Controls for `follows` and `never`, made from the check's own patterns."""

from dataclasses import replace

from controls.catalogue.control import INCONCLUSIVE, Case, control
from controls.spoiling.logs import doubled, inserted, line_at, with_fields, without
from controls.spoiling.not_applicable import need
from controls.spoiling.records import watched_for_longer
from judge.checks.patterns import follows, never
from judge.checks.patterns.clock import TICK_KEY, WORST_LAG_SECONDS, tick_of
from judge.checks.patterns.matches import Match, Matches, spelling
from judge.checks.patterns.never import Ban
from judge.checks.patterns.pairing import Pair, Pairing
from judge.evidence.model import Evidence

# A forged line keeps this far from the edges of a ban, so that its order is not in doubt.
MARGIN_SECONDS = 0.1


def _last_pair(case: Case) -> Pair:
    return need([pair for pair in Pairing(case.check, case.evidence).judged if pair.thens])[-1]


def _first_seen(evidence: Evidence, log: str, number: int, t: float) -> Evidence:
    """The runner read that line then. It also looked just before and after, so the time is sure."""
    marks, just_before, just_after = (
        evidence.marks[log],
        t - MARGIN_SECONDS / 2,
        t + MARGIN_SECONDS / 2,
    )
    previous = min(t, next(seen for lines, seen in marks if lines >= number - 1))
    new = [
        *(mark for mark in marks if mark[0] < number - 1),
        *((number - 1, seen) for seen in (previous, max(previous, just_before))),
        *((number, seen) for seen in (t, just_after)),
        *((lines, max(seen, just_after)) for lines, seen in marks if lines > number),
    ]
    return replace(evidence, marks={**evidence.marks, log: new})


@control("a `then` line is dropped", follows.each_first_has_its_then)
def _(case: Case) -> Evidence:
    last, pairing = _last_pair(case), Pairing(case.check, case.evidence)
    # A later one with its key would take its place.
    later = (then for pair in pairing.by_key[last.key] for then in pair.thens)
    dropped = [then for then in later if then.place >= last.thens[-1].place]
    return watched_for_longer(without(case.evidence, dropped))


@control("a `then` line is doubled", follows.no_then_without_its_first)
def _(case: Case) -> Evidence:
    return watched_for_longer(doubled(case.evidence, _last_pair(case).thens[-1]))


@control("a `then` line is altered", follows.pairs_agree)
def _(case: Case) -> Evidence:
    key = need([key for key in case.check.same if key not in case.check.then.wanted])[0]
    need(key not in case.check.join)
    then = _last_pair(case).thens[-1]
    return with_fields(case.evidence, [then], **{key: f"1{spelling(then.words[key])}"})


@control("a `then` line is delayed", follows.then_comes_in_time)
def _(case: Case) -> Evidence:
    need(case.check.within_ms is not None)
    pair, evidence = _last_pair(case), case.evidence
    then, delay = pair.thens[-1], case.check.within_ms / 1000 + 2 * WORST_LAG_SECONDS
    if (tick := tick_of(then)) is not None:
        evidence = with_fields(evidence, [then], **{TICK_KEY: tick + round(1000 * delay)})
    if (seen := evidence.time_of(then.line)) is None:
        return evidence
    return _first_seen(evidence, then.line.log, then.line.number, seen + delay)


def _last_ban(ban: Ban) -> tuple[Match | None, Match | None]:
    """The last to start before the window's end, and the line that lifts it."""
    start = None
    if after := ban.after:
        start = need([m for m in ban.starts if m.line.number <= after.judged.end.lines])[-1]
    return start, next((m for m in ban.ends if not start or ban.may_be_before(start, m)), None)


def _forged(what: Matches) -> str:
    fields = (f"{key}={0 if value == '' else value}" for key, value in what.wanted.items())
    return " ".join([what.head, *fields])


@control("a `what` line is added during the ban", never.no_banned_line)
def _(case: Case) -> Evidence:
    evidence, ban = case.evidence, Ban(case.check, case.evidence)
    log, (start, end) = ban.what.judged, _last_ban(ban)
    least, most, early, late, step = max(log.start, 1), log.end.lines, 0.0, evidence.now.t, 0
    if case.check.window:
        window = evidence.window(case.check.window)
        early, late, step = window.opened.start.t, window.closed.end.t, window.opened.step + 1
    if start and start.line.log == log.name:
        least = max(least, start.line.number)
    elif start:
        early = max(early, need(evidence.time_of(start.line)) + MARGIN_SECONDS)
    if end and end.line.log == log.name:
        most = min(most, end.line.number - 1)
    elif end:
        late = min(late, need(evidence.time_of(end.line)) - MARGIN_SECONDS)
    # The line goes after the first that lets it be logged at a time during the ban.
    seen_by_then = [lines for lines, seen in need(evidence.marks)[log.name] if seen <= early]
    previous = line_at(log, max([least, *seen_by_then]))
    t = max(early, evidence.time_of(previous) or 0)
    need(previous.number <= most and t <= late)
    spoiled = inserted(evidence, previous, _forged(ban.what), since_step=step)
    return watched_for_longer(_first_seen(spoiled, log.name, previous.number + 1, t))


@control("the ban is never lifted", never.ban_is_seen_whole, INCONCLUSIVE)
def _(case: Case) -> Evidence:
    ban = Ban(case.check, case.evidence)
    start, end = _last_ban(ban)
    need(end and len(ban.ends) > 1 and start and not case.check.window)
    later = (match for match in ban.suspects if start and ban.may_be_before(start, match))
    need(not any(later))
    return without(case.evidence, [m for m in ban.ends if end and m.place >= end.place])
