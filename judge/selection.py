"""Which checks to make on a whole run, beside those that its scenario has as steps."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from judge.checks.admission.fitting import fitting_checks
from judge.checks.admission.retry import CONTINUE_RULES
from judge.checks.games import HOST, Game
from judge.checks.rules import objections
from judge.evidence.model import Evidence
from judge.evidence.records import RELAY_LOG
from judge.finding import Concluded
from scenarios.format.checks import Coop, HoldNoDamage, TargetForward, TargetMirror
from scenarios.format.step import CHECKS, Check
from scenarios.game import log_marks
from scenarios.game.places import AXEL_II


def checks_for(evidence: Evidence, names: Sequence[str]) -> list[Check]:
    if evidence.scenario:
        made = {s.called for _, s, _ in evidence.finished_steps() if isinstance(s, Check)}
        names = [name for name in names if name not in made]
    elif not names:
        with suppress(Concluded):
            return list(_shown_by_logs(evidence))
    return [CHECKS[name]() for name in dict.fromkeys(names)]


def _shown_by_logs(evidence: Evidence) -> Iterator[Check]:
    """With no scenario to say what was meant, the checks whose subject the logs show."""
    host, friend = evidence.game_log(0), evidence.game_log(1)
    # Any sign will do, in either log: one lost line must not drop the checks that would miss it.
    if any(log.count(mark) for log in (host, friend) for mark in log_marks.SIGNS_OF_A_HOLD):
        yield from fitting_checks(evidence, retried=_shows_a_retry(Game(evidence, HOST)))
        yield HoldNoDamage()
    if any(log.count(mark) for log in (host, friend) for mark in log_marks.SIGNS_OF_A_FORWARD):
        configured = host.find(log_marks.TARGETING_CONFIGURED)
        is_mirror = any(" mirror=1" in line.text for line in configured)
        yield TargetMirror() if is_mirror or host.count(log_marks.MIRROR_ON) else TargetForward()
    elif host.count(log_marks.TARGET_ASSIGNED) and friend.count(log_marks.MIRRORED_HIT):
        yield TargetMirror()
    faults = (log.count(mark) for log in (host, friend) for mark in log_marks.GAME_FAULTS)
    if RELAY_LOG in evidence.logs or any(faults):
        yield Coop()


def _shows_a_retry(host: Game) -> bool:
    """A Continue that breaks a promise needs no way back to show it."""
    if not (continued := host.log.last_number(log_marks.CONTINUE_TAKEN)):
        return False
    way_back = (log_marks.HOLD_STARTED, log_marks.bodies_born(AXEL_II))
    came_back = any(map(host.log.after(continued).count, way_back))
    return came_back or bool(list(objections(CONTINUE_RULES, host)))
