"""The judge on a run whose friend's PC has a clock that is 7 s behind."""

import re
from dataclasses import replace

import pytest

from judge.evidence.journal_format import LinesKnown, PcLost, PcTimed
from judge.evidence.pcs import tick_gap
from judge.evidence.records import Digests, Trouble
from judge.finding import Finding
from judge.status import Status
from judge.testing import FRIEND, HOST, SyntheticFight
from judge.verdict import judge_run
from scenarios.format.checks import TargetLedger
from tests.judge.checks.patterns.lamps import DECLARED, live, started, status
from tests.judge.checks.patterns.test_follows import TIMED, applied, sent

BEHIND_MS = 7000


def timings(uncertainty=15.0, drift=0):
    return [
        PcTimed(seat, f"pc{seat}", 30, offset, uncertainty, offset)
        for seat, offset in ((0, 0), (1, -BEHIND_MS), (0, 0), (1, drift - BEHIND_MS))
    ]


def on_two_pcs(evidence, *records):
    return replace(evidence, other_records=[LinesKnown(declared=DECLARED), *records])


def downed_friend_is_chosen(after):
    """The friend logs its own PC's ticks."""
    story = SyntheticFight().wait(10).chooses(FRIEND).wait(2).goes_down(FRIEND).wait(after)
    run = story.chooses(FRIEND).wait(2).chooses(HOST).stands_up(FRIEND).wait(4)
    run.lines[FRIEND] = [
        (t, re.sub(r"(?<=ickMs=)\d+", lambda tick: str(int(tick[0]) - BEHIND_MS), line))
        for t, line in run.lines[FRIEND]
    ]
    return run.evidence()


def test_the_gap_between_ticks_includes_the_drift_in_its_uncertainty():
    evidence = started().evidence()
    assert tick_gap(evidence, 1, 0) is None
    assert tick_gap(on_two_pcs(evidence, *timings()), 1, 0) == (-BEHIND_MS, 46)
    assert tick_gap(on_two_pcs(evidence, *timings(drift=8)), 0, 1) == (BEHIND_MS - 4, 50)


def test_the_target_ledger_orders_two_pcs_lines_by_their_measured_clocks():
    evidence = downed_friend_is_chosen(after=2)
    assert status(TargetLedger(), on_two_pcs(evidence, *timings())) == "fail"
    assert status(TargetLedger(), on_two_pcs(evidence, *timings(uncertainty=900))) != "fail"
    sound = downed_friend_is_chosen(after=0)
    assert status(TargetLedger(), on_two_pcs(sound, *timings())) == "pass"


@pytest.mark.parametrize(("uncertainty", "expected"), [(15, "pass"), (200, "inconclusive")])
def test_follows_times_two_pcs_by_the_journal(uncertainty, expected):
    run = started().log(0, sent(tick=9000)).wait(0.2).log(1, applied(tick=9200 - BEHIND_MS))
    assert status(TIMED, on_two_pcs(live(run.wait(3)), *timings(uncertainty))) == expected


@pytest.mark.parametrize("ending", [Status.FAIL, Status.CRASH, Status.HANG])
def test_nothing_is_held_against_the_mod_once_a_pc_is_lost(ending):
    trouble = Trouble(1.0, None, Finding(ending, "it went wrong"), True, ())
    evidence = replace(downed_friend_is_chosen(after=2), troubles=[trouble])
    assert judge_run(on_two_pcs(evidence, *timings())).status is ending
    lost = on_two_pcs(evidence, *timings(), PcLost("pc1", "pc1 was lost"))
    verdict = judge_run(lost)
    assert {entry.finding.status for entry in verdict.problems} == {Status.INCONCLUSIVE}
    assert verdict.finding.message.startswith("pc1 was lost")
    changed = {"saves": Digests({"pc0: a": "1"}, {"pc0: a": "2"})}
    assert judge_run(replace(lost, digests=changed)).finding.protected_file_changed
