import json
import re

import pytest

import runner.cli
from runner.suite.live_checks import FILES, LIVE_CHECKS
from tests.runner.playing import call


def live_checks(tmp_path, *flags):
    flags = ("--live-checks", "--rig", "simulated", "--no-video", "--out", tmp_path, *flags)
    code, output, _ = call(runner.cli.main, *flags)
    rows = re.findall(r"^(\d)  .{21}  SIMULATED (needs a person|[A-Z]+) .*\[\d{8}-", output, re.M)
    return code, {int(number): verdict for number, verdict in rows}


def test_seven_rows_each_with_its_verdict_and_evidence(tmp_path):
    rows = dict.fromkeys(range(1, 8), "PASS") | {3: "needs a person"}
    assert live_checks(tmp_path) == (0, rows)


def test_a_row_that_does_not_hold_keeps_the_suites_files_from_passing(tmp_path, monkeypatch):
    only = tmp_path / "other.json"
    only.write_text('{"steps": [{"do": "wait"}]}', encoding="utf-8")
    monkeypatch.setattr("runner.suite.live_checks.FILES", [str(only)])
    assert live_checks(tmp_path)[0] == 4
    assert json.loads((tmp_path / "last_suite.json").read_bytes())["ok"] is False
    assert "live check 1 is inconclusive" in (tmp_path / "junit.xml").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "row"), [("release-before-ack", 1), ("late-deadline", 4), ("continue-arms", 7)]
)
def test_a_broken_promise_fails_its_row(tmp_path, monkeypatch, fault, row):
    endings = tuple(f"_{variant}.json" for variant in LIVE_CHECKS[row - 1].variants)
    needed = [file for file in FILES if file.endswith(endings)]
    monkeypatch.setattr("runner.suite.live_checks.FILES", needed)
    code, rows = live_checks(tmp_path, "--fault", fault)
    assert (code, rows[row]) == (1, "FAIL")
