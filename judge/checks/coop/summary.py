"""The `coop` check's findings, in the form that a `coop_verdict` step stores."""

from collections.abc import Sequence
from typing import Any

from judge.checks.applying import asked_findings
from judge.checks.coop.in_step import desync_reports, pairs, relay_saw_no_desync
from judge.checks.coop.session import Member, Pair, Session
from judge.checks.rules import rules_of
from judge.evidence.lines.grammar import read
from judge.evidence.lines.sync import FollowQueued, ProgressRefused
from judge.evidence.model import Evidence
from judge.finding import Concluded, Finding
from scenarios.format.checks import Coop


def _problems(findings: Sequence[Finding]) -> list[str]:
    return [finding.message for finding in findings if not finding.holds and not finding.waiver]


def _warnings(findings: Sequence[Finding]) -> list[str]:
    return [text for finding in findings for text in finding.warnings]


def _faults(member: Member) -> dict[str, Any]:
    return {
        "exceptions": [line.text for line in member.exceptions],
        "crashes": [line.text for line in member.crashes],
    }


def _host_summary(host: Member) -> dict[str, Any]:
    return {
        "rooms": [{"epoch": e, "location": list(a.location)} for e, a in host.arrivals.items()],
        "progress": [{"version": sent.version, "hash": sent.hash} for sent in host.published],
        "travel": [line.text for line in host.log.find("[travel] ")],
        "holdsPublished": host.log.count("[event-hold] published "),
        **_faults(host),
    }


def _room_row(pair: Pair, epoch: int) -> dict[str, Any]:
    followed = pair.friend.arrivals.get(epoch)
    return {
        "epoch": epoch,
        "host": list(pair.host.arrivals[epoch].location),
        "friend": list(followed.location) if followed else None,
        "hostTickMs": pair.host.first_tick(epoch),
        "friendTickMs": pair.friend.first_tick(epoch),
        "lagMs": pair.lag_ms(epoch),
        "result": pair.result(epoch),
    }


def _friend_summary(pair: Pair, findings: Sequence[Finding]) -> dict[str, Any]:
    log = pair.friend.log
    inputs = log.find("[event-control] input ")
    return {
        "rooms": [_room_row(pair, epoch) for epoch in pair.host.arrivals],
        "progress": [{"version": got.version, "hash": got.hash} for got in pair.friend.applied],
        "holdsReleased": sum(" released=1" in line.text for line in inputs),
        "holdsSkipped": log.count("[event-control] hold skipped "),
        "holdTimeouts": log.count("[event-control] owner did not converge"),
        "nativeExitsBlocked": log.count("[warp] client native exit blocked "),
        **_faults(pair.friend),
        "problems": _problems(findings),
        "warnings": _warnings(findings),
    }


def coop_summary(evidence: Evidence, host: int, friends: Sequence[int]) -> dict[str, Any]:
    """Concludes inconclusive if a log is missing or empty, or has a damaged line that matters."""
    session = Session(evidence, host, friends)
    desyncs = desync_reports(evidence)
    for friend in session.friends:
        # The rules would take a damaged line of these kinds for a problem.
        read(friend.log, ProgressRefused)
        read(friend.log, FollowQueued)
    findings = asked_findings(Coop(host, friends), evidence)
    friends_rules = [rule for rule in rules_of(Coop) if rule.subjects is pairs]
    by_friend = {}
    for pair in session.pairs:
        own = asked_findings(Coop(host, [pair.friend.seat]), evidence, friends_rules)
        by_friend[f"friend{pair.friend.seat}"] = _friend_summary(pair, own)
    return {
        "pass": not _problems(findings),
        "problems": _problems(findings),
        "warnings": _warnings(findings),
        "desync": [{"peer": d.peer, "fields": d.fields, "epoch": d.epoch} for d in desyncs],
        "desyncWarnings": _warnings(list(relay_saw_no_desync(session))),
        "host": _host_summary(session.host),
        "friends": by_friend,
    }


def friends_have_arrived(evidence: Evidence, host: int, friends: Sequence[int]) -> bool:
    """Whether each friend has arrived in the host's latest epoch, and hashed its state there."""
    session = Session(evidence, host, friends)
    try:
        last = session.host.last_arrival
        return last is not None and all(
            friend.first_tick(last.epoch) is not None for friend in session.friends
        )
    except Concluded:
        return False
