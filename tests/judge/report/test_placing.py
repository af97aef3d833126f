"""`judge RUN` writes reports, and never loses the run's own."""

import json
import shutil
from pathlib import Path

import pytest

from judge.cli import main
from judge.report.writing import REPORTS
from tests.runner.playing import call, rejudge


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def text(path):
    return path.read_text(encoding="utf-8")


def test_the_same_verdict_writes_nothing(copy):
    (copy / "pair.mp4").write_bytes(b"added by a reviewer")
    before = {path: path.stat().st_mtime_ns for path in copy.iterdir()}
    assert str(copy / "report.html") in call(main, copy)[1]
    assert {path: path.stat().st_mtime_ns for path in copy.iterdir()} == before


def test_missing_reports_are_made_as_the_runner_made_them(copy):
    before = contents(copy)
    for name in REPORTS:
        (copy / name).unlink()
    assert rejudge(copy)[0] == 0
    assert contents(copy) == before


def test_a_killed_run_gets_every_report(copy):
    for name in REPORTS:
        (copy / name).unlink()
    journal = (copy / "journal.jsonl").read_bytes()
    (copy / "journal.jsonl").write_bytes(journal[: len(journal) // 2])
    assert rejudge(copy)[0] == 4
    for name in REPORTS:
        assert "inconclusive" in text(copy / name).lower()


def test_another_verdict_goes_beside_the_runs_own(passing, copy):
    (copy / passing.game_log(1).name).unlink()
    before = contents(copy)
    assert call(main, copy)[0] == 4
    assert contents(copy) == before
    assert contents(copy / "rejudged").keys() == {"report.html", "report.md"}
    assert "<title>SIMULATED INCONCLUSIVE" in text(copy / "rejudged/report.html")


def test_an_edited_scenario_is_named_and_kept_apart(copy, tmp_path):
    for name in REPORTS:
        (copy / name).unlink()
    edited = shutil.copy(copy / "scenario.json", tmp_path / "looser.json")
    before = contents(copy)
    assert rejudge(copy, "--scenario", edited)[1]["rejudged"]["scenario"] == str(edited)
    assert contents(copy) == before
    rejudge(copy, "--scenario", edited, "--out", tmp_path / "out")
    written = [*(copy / "rejudged-looser").iterdir(), *(tmp_path / "out" / n for n in REPORTS)]
    assert len(written) == 6
    assert all("looser.json" in text(path) for path in written)


def test_an_older_runners_reports_are_kept(passing, tmp_path):
    for seat in (0, 1):
        shutil.copy(passing.game_log(seat), tmp_path)
    report = {"status": "pass", "instances": passing.report["instances"]}
    (tmp_path / "report.json").write_text(json.dumps(report), encoding="utf-8")
    (tmp_path / "report.md").write_text("theirs", encoding="utf-8")
    before = contents(tmp_path)
    assert rejudge(tmp_path)[0] == 0
    assert before.items() < contents(tmp_path).items()
    assert (tmp_path / "report.html").is_file()
    code, _, error = call(main, passing.folder, "--out", tmp_path)
    assert (code, "holds a run" in error) == (2, True)
    assert before.items() < contents(tmp_path).items()


def test_out_refuses_another_run_and_reuses_its_own_folder(failing, copy, tmp_path):
    before = contents(copy)
    assert call(main, failing.folder, "--out", copy)[0] == 2
    assert call(main, copy, "--check", "coop", "--out", copy)[0] == 0
    assert contents(copy) == before
    assert [call(main, run, "--out", tmp_path / "o")[0] for run in (copy, failing.folder)] == [0, 1]
    assert json.loads(text(tmp_path / "o/report.json"))["status"] == "fail"


def test_several_runs_get_a_folder_each(copy, tmp_path):
    twin = shutil.copytree(copy, tmp_path / "other/run")
    assert len(rejudge(copy, twin, "--out", tmp_path / "out")[1]) == 2
    assert {path.parent.name for path in tmp_path.glob("out/*/report.html")} == {"run", "run-2"}


def test_a_folder_that_cannot_be_written_still_gets_its_verdict(copy, monkeypatch):
    (copy / "report.html").unlink()
    opened = Path.open

    def read_only(path, mode="r", *args, **options):
        if "r" not in mode:
            raise PermissionError(13, "Permission denied")
        return opened(path, mode, *args, **options)

    monkeypatch.setattr(Path, "open", read_only)
    code, stdout, stderr = call(main, copy, "--json")
    assert (code, json.loads(stdout)["status"]) == (0, "pass")
    assert "Permission denied; --out DIR" in stderr


def test_control_results_join_the_page(copy, tmp_path):
    results = {
        "controls": [{"name": "<i>a", "check": "hp", "caught": caught} for caught in (True, False)],
        "vacuous": [{"step": 3, "expr": "1 < 2", "why": "it reads nothing"}],
        "notShown": ["the music"],
    }
    file, before = tmp_path / "controls.json", contents(copy)
    file.write_text(json.dumps(results), encoding="utf-16")  # as PowerShell's > saves it
    assert rejudge(copy, "--controls", file)[0] == 0
    assert [name for name, data in contents(copy).items() if before[name] != data] == [
        "report.html"
    ]
    for shown in ("caught 1 of 2", "1 missed", "&lt;i&gt;a", "1 &lt; 2", "the music"):
        assert shown in text(copy / "report.html")


@pytest.mark.parametrize("written", ["", "[]", '{"controls": 3}', '{"controls": [{}]}'])
def test_a_bad_controls_file_is_named(written, passing, tmp_path):
    (tmp_path / "bad.json").write_text(written, encoding="utf-8")
    code, error = rejudge(passing.folder, "--controls", tmp_path / "bad.json")
    assert (code, "bad.json: " in error) == (2, True)
