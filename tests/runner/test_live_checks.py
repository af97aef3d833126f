import json
import re
from pathlib import Path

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
    saved = json.loads((tmp_path / "live_checks.json").read_bytes())
    assert [row["verdict"].upper() for row in saved["checks"]] == [v.upper() for v in rows.values()]
    counted = [name.partition("barrier_")[2] for name in saved["checks"][3]["runs"]]
    assert counted == ["timeout_1", "timeout_paused_1"]
    assert "| 4 | Timeout | SIMULATED PASS |" in (tmp_path / "live_checks.md").read_text("utf-8")
    assert not list(tmp_path.glob("*seat_left*"))

    assert live_checks(tmp_path, "--repeat", 0)[0] == 2
    assert not list(tmp_path.glob("live_checks.*"))


def test_check_4_does_not_pass_if_the_host_was_not_paused_at_the_deadline(tmp_path, monkeypatch):
    timeout, paused = (file for file in FILES if "timeout" in Path(file).name)
    scenario = json.loads(Path(paused).read_bytes())
    # The hold still ends at its deadline, and only a setup step says that something is amiss.
    for step in scenario["steps"]:
        if step.get("message") == "the pause menu closed before the deadline":
            step["expr"] = f"not ({step['expr']})"
    (tmp_path / "unpaused.json").write_text(json.dumps(scenario), encoding="utf-8")
    monkeypatch.setattr("runner.suite.live_checks.FILES", [timeout, "unpaused.json"])
    monkeypatch.chdir(tmp_path)
    assert live_checks(tmp_path)[1][4] == "INCONCLUSIVE"


def test_the_saved_table_names_the_builds_files(tmp_path, monkeypatch):
    build = {"files": {"dll": {"path": "mod.dll", "sha256": "ab" * 32}}}
    monkeypatch.setattr("runner.rig.simulated.rig.SimulatedRig.describe", lambda _: build)
    (only := tmp_path / "other.json").write_text('{"steps": [{"do": "wait"}]}', encoding="utf-8")
    monkeypatch.setattr("runner.suite.live_checks.FILES", [str(only)])
    live_checks(tmp_path)
    assert json.loads((tmp_path / "live_checks.json").read_bytes())["builds"] == [build]
    assert f"dll: mod.dll (SHA-256 {'ab' * 32})" in (tmp_path / "live_checks.md").read_text("utf-8")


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
