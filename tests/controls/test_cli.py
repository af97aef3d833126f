import json
import re
import shutil
from dataclasses import replace
from itertools import takewhile

import pytest

import controls.evidence_controls
import judge.cli
from controls import Refused, try_run, try_scenario
from controls.cli import main
from judge.checks import apply_check
from judge.finding import passed
from scenarios.format.loading import BUNDLED
from tests.needs import ROOT
from tests.runner.playing import call, play
from tests.runner.steps.scenes import step

BOOT = {"do": "boot"}
DOCS = ROOT / "docs" / "controls.md"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_flagship_has_100_controls_all_caught_and_its_folder_is_left_alone(flagship, tmp_path):
    before = contents(flagship)
    code, out, _ = call(main, flagship, "--json")
    results = json.loads(out)
    assert (code, results["vacuous"], results["notShown"]) == (0, [], [])
    assert len(results["controls"]) >= 100
    assert all(row["name"] and row["check"] and row["caught"] for row in results["controls"])
    assert contents(flagship) == before

    printed = tmp_path / "controls.json"
    printed.write_text(out, encoding="utf-8")
    assert call(judge.cli.main, flagship, "--controls", printed, "--out", tmp_path / "page")[0] == 0


def test_a_check_that_cannot_fail_misses_each_of_its_controls(flagship, monkeypatch):
    def lenient(check, evidence):
        return passed() if check.called == "save-identity" else apply_check(check, evidence)

    monkeypatch.setattr(controls.evidence_controls, "apply_check", lenient)
    code, out, _ = call(main, flagship)
    assert code == 1
    assert re.search(r"MISSED +save-identity \(step \d+\) +the friend's SAVE\+0x34EE changes", out)
    assert not re.search(r"caught +save-identity", out)
    assert "not applicable" not in out
    assert "[SIMULATED CONTROLS FAIL]" in out


def test_the_right_status_from_another_rule_is_a_miss(flagship, monkeypatch):
    def confused(check, evidence):
        return replace(apply_check(check, evidence), rule="another", other_rules=())

    monkeypatch.setattr(controls.evidence_controls, "apply_check", confused)
    ruled = [trial for trial in try_run(flagship).controls if trial.rule]
    assert ruled
    assert not any(trial.caught for trial in ruled)


def test_an_assert_that_a_harmless_change_breaks_is_a_miss(tmp_path):
    anchored = {"do": "assert", "expr": r"log_matches(r'(?m)load complete .* evt=\d+$')"}
    results = try_run(play([BOOT, anchored], tmp_path).folder)
    assert [trial.name for trial in results.missed] == ["a field is appended to each line"]


@pytest.mark.parametrize(
    ("expr", "code", "told"),
    [
        ("hp() > 0", 0, "caught"),
        ("(hp() > 0 or True) == True", 1, "VACUOUS assert (step 1): `True` is a constant"),
        ("hp() * 31337 % 1000003 != 123456", 0, "not shown assert (step 1)"),
    ],
)
def test_only_a_vacuous_assert_changes_the_exit_code(expr, code, told, tmp_path):
    played = play([BOOT, {"do": "assert", "expr": expr}], tmp_path)
    got, out, _ = call(main, played.folder)
    assert (got, told in out) == (code, True)


def test_a_run_that_did_not_pass_is_refused_with_the_reason(tmp_path):
    played = play([BOOT, {"do": "assert", "expr": "hp() < 0", "message": "too well"}], tmp_path)
    for subject in (played.folder, tmp_path / "case.json"):
        code, out, err = call(main, subject, "--json")
        assert (code, out) == (2, "")
        assert "did not pass (fail): step 1 (assert): too well" in err
    with pytest.raises(Refused, match="too well"):
        try_run(played.folder)


def test_a_zip_of_a_run_is_a_run(tmp_path):
    played = play([BOOT, {"do": "assert", "expr": "hp() > 0"}], tmp_path)
    assert call(main, shutil.make_archive(tmp_path / "run", "zip", played.folder))[0] == 0


def test_a_run_with_no_journal_has_the_controls_that_its_logs_allow(flagship, tmp_path):
    for log in flagship.glob("*.log"):
        shutil.copy(log, tmp_path)
    seats = json.loads((flagship / "report.json").read_bytes())["instances"]
    report = json.dumps({"status": "pass", "instances": seats})
    (tmp_path / "report.json").write_text(report, encoding="utf-8")
    results = try_run(tmp_path)
    assert results.missed == []
    assert {"admission", "hold-no-damage", "coop"} <= {trial.check for trial in results.controls}


@pytest.mark.parametrize(
    ("args", "code", "told"),
    [
        (["."], 2, "not a run folder"),
        (["runs/gone"], 2, "no such file"),
        (["gone.json"], 2, "no such file"),
        (["gone"], 2, "no such file"),
        (["gone.zip"], 2, "no such"),
        (["broken.json"], 1, "broken.json"),
        ([""], 2, "empty argument"),
        ([".", "--check", "admision"], 2, "admission"),
    ],
)
def test_bad_input_is_named(args, code, told, tmp_path, monkeypatch):
    (tmp_path / "broken.json").write_text("{", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    got, _, err = call(main, *args)
    assert (got, told in err) == (code, True)


def test_a_file_is_simulated_even_in_a_mod_checkout(tmp_path, monkeypatch):
    (tmp_path / "tools" / "kh2ctl").mkdir(parents=True)
    (tmp_path / "boot.json").write_text(json.dumps({"steps": [BOOT]}), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    before = set(tmp_path.rglob("*"))
    code, out, _ = call(main, "boot.json")
    assert code == 0
    assert re.search(r"caught +protected-files +--fault save-file-written", out)
    assert "[SIMULATED CONTROLS OK]" in out
    assert set(tmp_path.rglob("*")) == before


def test_a_fault_whose_run_ends_in_a_harness_error_is_missed(tmp_path):
    """The save's index is out of range only once the clone stops moving."""
    moves = r"log_matches(r'\[puppet 0\] frame \d+ motion \d+ -> (?P<to>[1-9])', 0)"
    document = json.loads((BUNDLED / "net_enemy_target_mirror.json").read_bytes())
    steps = list(takewhile(lambda written: written["do"] != "place", document["steps"]))
    steps += [step("input", instance=1, ly=1, ms=1500), step("save", as_="a", expr=f"{moves}[0]")]
    (tmp_path / "case.json").write_text(json.dumps(document | {"steps": steps}), encoding="utf-8")
    (missed,) = try_scenario(tmp_path / "case.json", video=False).missed
    assert (missed.name, missed.got) == ("frozen-clone", "inconclusive")
    assert "has no entry 0" in missed.message


def test_the_example_in_the_docs_runs():
    example = {}
    exec(re.search(r"```python\n(.*?)```", DOCS.read_text(encoding="utf-8"), re.S)[1], example)
    tests = [test for name, test in example.items() if name.startswith("test_")]
    assert tests
    for test in tests:
        test()
