"""What a run leaves behind, and what it shows as it goes."""

import json
import re

import pytest

import runner.cli
from tests.runner.playing import call, play

BOOT = {"do": "boot"}


def test_the_folder_holds_the_scenario_the_journal_the_logs_and_the_reports(tmp_path):
    played = play({"name": "small", "steps": [BOOT, {"do": "wait"}, {"do": "capture"}]}, tmp_path)
    assert re.fullmatch(r"\d{8}-\d{6}_small_1", played.folder.name)
    assert (played.folder / "scenario.json").read_bytes() == (tmp_path / "case.json").read_bytes()
    assert played.game_log(0).stat().st_size > 0
    assert "SIMULATED" in (played.folder / "report.md").read_text("utf-8")
    assert played.report["rig"] == "simulated"
    assert "capture_0.png" in played.report["artifacts"]
    journal = played.journal
    assert (journal[0]["version"], journal[-1]["kind"]) == (1, "closed")
    assert {"start", "end", "call", "mark", "sample", "digests"} <= {r["kind"] for r in journal}
    assert [r["t"] for r in journal] == sorted(r["t"] for r in journal)


def test_each_read_is_made_once_in_an_evaluation(tmp_path):
    played = play(
        [BOOT, {"do": "assert", "expr": "actors() == actors() and pos() and me()"}], tmp_path
    )
    records = [record for record in played.journal if record["step"] == 1]
    assert [r["args"][0] for r in records if "args" in r] == ["entities"]
    assert [read[0] for r in records for read in r.get("reads", [])] == ["actors", "peek"]


def test_an_expression_that_reads_nothing_is_left_to_the_judge(tmp_path):
    steps = [{"do": "save", "as": "n", "expr": "6 * 7"}, {"do": "assert", "expr": "saved['n'] < 9"}]
    played = play(steps, tmp_path)
    assert (played.code, "42 < 9 is False" in played.output) == (1, True)
    assert "eval" not in {record["kind"] for record in played.journal}


def test_functions_give_their_documented_types(tmp_path):
    expr = (
        "[room(), location()[:0], peek(0x9A98B0, 'u64')[:2], peek('0x9A98B0', 'u8'), len(pos()), "
        "peek_at(me()['status'], 'i32') == hp() == 24, enemy_hps(), dist((0, 0), (3, 4)), "
        "log_matches('never logged'), runtime_log(), exists('nowhere')]"
    )
    warp = {"do": "warp", "world": 4, "room": 26}
    played = play([BOOT, warp, {"do": "save", "as": "all", "expr": expr}], tmp_path)
    expected = [(4, 26), [], "0x", ord("K"), 3, True, [], 5.0, [], "", False]
    assert played.report["steps"][2]["result"] == {"all": repr(expected)}


def test_a_failed_assert_shows_its_values_and_keeps_the_scene(tmp_path):
    played = play([BOOT, {"do": "assert", "expr": "hp() > 99"}, {"do": "wait"}], tmp_path)
    assert played.code == 1
    assert "24 > 99 is False" in played.output
    assert "where hp() = 24" in played.output
    assert len(played.report["steps"]) == 2
    (seat,) = json.loads((played.folder / "failure_scene.json").read_bytes())["seats"]
    assert seat["actors"] and seat["save"] and (played.folder / seat["screen"]).is_file()


@pytest.mark.parametrize(
    "name", ["../../up", "..\\..\\up", "/tmp/up", "C:up", "NUL", "report", "é" * 200]
)
def test_no_name_leads_out_of_the_run_folder_or_over_its_files(tmp_path, name):
    steps = [BOOT, *[{"do": "capture", "name": name}] * 2, {"do": "progress_snapshot", "as": name}]
    played = play({"name": name, "steps": steps}, tmp_path)
    assert played.code == 0, played.output
    assert played.folder.parent == tmp_path / "runs"
    paths = [step["result"]["path"] for step in played.report["steps"][1:]]
    assert len(set(paths) & {str(path) for path in played.folder.iterdir()}) == 3
    assert not paths[2].endswith("report.json")


def test_a_read_waits_for_the_load_that_a_join_starts(tmp_path):
    steps = [BOOT, BOOT, {"do": "relay"}, {"do": "runtime", "role": "player"}]
    steps += [
        {"do": "runtime", "instance": 1, "role": "friend1"},
        {"do": "place", "instance": 1, "x": 123, "y": 0, "z": 45},
        {"do": "wait", "ms": 5000},
        {
            "do": "assert",
            "expr": "log_count('client issued', 1) == 1 and me(1)['position']['x'] == 123",
        },
    ]
    played = play(steps, tmp_path)
    assert played.code == 0, played.output


def test_a_wait_on_a_log_ends_when_the_line_comes_and_not_at_the_next_poll(tmp_path):
    expr = "log_count('client arrived', 1) > 0"
    steps = [BOOT, BOOT, {"do": "relay"}, {"do": "runtime", "role": "player"}]
    steps += [
        {"do": "runtime", "instance": 1, "role": "friend1"},
        {"do": "wait_until", "expr": expr, "pollMs": 50000, "timeoutMs": 60000},
    ]
    assert 0 < play(steps, tmp_path).report["steps"][5]["seconds"] < 5


def test_a_run_ends_at_its_deadline(tmp_path):
    played = play({"deadlineSec": 60, "steps": [BOOT, {"do": "wait", "ms": 1e6}]}, tmp_path)
    assert (played.code, played.report["cause"]) == (4, "harness")
    assert played.report["seconds"] < 62


def test_player_defaults_need_a_clean_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("KH2COOP_PROFILE", "0x54")
    played = play({"playerDefaults": True, "steps": [BOOT]}, tmp_path)
    assert (played.code, played.report["steps"]) == (4, [])
    assert "unset KH2COOP_PROFILE" in played.report["error"]


def test_a_bad_file_starts_nothing(tmp_path):
    played = play([BOOT, {"do": "wiat"}], tmp_path)
    assert (played.code, played.folder) == (1, None)
    assert "did you mean 'wait'" in played.output


def test_where_there_is_no_game_the_run_is_simulated_and_kept_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.json").write_text(json.dumps({"steps": [{"do": "wait"}]}))
    code, output, _ = call(runner.cli.main, "a.json")
    assert (code, "[SIMULATED PASS]" in output) == (0, True)
    assert json.loads((tmp_path / "build/simulated/last_suite.json").read_bytes())["passed"] == 1


def test_a_failed_check_does_not_hold_up_play_behind_a_clip(tmp_path):
    steps = [BOOT, {"do": "clip", "seconds": 3, "background": True}, {"do": "wait", "ms": 10}]
    played = play([*steps, {"do": "check", "name": "admission"}, {"do": "wait"}], tmp_path)
    starts = [record["t"] for record in played.journal if record["kind"] == "start"]
    assert played.report["steps"][3]["status"] == "inconclusive"
    assert starts[4] - starts[3] < 1
