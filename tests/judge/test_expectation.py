"""`expect`, `waive` and the verdict line, as a user meets them."""

import pytest

from tests.judge.journals import Run
from tests.runner.playing import play, rejudge

HOLDS, FAILS = "log_count('started') == 1", "log_count('started') == 2"
BARRIER = "net_prologue_mansion_barrier_timeout.json"


@pytest.mark.parametrize(
    ("exprs", "fault", "code"),
    [
        ([HOLDS, FAILS], "", 0),
        ([FAILS, HOLDS], "", 1),
        ([HOLDS, HOLDS], "", 1),
        ([HOLDS, FAILS], "EXCEPTION in a hook", 1),
        ([], "EXCEPTION in a hook", 1),
    ],
)
def test_expect_fail_is_met_only_at_the_last_judging_step(tmp_path, exprs, fault, code):
    run = Run(tmp_path, expect="fail").log(0, "started", fault).log(1, "started")
    for expr in exprs:
        run.step("assert", expr=expr)
    assert rejudge(run.step("wait").write())[0] == code


def test_a_run_with_nothing_asserted_passes_and_says_so(tmp_path):
    played = play([{"do": "launch"}], tmp_path)
    assert (played.code, played.report["assertedNothing"]) == (0, True)
    assert "s) (nothing was asserted)" in played.output


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("freezes_axle_too", "did you mean 'freezes_axel_too'?"),
        ("ends_in_admission", "applies only if a step asks for its check"),
    ],
)
def test_only_a_standing_rule_can_be_waived(tmp_path, rule, reason):
    played = play({"steps": [{"do": "launch"}], "waive": [{"rule": rule, "why": "x"}]}, tmp_path)
    assert (played.code, played.folder) == (1, None)
    assert reason in played.output


def test_rig_yaml_waives_a_known_bug_and_the_run_folder_remembers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    waive = "waive:\n  - rule: keeps_its_deadline\n    why: the timer runs slow\n"
    (tmp_path / "rig.yaml").write_text(waive, encoding="utf-8")
    played = play(BARRIER, tmp_path, "--no-video", "--fault", "late-deadline")
    assert played.code == 0
    assert "(waived: keeps_its_deadline, the timer runs slow)" in played.output
    (tmp_path / "rig.yaml").unlink()
    assert rejudge(played.folder)[1]["waived"][0]["rule"] == "keeps_its_deadline"
