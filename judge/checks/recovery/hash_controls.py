"""The `desync-noticed` check."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from judge.checks.recovery.played import PlayedStep, last_played
from judge.checks.rules import Objections, asked, precondition, summary
from judge.evidence.lines.grammar import read
from judge.evidence.lines.sync import DeathFailed
from judge.evidence.model import Evidence, seat_name
from judge.finding import Cause, Finding, failed, inconclusive, passed
from judge.readiness.state_hashes import assess_state_hashes
from scenarios.format.checks import DesyncNoticed
from scenarios.format.steps.recovery import EnemyHashControl, ProgressHashControl

type HashControl = PlayedStep[ProgressHashControl | EnemyHashControl]


def last_control(evidence: Evidence) -> HashControl:
    return last_played(evidence, ProgressHashControl, EnemyHashControl)


def compared(control: HashControl) -> tuple[Finding, dict[str, Any]]:
    """As a `statehash_check` that expects the mismatch, and began before the fault."""
    _, step, record, evidence = control
    peers = evidence.scenario.peers if evidence.scenario else {}
    peer = {seat: name for name, seat in peers.items()}.get(step.instance, "")
    locations = control.observed["locations"]
    return assess_state_hashes(step.comparison(peer), evidence, record.start, locations)


def baseline_of(step: EnemyHashControl, control: HashControl) -> tuple[Finding, dict[str, Any]]:
    locations = control.observed["locations"]
    return assess_state_hashes(step.baseline, control.evidence, control.record.start, locations)


def failed_deaths(control: HashControl) -> list[DeathFailed]:
    log = control.logged_during(control.evidence.game_log(control.step.instance).name)
    net_id = control.observed["control"]["netId"]
    return [death for death in read(log, DeathFailed) if death.net_id == net_id]


def _controls(check: DesyncNoticed, evidence: Evidence) -> Iterator[HashControl]:
    yield last_control(evidence)


@precondition(_controls, DesyncNoticed)
def seats_agreed_at_first(control: HashControl) -> Objections:
    """Before an enemy is locked, the seats agree on at least 4 enemies."""
    if isinstance(control.step, EnemyHashControl):
        finding, _ = baseline_of(control.step, control)
        if not finding.holds:
            yield replace(finding, message=f"before the control: {finding.message}")


@asked(_controls, DesyncNoticed)
def friend_says_the_death_failed(control: HashControl) -> Objections:
    """The friend logs that the host's kill failed on the locked enemy, which still lives."""
    if isinstance(control.step, EnemyHashControl):
        name, made = seat_name(control.step.instance), control.observed["control"]
        if not failed_deaths(control):
            message = f"the {name} did not log that the death of netId {made['netId']} FAILED"
            yield failed(message, at=control.evidence.now.t)
        elif not made["survived"]:
            message = f"the {name}'s netId {made['netId']} is gone, though its death FAILED"
            yield failed(message, at=failed_deaths(control)[0].line)


@asked(_controls, DesyncNoticed)
def hashes_and_relay_show_it(control: HashControl) -> Objections:
    """The friend's state hash differs in that field, and the relay reports it."""
    if not (finding := compared(control)[0]).holds:
        yield replace(finding, at=(control.evidence.now.t,))


@asked(_controls, DesyncNoticed)
def enemy_lives_only_on_the_friend(control: HashControl) -> Objections:
    """In the epoch of the kill, the locked enemy is among the friend's living rows only."""
    made = control.observed["control"]
    for samples in compared(control)[1]["matchingSamples"] if "netId" in made else ():
        for seat, sample in samples.items():
            lives = any(row[0] == made["netId"] for row in sample["liveRows"])
            if sample["epoch"] != made["epoch"]:
                yield inconclusive("the room changed during the control", Cause.SETUP)
            elif lives != (int(seat) == control.step.instance):
                state = f"{'alive' if lives else 'dead'} for the {seat_name(int(seat))}"
                yield failed(f"netId {made['netId']} is {state}", at=sample["t"])


@summary(DesyncNoticed)
def _(check: DesyncNoticed, evidence: Evidence) -> Finding:
    """These are also the rules of `progress_hash_control` and `enemy_hash_control`."""
    return passed("the hashes and the relay showed the mismatch")
