import csv
import json
import shutil

import pytest

from judge.cli import main
from judge.history.csv_sheet import as_text
from runner.suite.single import simulate
from scenarios.format.loading import BUNDLED, load_scenario
from tests.runner.playing import call, play

TIMEOUT = "net_prologue_mansion_barrier_timeout"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """A passing run whose hold ends at its deadline, and one of a mod that releases late."""
    out, file = tmp_path_factory.mktemp("runs"), load_scenario(BUNDLED / f"{TIMEOUT}.json")
    return [simulate(file, out, fault=f, video=False)[0] for f in (None, "late-deadline")]


@pytest.fixture
def good(recorded, tmp_path):
    return shutil.copytree(recorded[0], tmp_path / recorded[0].name)


def old_run(out, number, status="pass", scenario="old", seconds=1.0, **more):
    """A folder as the mod's own runner leaves it."""
    folder = out / f"20261027-0332{number:02}_old_1"
    folder.mkdir(parents=True)
    steps = [
        {"index": 0, "do": "boot", "status": "pass", "seconds": seconds},
        {"index": 1, "do": "assert", "status": status},
    ]
    report = {"scenario": scenario, "status": status, "instances": [7], "steps": steps, **more}
    (folder / "report.json").write_text(json.dumps(report), encoding="utf-8")
    return folder


def history(*args):
    code, stdout, stderr = call(main, *args, "--history", "--json")
    assert code == 0, stderr
    return json.loads(stdout)


def pick(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def test_builds_are_kept_apart_with_their_holds_and_failing_steps(recorded):
    tables = history(recorded[0].parent)
    assert pick(tables["runs"], "build", "pass %") == [
        ("fault late-deadline", 0),
        ("no fault", 100),
    ]
    late, timely = (row["median ms"] for row in tables["release lateness"])
    assert 0 <= timely <= 250
    assert 2000 <= late <= 2250
    assert pick(tables["hold length"], "outcome", "max ms") == [
        ("deadline", 15_000 + late),
        ("deadline", 15_000 + timely),
    ]
    assert any("admission-timeout" in row["step"] for row in tables["steps that fail most"])


def test_the_old_runners_folders_count_and_are_never_pooled_with_simulated_ones(good, tmp_path):
    for number, status in enumerate(["pass", "pass", "fail", "crash"]):
        folder = old_run(tmp_path, number, status, TIMEOUT, seconds=10.0 * (number + 1))
    shutil.copy(sorted(good.glob("kh2coop_inject_*.log"))[0], folder / "kh2coop_inject_7.log")
    tables = history(tmp_path)
    assert pick(tables["runs"], "rig", "runs", "pass %", "fail", "crash") == [
        ("live", 4, 50, 1, 1),
        ("simulated", 1, 100, 0, 0),
    ]
    assert pick(tables["steps that fail most"], "step", "played", "failed") == [
        ("step 1 (assert)", 4, 2)
    ]
    assert pick(tables["steps that take longest"], "min s", "median s", "max s")[0] == (10, 25, 40)
    assert pick(tables["hold length"], "rig", "holds") == [("live", 1), ("simulated", 1)]


def test_a_real_log_gives_its_hold(shared, tmp_path):
    log = shared / "samples/logs/admission_deadline_host.quoted.log"
    shutil.copy(log, old_run(tmp_path, 0) / "kh2coop_inject_7.log")
    [hold], [late] = (history(tmp_path)[name] for name in ("hold length", "release lateness"))
    assert f"elapsedMs={hold['max ms']} " in log.read_text(encoding="utf-8")
    assert late["max ms"] == hold["max ms"] - 15_000


def test_causes_are_counted_and_live_builds_told_apart(tmp_path):
    for number, (dll, cause) in enumerate([("a", "setup"), ("a", "setup"), ("b", "harness")]):
        build = {"files": {"dll": {"sha256": dll * 64}}}
        old_run(tmp_path, number, "inconclusive", cause=cause, build=build)
    assert pick(history(tmp_path)["runs"], "build", "inconclusive", "setup", "harness") == [
        ("dll aaaaaaaa", 2, 2, 0),
        ("dll bbbbbbbb", 1, 0, 1),
    ]


def test_two_files_with_one_name_are_not_pooled(tmp_path):
    runs = [
        ("a/old.json", "first", "pass"),
        ("a/old.json", "reworded", "pass"),
        ("D:\\another pc\\old.json", "reworded", "pass"),
        ("a/copy.json", "first", "fail"),
        ("b/old.json", "other", "fail"),
    ]
    for number, (file, content, status) in enumerate(runs):
        build = {"scenarioSha256": content}
        old_run(tmp_path, number, status, file=file, build=build, stepsSha256="same")
    assert pick(history(tmp_path)["runs"], "scenario", "runs", "passed") == [
        ("old (D:\\another pc\\old.json)", 3, 3),
        ("old (a/copy.json)", 1, 0),
        ("old (b/old.json)", 1, 0),
    ]
    alone = history(*sorted(tmp_path.iterdir())[:3])
    assert pick(alone["runs"], "scenario", "runs") == [("old", 3)]


def on_build(letter):
    return {"files": {"dll": {"sha256": letter * 64}}}


def test_a_pass_rate_has_its_interval_and_only_one_build_makes_a_flake(tmp_path):
    statuses = {
        "a": ["pass"] * 8 + ["fail", "crash"],
        "b": ["pass"] * 3,
        "c": ["fail"],
        "d": ["pass", "inconclusive"],
        "": ["pass", "fail"],
    }
    runs = [(letter, status) for letter, each in statuses.items() for status in each]
    for number, (letter, status) in enumerate(runs):
        old_run(tmp_path, number, status, build=on_build(letter))
    assert pick(history(tmp_path)["runs"], "build", "low %", "high %", "flaky") == [
        ("dll aaaaaaaa", 49, 94.3, True),
        ("dll bbbbbbbb", 43.9, 100, False),
        ("dll cccccccc", 0, 79.3, False),
        ("dll dddddddd", 9.5, 90.5, False),
        ("unrecorded", 9.5, 90.5, False),
    ]


def test_edited_steps_start_a_new_version_and_new_wording_does_not(tmp_path):
    holds = {"do": "assert", "expr": "exists('/')"}
    for scenario in (
        {"steps": [holds]},
        {"description": "d", "steps": [holds | {"message": "m", "note": "n", "setup": False}]},
        {"steps": [holds | {"expr": "not exists('/')"}]},
    ):
        play(scenario, tmp_path)
    assert pick(history(tmp_path / "runs")["runs"], "scenario", "runs", "passed", "flaky") == [
        ("case (version 1)", 2, 2, False),
        ("case (version 2)", 1, 0, False),
    ]


def test_measures_are_tabled_and_plotted_by_build_in_the_order_played(tmp_path):
    for number, (letter, value) in enumerate([("b", 0.25), ("b", 0.75), ("a", -2)]):
        measures = {"<gap>": {"value": value, "unit": "m"}, "none": {"value": 0, "unit": ""}}
        old_run(tmp_path, number, build=on_build(letter), measures=measures, started=str(number))
    rows = history(tmp_path, "--out", tmp_path / "page")["measures"]
    assert pick(rows[::2], "build", "measure", "unit", "runs", "median") == [
        ("dll aaaaaaaa", "<gap>", "m", 1, -2),
        ("dll bbbbbbbb", "<gap>", "m", 2, 0.5),
    ]
    page = (tmp_path / "page/history.html").read_text(encoding="utf-8")
    assert page.index("&lt;gap&gt; in m, live runs") < page.index("old · dll b")
    assert (
        page.index("old · dll b") < page.index("median 0.5, max 0.75") < page.index("old · dll a")
    )


def cut(file):
    file.write_bytes(file.read_bytes()[:-40])


@pytest.mark.parametrize("name", ["report.json", "journal.jsonl"])
@pytest.mark.parametrize("spoil", [cut, lambda file: file.unlink()], ids=["cut", "gone"])
def test_an_incomplete_folder_is_never_a_pass(good, name, spoil):
    spoil(good / name)
    rows = history(good)["runs"]
    assert pick(rows, "rig", "scenario", "passed", "evidence") == [("simulated", TIMEOUT, 0, 1)]
    assert "counted as inconclusive" in call(main, good, "--history")[2]


def test_a_fail_shows_without_its_report(recorded, tmp_path):
    folder = shutil.copytree(recorded[1], tmp_path / "run")
    (folder / "report.json").unlink()
    assert history(folder)["runs"][0]["fail"] == 1


@pytest.mark.parametrize("text", ["", "[]", '{"status": "pass"}', '{"status": "great"}'])
def test_an_old_folder_with_a_bad_report_lowers_the_pass_rate(tmp_path, text):
    old_run(tmp_path, 0, file="old.json")
    (old_run(tmp_path, 1) / "report.json").write_text(text, encoding="utf-8")
    (tmp_path / "20261027-033201_old_1/kh2coop_inject_7.log").touch()
    assert pick(history(tmp_path)["runs"], "rig", "runs", "pass %") == [("live", 2, 50)]


def test_folders_patterns_and_zips_name_each_run_once(tmp_path):
    first = old_run(tmp_path / "pc [1]/deep", 0)
    shutil.make_archive(tmp_path / "sent", "zip", old_run(tmp_path / "elsewhere", 1))
    names = (tmp_path / "pc [1]", tmp_path / "pc [1]/*/2026*", first, tmp_path / "*.zip")
    assert history(*names)["runs"][0]["runs"] == 2


@pytest.mark.parametrize("name", ["missing", ".", "nothing*"])
def test_naming_no_run_is_bad_usage(tmp_path, name):
    code, _, stderr = call(main, tmp_path / name, "--history")
    assert code == 2
    assert "there is no" in stderr


def test_the_sheet_and_the_page_keep_text_as_text(good, tmp_path):
    old_run(tmp_path, 0, scenario="=1+1 <b>é\ud800")
    sheet, out = tmp_path / "new/history.csv", tmp_path / "page"
    code, stdout, _ = call(main, tmp_path, "--history", "--csv", sheet, "--out", out)
    assert code == 0
    assert stdout.index("Live runs") < stdout.index("SIMULATED runs") < stdout.index(TIMEOUT)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        first = next(csv.DictReader(file))
    assert (first["scenario"], first["pass %"]) == ("'=1+1 <b>é\\ud800", "100")
    page = (out / "history.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;" in page
    assert page.partition("arrivalLag")[0].count("<circle") == 2
    assert "Release lateness in ms, simulated runs" in page


@pytest.mark.parametrize("text", ["=A1", "+1", "-1", "@a", "\t=1", " =1", "007", "TRUE", "mar-1"])
def test_what_a_spreadsheet_would_convert_is_marked(text):
    assert as_text(text).startswith("'")


def test_other_cells_are_left_alone():
    assert [as_text(cell) for cell in ("marluxia", -3, "a;=1")] == ["marluxia", -3, "a;'=1"]
