"""The `coop` check."""

from judge.checks.binding import decide
from judge.checks.coop.desyncs import exemption
from judge.checks.coop.session import Pair, Session
from judge.checks.overdue import DELIVERY_SECONDS, missing, was_watched
from judge.checks.rules import Objections, Rulebook, conclude, warning
from judge.evidence.lines.grammar import latest, read
from judge.evidence.lines.sync import PROGRESS_FIELD, Desync, ProgressRefused, StateHash
from judge.evidence.model import Evidence
from judge.evidence.records import RELAY_LOG
from judge.finding import Finding, failed, inconclusive, passed
from scenarios.format.checks import Coop

FOLLOW_SECONDS = 30  # ample for a load and an intro


def host_announced_a_room(session: Session) -> Objections:
    """The host logged an arrival."""
    if not session.host.arrivals:
        overdue = any(
            was_watched(session.evidence, arrival.line, DELIVERY_SECONDS)
            for friend in session.friends
            for arrival in friend.arrivals.values()
        )
        yield missing("the host logged no arrival in any room", overdue=overdue)


def no_game_faulted(session: Session) -> Objections:
    """No game log has an EXCEPTION or a [crash] line."""
    for member in session.members:
        if faults := member.exceptions + member.crashes:
            yield failed(f"the {member.name}'s game faulted: {faults[0].text[:200]}", at=faults[0])


def relay_saw_no_desync(session: Session) -> Objections:
    """The relay reported no mismatch, but for progress that lagged across a load or a hold."""
    evidence = session.evidence
    if RELAY_LOG not in evidence.logs and evidence.files is None and not evidence.steps:
        yield warning(f"there is no {RELAY_LOG}, so the relay's desync reports were not read")
        return
    reports = {(d.peer, d.fields, d.epoch): d for d in read(evidence.log(RELAY_LOG), Desync)}
    for desync in reports.values():
        message = f"relay Desync: {desync.peer} fields={desync.fields} epoch={desync.epoch}"
        if desync.fields != PROGRESS_FIELD:
            yield failed(message, at=desync.line)
        elif why := exemption(session, desync.epoch):
            yield warning(f"{message} ({why})")
        else:
            ended = not evidence.cut_short and was_watched(evidence, desync.line, DELIVERY_SECONDS)
            overdue = ended or all(member.has_left(desync.epoch) for member in session.members)
            yield missing(f"{message}, and progress never met", overdue=overdue, at=desync.line)


def same_location_in_each_epoch(pair: Pair) -> Objections:
    """A friend that arrives in an epoch is where the host is."""
    for epoch, led in pair.host.arrivals.items():
        if pair.result(epoch) == "mismatch":
            followed = pair.friend.arrivals[epoch]
            yield failed(
                f"in epoch {epoch} the {pair.friend.name} arrived at {list(followed.location)}, "
                f"and the host at {list(led.location)}",
                at=(led.line, followed.line),
            )


def _played_on_elsewhere(pair: Pair, epoch: int) -> bool:
    """Whether the friend's own log goes on long after the host's arrival, on a shared clock."""
    lags = (pair.lag_ms(earlier) for earlier in pair.host.arrivals)
    if not any(lag is not None and abs(lag) < FOLLOW_SECONDS * 1000 for lag in lags):
        return False
    led, last = pair.host.first_tick(epoch), latest(pair.friend.log, StateHash)
    return bool(led and last and last.tick_ms and last.tick_ms - led > FOLLOW_SECONDS * 1000)


def friend_reached_the_last_room(pair: Pair) -> Objections:
    """Each friend arrived in the host's latest epoch. Skipping an earlier one is a warning."""
    for epoch, led in pair.host.arrivals.items():
        message = f"the {pair.friend.name} never arrived in epoch {epoch}"
        if pair.result(epoch) == "superseded" and pair.friend.had_joined(epoch):
            yield warning(f"{message}, which a later one superseded")
        elif pair.result(epoch) == "missing":
            waited = was_watched(pair.host.evidence, led.line, FOLLOW_SECONDS)
            overdue = waited or _played_on_elsewhere(pair, epoch)
            yield missing(f"{message}, the host's last", overdue=overdue, at=led.line)


def applied_what_was_published(pair: Pair) -> Objections:
    """Each progress version that a friend applied is one of the host's, with the same hash."""
    for applied in pair.friend.applied:
        message = f"the {pair.friend.name} applied progress version {applied.version}"
        sent = [version for version in pair.host.published if version.version == applied.version]
        if not sent:
            overdue = any(version.version > applied.version for version in pair.host.published)
            overdue |= was_watched(pair.host.evidence, applied.line, DELIVERY_SECONDS)
            yield missing(f"{message}, which the host never sent", overdue=overdue, at=applied.line)
        elif all(version.hash != applied.hash for version in sent):
            yield failed(
                f"{message} with hash {applied.hash}; the host's is {sent[-1].hash}",
                at=(applied.line, sent[-1].line),
            )


def personal_progress_was_kept(pair: Pair) -> Objections:
    """Applying the host's progress leaves the friend's own SAVE ranges alone."""
    spoiled = [applied.line for applied in pair.friend.applied if not applied.kept]
    for refusal in read(pair.friend.log, ProgressRefused):
        if refusal.reason == "personal-changed":
            spoiled.append(refusal.line)
        else:
            yield warning(f"the {pair.friend.name} could not apply progress: {refusal.reason}")
    if spoiled:
        yield failed(f"applying progress changed the {pair.friend.name}'s own SAVE", at=spoiled[0])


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


def host_log_reaches_the_last_room(pair: Pair) -> Objections:
    """The host's log is not shorter than the friend's story."""
    last = pair.friend.last_arrival
    if last and pair.host.arrivals and last.epoch > max(pair.host.arrivals):
        message = f"the host's log ends before epoch {last.epoch}, which the friend reached"
        yield inconclusive(message, at=last.line)


SESSION_RULES = Rulebook(Coop, host_announced_a_room, no_game_faulted, relay_saw_no_desync)
FRIEND_RULES = Rulebook(
    Coop,
    same_location_in_each_epoch,
    friend_reached_the_last_room,
    applied_what_was_published,
    personal_progress_was_kept,
    friend_applied_progress,
    host_log_reaches_the_last_room,
)


@decide.register
def _(check: Coop, evidence: Evidence) -> Finding:
    others = [seat for seat in range(len(evidence.seats)) if seat != check.host]
    session = Session(evidence, check.host, others if check.friends is None else check.friends)
    if not session.friends:
        return inconclusive("there is no friend's log to compare with the host's")
    findings = SESSION_RULES.apply(session) + FRIEND_RULES.apply(*session.pairs)
    return conclude(findings, passed("every friend followed the host and stayed in step"))
