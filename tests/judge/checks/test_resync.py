"""A resync with a recheck, which the simulator never makes."""

import pytest

from controls.spoiling.logs import inserted, set_fields, with_fields
from judge.checks import apply_check
from judge.checks.recovery.played import last_played
from judge.checks.recovery.resync import OrderedResync
from judge.evidence.loading import load_run
from scenarios.format.checks import Resync
from scenarios.format.steps.recovery import ForcedResync
from tests.runner.steps.scenes import run, session, step


@pytest.fixture(scope="module")
def reloaded(tmp_path_factory):
    steps = [*session(), step("forced_resync", slot="1")]
    return load_run(run(steps, tmp_path_factory.mktemp("resync")).folder)


def with_recheck(evidence, **changes):
    resync = OrderedResync(last_played(evidence, ForcedResync))
    ack, cut = resync.converged(0)[1], 99999
    later = {"phase": 1, "cut": cut, "loadBefore": ack.load_after}
    later |= {"frame1": ack.frame2 + 1, "frame2": ack.frame2 + 2} | changes
    host_plan, plan = (set_fields(resync.plans(seat)[0].line.text, phase=1) for seat in (0, 1))
    evidence = inserted(evidence, resync.plans(0)[0].line, host_plan)
    evidence = inserted(evidence, ack.line, plan, set_fields(ack.line.text, **later))
    target = ",".join(map(str, [*ack.target, 2, later["cut"], ack.fingerprint, "-"]))
    for component in ("relay", "runtime"):
        evidence = with_fields(evidence, resync.results(component), target0=target)
    return evidence


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({}, ""),
        ({"loadAfter": 99}, "room_was_reloaded_once"),
        ({"cut": 1}, "room_was_reloaded_once"),
        ({"frame1": 1}, "room_was_reloaded_once"),
        ({"status": 4}, "every_target_converged"),
        ({"request": 99}, "everyone_keeps_to_the_plan"),
    ],
)
def test_a_recheck_is_a_later_look_at_the_same_load(reloaded, changes, rule):
    finding = apply_check(Resync(), with_recheck(reloaded, **changes))
    assert (finding.status, finding.rule) == ("fail" if rule else "pass", rule)


def test_a_damaged_line_is_inconclusive(reloaded):
    assert apply_check(Resync(), with_recheck(reloaded, frame1="x")).status == "inconclusive"
