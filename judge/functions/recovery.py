"""Functions that tell how the friend fares after `friend_heartbeat_pause`."""

import math
from dataclasses import replace
from typing import Any

from judge.checks import apply_check
from judge.checks.recovery.heartbeat import FRIEND, HOST, Rejoin
from judge.checks.recovery.played import runtime_log_name
from judge.evidence.model import Evidence
from judge.evidence.records import RELAY_LOG, Instant
from judge.finding import Concluded
from judge.functions.sources import Sources, answer
from judge.status import Status
from scenarios.expressions.functions import PauseRelay, RecoveryProof
from scenarios.format.checks import HeartbeatRecovery


def proof_of_recovery(evidence: Evidence) -> dict[str, Any]:
    """The caller decides how long to wait, so here every line is overdue."""
    evidence = replace(evidence, now=Instant(math.inf, evidence.now.logs))
    finding = apply_check(HeartbeatRecovery(), evidence)
    if finding.status is Status.FAIL:
        return {"ready": False, "missing": finding.message, "rule": finding.rule}
    if not finding.holds:
        raise Concluded(finding)
    final = Rejoin(evidence).final_acks[0]
    epoch, *location = final.place
    named = {"session": final.session, "request": final.request, "epoch": epoch}
    return {"ready": True, "location": location, **named}


def _evidence_so_far(sources: Sources) -> Evidence:
    evidence = sources.evidence
    paused = Rejoin(evidence).pause.evidence
    names = [runtime_log_name(paused, seat) for seat in (HOST, FRIEND)]
    names += [RELAY_LOG, evidence.seats[FRIEND].log]
    ends = {name: sources.log_end(name, FRIEND) for name in names}
    return replace(evidence, now=Instant(evidence.now.t, {**paused.now.logs, **ends}))


@answer.register
def _recovery_proof(call: RecoveryProof, sources: Sources) -> dict[str, Any]:
    return proof_of_recovery(_evidence_so_far(sources))


@answer.register
def _pause_relay(call: PauseRelay, sources: Sources) -> dict[str, Any]:
    timeouts = Rejoin(_evidence_so_far(sources)).timeouts
    return {"ok": not timeouts, "timeouts": [line.text for line in timeouts]}
