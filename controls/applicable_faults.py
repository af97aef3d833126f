"""Which faults of the simulated mod a scenario must catch. Only its clean run decides that."""

import re
from collections.abc import Callable
from typing import NamedTuple

from judge.checks.admission.lease import ALL_ARRIVED, DEADLINE, continues_from_axel, find_leases
from judge.checks.encounter.census import births_at_axel
from judge.checks.games import RecordedGame
from judge.evidence.lines.bosses import ClaimSent, TakeOver
from judge.evidence.lines.grammar import read
from judge.evidence.lines.hits import DealtHit, Hit
from judge.evidence.lines.targeting import Assign, TargetingConfigured
from judge.evidence.model import Evidence
from runner.rig.simulated.faults import Fault
from scenarios.format import checks
from scenarios.format.step import Step
from scenarios.format.steps.ledgers import HpLedgerStep, TargetLedgerStep
from scenarios.game import log_marks
from scenarios.game.objects import AXEL, DUAL_WIELD, KEYBLADES
from scenarios.game.session import HOST_SLOT

Reached = Callable[[RecordedGame], object]  # asked of each game; one is enough


class Requirement(NamedTuple):
    """What a run must reach for a fault to show in it.

    A standing check catches most faults. For the others the scenario must also claim to test
    it, by one of these checks or by an expression that has this text.
    """

    reached: Reached
    checks: tuple[type[Step], ...] = ()
    text: str = ""


def _logs(text: str) -> Reached:
    return lambda game: game.log.count(text)


def _hits_a_clone(game: RecordedGame) -> bool:
    return any(hit.victim in game.clones_at(hit.line) for hit in read(game.log, DealtHit))


def _has_a_dual_wield_clone(game: RecordedGame) -> bool:
    return any(born.clone_object == DUAL_WIELD.object_id for born in births_at_axel(game))


def _runs_to_the_deadline(game: RecordedGame) -> bool:
    ends = (lease.end for lease in find_leases(game.evidence))
    return any(end and end.outcome == DEADLINE for end in ends)


def _waits_for_an_ack(game: RecordedGame) -> bool:
    return any(lease.outcome in (ALL_ARRIVED, DEADLINE) for lease in find_leases(game.evidence))


def _targets_a_friend(game: RecordedGame) -> bool:
    return any(assign.owner != HOST_SLOT for assign in read(game.log, Assign))


def _mirrors_a_hit_on_a_clone(game: RecordedGame) -> bool:
    mirrors = any(configured.mirror for configured in read(game.log, TargetingConfigured))
    hits = read(game.log, Hit) if mirrors and game.is_host else []
    return any(hit.victim in game.clones_at(hit.line) for hit in hits)


def _hurts_a_friend(game: RecordedGame) -> bool:
    marks = (log_marks.MIRRORED_HIT, log_marks.REMOTE_HIT)
    return not game.is_host and any(map(game.log.count, marks))


def _claims_a_hit_on_a_boss(game: RecordedGame) -> bool:
    return any(claim.object_id == AXEL.object_id for claim in read(game.log, ClaimSent))


def _drives_a_boss(game: RecordedGame) -> bool:
    return any(run.object_id == AXEL.object_id for run in read(game.log, TakeOver))


def _demands_downs_of_a_boss_fight(game: RecordedGame) -> bool:
    steps = (step for _, step, _ in game.evidence.finished_steps())
    return any(isinstance(s, checks.TargetLedger | TargetLedgerStep) and s.downs for s in steps)


_HP_LEDGERS = (checks.HpLedger, HpLedgerStep)
_HELD = Requirement(_logs(log_marks.HOLD_STARTED))
_TARGETING = (checks.TargetMirror, checks.TargetForward)

REQUIREMENTS: dict[Fault, Requirement] = {
    Fault.SHARED_STATUS: Requirement(lambda game: _hits_a_clone(game) or births_at_axel(game)),
    Fault.FORM_ROW_WRITE: Requirement(_hits_a_clone),
    Fault.SINGLE_KEYBLADE: Requirement(
        _has_a_dual_wield_clone, (checks.Bodies,), "|".join(KEYBLADES)
    ),
    Fault.NO_ENCOUNTER_EXIT: Requirement(_logs("[prologue] encounter exit ")),
    Fault.STALE_CLONE_DRIVEN: Requirement(continues_from_axel),
    Fault.FROZEN_CLONE: Requirement(_logs("[puppet "), (checks.CloneMotions,), r"puppet \S+ frame"),
    Fault.RELEASE_BEFORE_ACK: _HELD,
    Fault.STALE_ACK_ADMITS: _HELD,
    Fault.CONTINUE_ARMS: Requirement(continues_from_axel),
    Fault.LATE_DEADLINE: Requirement(_runs_to_the_deadline),
    Fault.BOSS_NOT_FROZEN: _HELD,
    Fault.NEVER_PUBLISHED: Requirement(_waits_for_an_ack),
    Fault.DOUBLE_DAMAGE: Requirement(_logs(log_marks.HIT_VETOED)),
    Fault.FORWARD_IN_MIRROR: Requirement(_mirrors_a_hit_on_a_clone),
    Fault.NEVER_TARGETS_FRIEND: Requirement(_targets_a_friend, _TARGETING, r"target\\?\] assign"),
    Fault.OWNER_IMMUNE: Requirement(_hurts_a_friend, _TARGETING, r"mirror\\?\] hit"),
    Fault.HIT_COUNTED_TWICE: Requirement(_claims_a_hit_on_a_boss, _HP_LEDGERS),
    Fault.LOST_CLAIM: Requirement(_claims_a_hit_on_a_boss, _HP_LEDGERS),
    Fault.SECOND_BRAIN: Requirement(_drives_a_boss, _HP_LEDGERS),
    Fault.DOWNED_SEAT_CHOSEN: Requirement(_demands_downs_of_a_boss_fight),
    Fault.RESYNC_NEVER_CONVERGES: Requirement(_logs("[resync] ack ")),
    Fault.SAVE_FILE_WRITTEN: Requirement(lambda game: True),
}


def why_not_applicable(fault: Fault, clean: Evidence) -> str | None:
    reached, claims, text = REQUIREMENTS[fault]
    if not any(reached(RecordedGame(clean, seat)) for seat in range(len(clean.seats))):
        return "the run never gets to it"
    has_its_check = any(map(clean.finished_steps_of, claims))
    has_its_text = text and any(
        re.search(text, step.main_expression) for _, step, _ in clean.finished_steps()
    )
    if claims and not (has_its_check or has_its_text):
        return f"the run gets to it, but has no check about it, such as {claims[0].called}"
    return None
