"""`follows`: each line of one kind has its line of another."""

from collections.abc import Iterator

from judge.checks.overdue import missing
from judge.checks.patterns.clock import TICK_KEY, TICK_STEP_MS, Elapsed
from judge.checks.patterns.matches import Match, Matches, spelling
from judge.checks.patterns.pairing import Pair, Pairing, Stray
from judge.checks.rules import Objections, asked, summary
from judge.evidence.lines.loggable import undecided_without
from judge.evidence.model import Evidence
from judge.finding import Finding, failed, inconclusive, passed, unreadable
from scenarios.format.pattern_checks import Follows


def pairings(check: Follows, evidence: Evidence) -> Iterator[Pairing | Finding]:
    pairing = Pairing(check, evidence)
    if not pairing.judged:
        yield pairing.firsts.absent(f' in "{check.window}"' if check.window else "")
    elif unknown := pairing.thens.unknown_to_the_build():
        yield undecided_without(unknown)
    else:
        for matches in (pairing.firsts, pairing.thens):
            yield from matches.gaps(matches.judged)
        yield pairing


def _answers(pairing: Pairing) -> Iterator[tuple[Pair, Match]]:
    return ((pair, then) for pair in pairing.judged for then in pair.thens)


def _broken(pairing: Pairing, pair: Pair, then: Match, how: str) -> Finding:
    seats = pairing.thens.game.name, pairing.firsts.game.name
    message = f"the {seats[0]}'s {then} {how} the {seats[1]}'s {pair.first}"
    if pairing.may_be_shifted:
        why = "but they may not be a pair: `join` on a field that tells the lines apart"
        return inconclusive(f"{message}, {why}", at=(pair.first.line, then.line))
    return failed(message, at=(pair.first.line, then.line))


@asked(pairings, Follows)
def each_first_has_its_then(pairing: Pairing) -> Objections:
    """Each `first` line has `times` `then` lines. One that may be in flight is inconclusive."""
    thens, times = pairing.thens, pairing.check.times
    may_be_unlogged = any(thens.gaps(thens.log))
    for pair in (pair for pair in pairing.judged if len(pair.thens) < times):
        count = f"only {len(pair.thens)} of {times}" if pair.thens else "no"
        is_sure = pairing.is_overdue(pair) and not pairing.may_be_shifted
        yield missing(
            f"the {pairing.firsts.game.name}'s {pair.first} has {count} {thens}",
            overdue=is_sure and (not may_be_unlogged or pairing.is_overtaken(pair)),
            at=[match.line for match in (pair.first, *pair.thens)],
        )


@asked(pairings, Follows)
def no_then_without_its_first(pairing: Pairing) -> Objections:
    """No `then` line is one too many, lacks its `first`, or comes before it."""
    for pair, then in _answers(pairing):
        if pairing.is_early(then, pair.first):
            yield _broken(pairing, pair, then, "came before")
    firsts = pairing.firsts
    may_be_unlogged = any(firsts.gaps(firsts.log))
    for stray in pairing.strays:
        previous = stray.previous
        if pairing.thens.is_judged(stray.then) or (previous and firsts.is_judged(previous.first)):
            yield _objection_to(stray, pairing, may_be_unlogged)


def _objection_to(stray: Stray, pairing: Pairing, may_be_unlogged: bool) -> Finding:
    then, previous = stray
    subject = f"the {pairing.thens.game.name}'s {then}"
    is_sure = not (pairing.may_be_shifted or pairing.may_lack_its_first(then))
    if is_sure and not pairing.is_followed_by_a_pair(then):
        goes_on = pairing.clock.goes_on(pairing.firsts, then.line, TICK_STEP_MS)
        is_sure = not may_be_unlogged and bool(pairing.is_one_log or goes_on)
    if not previous:
        return missing(f"{subject} follows no {pairing.firsts}", overdue=is_sure, at=then.line)
    return missing(
        f"{subject} is one too many for the {pairing.firsts.game.name}'s {previous.first}",
        overdue=is_sure or pairing.keys_are_unique,
        at=(previous.first.line, then.line, previous.thens[-1].line),
    )


@asked(pairings, Follows)
def pairs_agree(pairing: Pairing) -> Objections:
    """The lines of a pair have equal values in the `same` fields."""
    for pair, then in _answers(pairing):
        for key in pairing.check.same:
            sent, got = pair.first.words[key], then.words[key]
            if sent != got and spelling(sent) != spelling(got):
                yield _broken(pairing, pair, then, f"has {key}={got}, not {sent} as in")


@asked(pairings, Follows)
def then_comes_in_time(pairing: Pairing) -> Objections:
    """Each `then` line comes within `withinMs`. A time that is too uncertain is inconclusive."""
    if (limit := pairing.check.within_ms) is None:
        return
    for pair, then in _answers(pairing):
        elapsed, lines = pairing.clock.elapsed(pair.first, then), (pair.first.line, then.line)
        if elapsed.least > limit:
            yield _broken(pairing, pair, then, f"came {elapsed} (the limit is {limit:g}) after")
        elif elapsed == Elapsed():
            why = f"with no journal, both need `{TICK_KEY}=` from one PC"
            yield unreadable(f"the time from {pair.first} to {then} is unknown: {why}", lines)
        elif elapsed.most > limit:
            doubt = f"the journal cannot show that it was in time; log `{TICK_KEY}=` in both"
            yield inconclusive(f"{then} came {elapsed} after {pair.first}: {doubt}", at=lines)


@summary(Follows)
def _followed(check: Follows, evidence: Evidence) -> Finding:
    """Time comes from `tickMs` where both lines have it on one PC, and else from the journal.

    A `then` is overdue once the record goes on for `withinMs` after its `first`. With no limit,
    that is after 5 s, or once a later `first` has its answer and no answers are out of order.
    A window chooses the `first` lines, whose answers may come after it has closed.
    """
    firsts = Matches(check.first, evidence, check.window)
    lines = [first.line for first in firsts.all if firsts.is_judged(first)]
    limit = "" if check.within_ms is None else f", within {check.within_ms:g} ms"
    return passed(f"each {firsts} ({len(lines)}) has its `{check.then.line}`{limit}", lines[0])
