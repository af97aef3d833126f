"""`coop`: the friends follow the host, apply its progress and stay in step."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from judge.checks.coop.desyncs import exemption
from judge.checks.coop.session import Member, Pair, Session
from judge.checks.games import games_that_log, host_game
from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import (
    Objections,
    asked,
    shown,
    standing,
    summary,
    warning,
)
from judge.checks.waivers import provocations, unless_a_seat_left, unless_provoked
from judge.evidence.lines.grammar import latest, read
from judge.evidence.lines.sync import Desync, ProgressRefused, StateHash
from judge.evidence.log import Line, Position
from judge.evidence.model import Evidence
from judge.evidence.records import RELAY_LOG
from judge.finding import Finding, failed, inconclusive, passed, unreadable
from scenarios.format.checks import Coop
from scenarios.game import log_marks
from scenarios.game.session import DesyncField

FOLLOW_SECONDS = 30  # ample for a load and an intro


def session_of(check: Coop, evidence: Evidence) -> Session:
    others = [seat for seat in range(len(evidence.seats)) if seat != check.host]
    return Session(evidence, check.host, others if check.friends is None else check.friends)


def _members(check: Coop, evidence: Evidence) -> list[Member]:
    return session_of(check, evidence).members


def _sessions(check: Coop, evidence: Evidence) -> Iterator[Session | Finding]:
    session = session_of(check, evidence)
    alone = inconclusive("there is no friend's log to compare with the host's")
    yield session if session.friends else alone


def pairs(check: Coop, evidence: Evidence) -> list[Pair]:
    return session_of(check, evidence).pairs


@asked(_sessions, Coop)
def host_announced_a_room(session: Session) -> Objections:
    """The host logged an arrival."""
    if not session.host.arrivals:
        overdue = any(
            was_watched(session.evidence, arrival.line, DELIVERY_SECONDS)
            for friend in session.friends
            for arrival in friend.arrivals.values()
        )
        yield missing("the host logged no arrival in any room", overdue=overdue)


@standing(_members, Coop)
def no_game_faulted(member: Member) -> Objections:
    """No game log has an `EXCEPTION` or a `[crash]` line."""
    evidence = member.evidence
    crashing = [n for n, crash in provocations(evidence, "crash") if crash.seat == member.seat]
    for fault in member.exceptions[:1] + member.crashes[:1]:
        finding = failed(f"the {member.name}'s game faulted: {fault.text[:200]}", at=fault)
        if evidence.scenario and evidence.scenario.expect == "crash" and not crashing:
            finding = replace(finding, waiver="the scenario expects a crash")
        yield unless_provoked(finding, (n for n in crashing if _came_after(evidence, n, fault)))


def _came_after(evidence: Evidence, step: int, line: Line) -> bool:
    return line.number > evidence.steps[step].start.logs.get(line.log, Position()).lines


def desync_reports(evidence: Evidence) -> list[Desync]:
    """The relay's. None for bare game logs that come without its log."""
    if RELAY_LOG not in evidence.logs and evidence.files is None and not evidence.steps:
        return []
    return read(evidence.log(RELAY_LOG), Desync)


def _desyncs(session: Session) -> Iterable[Desync]:
    """The distinct reports."""
    reports = desync_reports(session.evidence)
    return {(d.peer, d.fields, d.epoch): d for d in reports}.values()


def _reported(desync: Desync) -> str:
    return f"relay Desync: {desync.peer} fields={desync.fields} epoch={desync.epoch}"


def _unless_provoked(finding: Finding, session: Session, desync: Desync) -> Finding:
    """Waive it if an earlier step made just those fields differ, on that seat and in that room."""
    evidence = session.evidence
    seat = evidence.scenario and evidence.scenario.peers.get(desync.peer)
    steps = (
        number
        for number, one in provocations(evidence, "desync")
        if one.seat == seat != session.host.seat
        and not desync.fields & ~one.fields
        and _came_after(evidence, number, desync.line)
        and not _was_announced_after(session, number, desync.epoch)
    )
    return unless_provoked(finding, steps)


def _was_announced_after(session: Session, step: int, epoch: int) -> bool:
    """A new room brings the friend back into step."""
    arrival, ended = session.host.arrivals.get(epoch), session.evidence.steps[step].ended
    seen = ended.logs.get(session.host.log.name, Position()).lines
    return arrival is not None and arrival.line.number > seen


@standing(_sessions, Coop)
def relay_saw_no_desync(session: Session) -> Objections:
    """The relay reported no mismatch, except of progress that lagged across a load or a hold."""
    if RELAY_LOG not in session.evidence.logs and not _desyncs(session):
        yield warning(f"there is no {RELAY_LOG}, so the relay's desync reports were not read")
    for desync in _desyncs(session):
        if desync.fields != DesyncField.PROGRESS:
            yield _unless_provoked(failed(_reported(desync), at=desync.line), session, desync)
        elif why := exemption(session, desync.epoch):
            yield warning(f"{_reported(desync)} ({why})")
        else:
            # A friend catches up at its next load, so until then the lag is lawful.
            left = all(member.has_left(desync.epoch) for member in session.members)
            never = f"{_reported(desync)}, and progress never met"
            yield _unless_provoked(missing(never, overdue=left, at=desync.line), session, desync)


@asked(_sessions, Coop)
def progress_has_met(session: Session) -> Objections:
    """Progress that the relay saw differ is in step again by the time of the check."""
    evidence = session.evidence
    for desync in _desyncs(session):
        lags = desync.fields == DesyncField.PROGRESS and not exemption(session, desync.epoch)
        left = all(member.has_left(desync.epoch) for member in session.members)
        watched = not evidence.cut_short and was_watched(evidence, desync.line, DELIVERY_SECONDS)
        if lags and watched and not left:
            yield failed(f"{_reported(desync)}, and progress never met", at=desync.line)


@standing(pairs, Coop)
def same_location_in_each_epoch(pair: Pair) -> Objections:
    """A friend that arrives in an epoch is where the host is."""
    for followed in pair.friend.every_arrival:
        # A new session counts its epochs anew.
        led = [one for one in pair.host.every_arrival if one.epoch == followed.epoch]
        if led and all(one.location != followed.location for one in led):
            yield failed(
                f"in epoch {followed.epoch} the {pair.friend.name} arrived at "
                f"{list(followed.location)}, and the host at {list(led[-1].location)}",
                at=(led[-1].line, followed.line),
            )


def _played_on_elsewhere(pair: Pair, epoch: int) -> bool:
    """Whether the friend's own log goes on long after the host's arrival, on a shared clock."""
    lags = (pair.lag_ms(earlier) for earlier in pair.host.arrivals)
    if not any(lag is not None and abs(lag) < FOLLOW_SECONDS * 1000 for lag in lags):
        return False
    led, last = pair.host.first_tick(epoch), latest(pair.friend.log, StateHash)
    if not (led and last and last.tick_ms):
        return False
    gap = pair.tick_gap
    return last.tick_ms - gap.ms - led > FOLLOW_SECONDS * 1000 + gap.uncertainty_ms


@standing(pairs, Coop)
def friend_follows_the_host(pair: Pair) -> Objections:
    """A friend in session does not play on elsewhere for 30 s after the host has moved."""
    host, friend = pair
    led = host.last_arrival
    if led and not friend.arrivals:
        message = f"the {friend.name}'s log has no arrival, so it shows no seat of this session"
        yield unreadable(message, at=led.line)
    elif led and pair.result(led.epoch) == "missing" and _played_on_elsewhere(pair, led.epoch):
        finding = failed(_never_arrived(pair, led.epoch, "the host's last"), at=led.line)
        yield unless_a_seat_left(finding, host.evidence, (host.seat, friend.seat), FOLLOW_SECONDS)


def _never_arrived(pair: Pair, epoch: int, which: str) -> str:
    return f"the {pair.friend.name} never arrived in epoch {epoch}, {which}"


@asked(pairs, Coop)
def friend_reached_the_last_room(pair: Pair) -> Objections:
    """Each friend arrived in the host's latest epoch. Skipping an earlier one is a warning."""
    for epoch, led in pair.host.arrivals.items():
        if pair.result(epoch) == "superseded" and pair.friend.had_joined(epoch):
            yield warning(_never_arrived(pair, epoch, "which a later one superseded"))
        elif pair.result(epoch) == "missing" and not _played_on_elsewhere(pair, epoch):
            waited = was_watched(pair.host.evidence, led.line, FOLLOW_SECONDS)
            message = _never_arrived(pair, epoch, "the host's last")
            yield missing(message, overdue=waited, at=led.line)


@standing(pairs, Coop)
def applied_what_was_published(pair: Pair) -> Objections:
    """Each progress version that a friend applied is one of the host's, with the same hash."""
    for applied in pair.friend.applied:
        message = f"the {pair.friend.name} applied progress version {applied.version}"
        sent = [version for version in pair.host.published if version.version == applied.version]
        if not sent:
            sent_versions = [version.version for version in pair.host.published]
            # An excerpt of the host's log may start after that version.
            from_the_start = 1 in sent_versions or bool(pair.host.evidence.steps)
            overdue = from_the_start and any(later > applied.version for later in sent_versions)
            overdue |= was_watched(pair.host.evidence, applied.line, DELIVERY_SECONDS)
            yield missing(f"{message}, which the host never sent", overdue=overdue, at=applied.line)
        elif all(version.hash != applied.hash for version in sent):
            yield failed(
                f"{message} with hash {applied.hash}; the host's is {sent[-1].hash}",
                at=(applied.line, sent[-1].line),
            )


@standing(pairs, Coop)
def personal_progress_was_kept(pair: Pair) -> Objections:
    """Applying the host's progress leaves the friend's own SAVE ranges alone."""
    spoiled = [applied.line for applied in pair.friend.applied if not applied.left_its_own]
    for refusal in read(pair.friend.log, ProgressRefused):
        if refusal.reason == "personal-changed":
            spoiled.append(refusal.line)
        else:
            yield warning(f"the {pair.friend.name} could not apply progress: {refusal.reason}")
    if spoiled:
        yield failed(f"applying progress changed the {pair.friend.name}'s own SAVE", at=spoiled[0])


@asked(pairs, Coop)
def friend_applied_progress(pair: Pair) -> Objections:
    """A friend applied some of what the host published. Lacking the latest is a warning."""
    host, friend = pair
    if not host.published:
        return
    first, last = host.published[0], host.published[-1]
    if not friend.applied:
        later = (
            epoch for epoch, led in host.arrivals.items() if led.line.number > first.line.number
        )
        overdue = any(epoch in friend.arrivals for epoch in later)
        message = f"the host published progress, and the {friend.name} applied none"
        yield missing(message, overdue=overdue, at=first.line)
    elif friend.applied[-1].version < last.version:
        yield warning(f"the {friend.name} has not applied the latest progress, {last.version}")


@standing(pairs, Coop)
def friend_arrives_only_where_announced(pair: Pair) -> Objections:
    """Each epoch that a friend arrives in is one that the host announced."""
    host, friend = pair
    first = 0 if host.is_logged_from_its_start else min(host.arrivals, default=0)
    for epoch, followed in friend.arrivals.items():
        if epoch >= first and epoch not in host.arrivals:
            message = f"the {friend.name} arrived in epoch {epoch}, which the host never announced"
            watched = was_watched(host.evidence, followed.line, DELIVERY_SECONDS)
            yield missing(message, overdue=watched or host.has_left(epoch), at=followed.line)


@summary(Coop)
def _(check: Coop, evidence: Evidence) -> Finding:
    """These are also the rules of the `coop_verdict` step.

    A progress desync (`fields=4`) is only a warning if one of these holds, by the `[statehash]`
    lines: every friend applies one of the host's versions at a later load; or only the host's
    first sample in the room has its previous version's hash; or the host reaches the friends' hash
    within 2000 ms of its first sample after a release, and all seats end the epoch on it.

    A friend has 30 s to reach the host's last room, and until then the check is inconclusive. So
    is a run folder with no `relay.log`. Bare game logs are judged without it, with a warning.
    """
    return passed("every friend followed the host and stayed in step")


@shown(Coop)
def _(evidence: Evidence) -> Iterator[Coop]:
    """a game logs a fault or an arrival, or the relay reports a desync"""
    signs = log_marks.HOST_ARRIVED, log_marks.FRIEND_ARRIVED, *log_marks.GAME_FAULTS
    if games_that_log(evidence, *signs) or (
        RELAY_LOG in evidence.logs and evidence.log(RELAY_LOG).count("Desync: ")
    ):
        yield Coop(host_game(evidence).seat)
