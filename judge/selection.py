"""Which checks to make on a whole run, beside those that its scenario has as steps."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from judge.evidence.log import Log
from judge.evidence.model import Evidence
from judge.evidence.records import RELAY_LOG
from judge.finding import Concluded
from scenarios.format.step import CHECKS, Check
from scenarios.game import log_marks
from scenarios.game.places import AXEL_II


def checks_for(evidence: Evidence, names: Sequence[str]) -> list[Check]:
    if evidence.scenario:
        made = {s.called for _, s, _ in evidence.finished_steps() if isinstance(s, Check)}
        names = [name for name in names if name not in made]
    elif not names:
        with suppress(Concluded):
            names = list(_shown_by_logs(evidence))
    return [CHECKS[name]() for name in dict.fromkeys(names)]


def _shown_by_logs(evidence: Evidence) -> Iterator[str]:
    """With no scenario to say what was meant, the checks whose subject the logs show."""
    host, friend = evidence.game_log(0), evidence.game_log(1)
    # Any sign will do, in either log: one lost line must not drop the checks that would miss it.
    if any(log.count(mark) for log in (host, friend) for mark in log_marks.SIGNS_OF_A_HOLD):
        unanswered = host.count(log_marks.DEADLINE_MET) and not friend.count(log_marks.ACK_QUEUED)
        if _every_hold_ended_from_outside(host):
            yield "admission-exit"
        elif unanswered or friend.count(log_marks.ACK_WITHHELD):
            yield "admission-timeout"
        else:
            yield "admission"
        yield "hold-no-damage"
        continued = host.last_number(log_marks.CONTINUE_TAKEN)
        way_back = (log_marks.HOLD_STARTED, log_marks.bodies_born(AXEL_II))
        if continued and any(map(host.after(continued).count, way_back)):
            yield "admission-retry"
    if any(log.count(mark) for log in (host, friend) for mark in log_marks.SIGNS_OF_A_FORWARD):
        configured = host.find(log_marks.TARGETING_CONFIGURED)
        is_mirror = any(" mirror=1" in line.text for line in configured)
        yield "target-mirror" if is_mirror or host.count(log_marks.MIRROR_ON) else "target-forward"
    elif host.count(log_marks.TARGET_ASSIGNED) and friend.count(log_marks.MIRRORED_HIT):
        yield "target-mirror"
    faults = (log.count(mark) for log in (host, friend) for mark in log_marks.GAME_FAULTS)
    if RELAY_LOG in evidence.logs or any(faults):
        yield "coop"


def _every_hold_ended_from_outside(host: Log) -> bool:
    """`admission-exit` does not ask whether the friends arrived, so it cannot judge other holds."""
    decisions = [line.text for line in host.find(log_marks.HOLD_DECIDED)]
    return bool(decisions) and all(
        any(mark in text for mark in log_marks.ENDED_FROM_OUTSIDE) for text in decisions
    )
