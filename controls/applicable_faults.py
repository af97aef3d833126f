"""Which faults of the simulated mod a scenario must catch. Only its clean run decides that."""

import re
from collections.abc import Callable
from typing import NamedTuple

from judge.checks.admission.lease import DEADLINE, find_leases
from judge.checks.admission.retry import continues_from_axel
from judge.checks.encounter.census import births_at_axel
from judge.checks.games import HOST, Game
from judge.evidence.lines.grammar import read
from judge.evidence.lines.hits import DealtHit, Hit
from judge.evidence.lines.targeting import Assign, TargetingConfigured
from judge.evidence.model import Evidence
from runner.rig.simulated.faults import Fault
from scenarios.format import checks
from scenarios.format.step import Check
from scenarios.game import log_marks
from scenarios.game.objects import DUAL_WIELD, KEYBLADES

Reached = Callable[[Game], object]  # asked of each game; one is enough


class Premise(NamedTuple):
    """What the run must reach, and the checks or the text of an expression that claim it.

    A scenario does some things only in order to test them. Those need no other claim.
    """

    reached: Reached
    checks: tuple[type[Check], ...] = ()
    text: str = ""


def _logs(text: str) -> Reached:
    return lambda game: game.log.count(text)


def _hits_a_clone(game: Game) -> bool:
    return any(hit.victim in game.clones_at(hit.line) for hit in read(game.log, DealtHit))


def _has_a_dual_wield_clone(game: Game) -> bool:
    return any(born.clone_object == DUAL_WIELD.object_id for born in births_at_axel(game))


def _runs_to_the_deadline(game: Game) -> bool:
    ends = (lease.end for lease in find_leases(game.evidence))
    return any(end and end.outcome == DEADLINE for end in ends)


def _targets_a_friend(game: Game) -> bool:
    return any(assign.owner != HOST for assign in read(game.log, Assign))


def _mirrors_a_hit_on_a_clone(game: Game) -> bool:
    mirrors = any(configured.mirror for configured in read(game.log, TargetingConfigured))
    hits = read(game.log, Hit) if mirrors and game.seat == HOST else []
    return any(hit.victim in game.clones_at(hit.line) for hit in hits)


def _hurts_a_friend(game: Game) -> bool:
    marks = (log_marks.MIRRORED_HIT, log_marks.REMOTE_HIT)
    return game.seat != HOST and any(map(game.log.count, marks))


_HELD = _logs(log_marks.HOLD_STARTED)
_ADMITTING = (checks.Admission, checks.AdmissionRetry)
_ACKING = Premise(
    _HELD, (*_ADMITTING, checks.AdmissionTimeout, checks.AdmissionExit), "released admitted"
)
_TARGETING = (checks.TargetMirror, checks.TargetForward)

PREMISES: dict[Fault, list[Premise]] = {
    Fault.SHARED_STATUS: [Premise(_hits_a_clone), Premise(births_at_axel, (checks.Bodies,))],
    Fault.FORM_ROW_WRITE: [Premise(_hits_a_clone)],
    Fault.SINGLE_KEYBLADE: [
        Premise(_has_a_dual_wield_clone, (checks.Bodies,), "|".join(KEYBLADES))
    ],
    Fault.NO_ENCOUNTER_EXIT: [Premise(_logs("[prologue] encounter exit "))],
    Fault.STALE_CLONE_DRIVEN: [Premise(continues_from_axel)],
    Fault.FROZEN_CLONE: [Premise(_logs("[puppet "), (checks.CloneMotions,), r"puppet \S+ frame")],
    Fault.RELEASE_BEFORE_ACK: [_ACKING],
    Fault.STALE_ACK_ADMITS: [_ACKING],
    Fault.CONTINUE_ARMS: [Premise(continues_from_axel)],
    Fault.LATE_DEADLINE: [Premise(_runs_to_the_deadline)],
    Fault.BOSS_NOT_FROZEN: [
        Premise(_HELD, (*_ADMITTING, checks.HoldNoDamage, checks.HoldWindow), "owned=|during-hold")
    ],
    Fault.NEVER_PUBLISHED: [_ACKING._replace(checks=(*_ADMITTING, checks.AdmissionTimeout))],
    Fault.DOUBLE_DAMAGE: [Premise(_logs(log_marks.HIT_VETOED))],
    Fault.FORWARD_IN_MIRROR: [
        Premise(_mirrors_a_hit_on_a_clone, (checks.TargetMirror,), r"target\\?\] (forward|remote)")
    ],
    Fault.NEVER_TARGETS_FRIEND: [Premise(_targets_a_friend, _TARGETING, r"target\\?\] assign")],
    Fault.OWNER_IMMUNE: [Premise(_hurts_a_friend, _TARGETING, r"mirror\\?\] hit")],
    Fault.SAVE_FILE_WRITTEN: [Premise(lambda game: True)],
}


def _is_claimed(premise: Premise, clean: Evidence) -> bool:
    return not premise.checks or any(
        isinstance(step, premise.checks)
        or (premise.text and re.search(premise.text, getattr(step, "expr", "")))
        for _, step, _ in clean.finished_steps()
    )


def why_not_applicable(fault: Fault, clean: Evidence) -> str | None:
    games = [Game(clean, seat) for seat in range(len(clean.seats))]
    reached = [premise for premise in PREMISES[fault] if any(map(premise.reached, games))]
    if not reached:
        return "the run never gets to it"
    if not any(_is_claimed(premise, clean) for premise in reached):
        return (
            f"the run gets to it, but has no check about it, such as {reached[0].checks[0].called}"
        )
    return None
