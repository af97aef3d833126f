import re

import pytest

import runner.cli
from tests.runner.playing import call


def live_checks(tmp_path, *flags):
    flags = ("--live-checks", "--rig", "simulated", "--no-video", "--out", tmp_path, *flags)
    code, output, _ = call(runner.cli.main, *flags)
    rows = re.findall(r"^\d  .{21}  SIMULATED (needs a person|[A-Z]+) .*\[\d{8}-", output, re.M)
    return code, rows


def test_seven_rows_each_with_its_verdict_and_evidence(tmp_path):
    assert live_checks(tmp_path) == (0, ["PASS", "PASS", "needs a person", *["PASS"] * 4])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "row"), [("release-before-ack", 1), ("late-deadline", 4), ("continue-arms", 7)]
)
def test_a_broken_promise_fails_its_row(tmp_path, fault, row):
    code, rows = live_checks(tmp_path, "--fault", fault)
    assert (code, rows[row - 1]) == (1, "FAIL")
