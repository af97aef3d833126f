import json
from dataclasses import replace
from statistics import median

import pytest

from judge.evidence.records import Sample
from judge.measures import arrival_lags, measures_of
from runner.suite.single import simulate
from scenarios.format.loading import BUNDLED, load_scenario
from tests.runner.playing import play, rejudge
from tests.runner.steps.scenes import step

HOST = "[enemy-mirror] trace-host netId={} hostFrame={} pos={} motion=1 time=0.0\n"
FRIEND = "[enemy-mirror] trace-client netId={} hostFrame={} frame=1 driven={} blend={} pos={}\n"


def test_a_hold_gives_its_length_the_friends_lag_and_the_frame_rate(tmp_path):
    file = load_scenario(BUNDLED / "net_prologue_mansion_barrier_normal.json")
    folder, verdict = simulate(file, tmp_path, video=False)
    measures = json.loads((folder / "report.json").read_bytes())["measures"]
    assert [(name, one["unit"]) for name, one in measures.items()] == [
        ("holdLength", "ms"),
        ("arrivalLag", "ms"),
        ("frameRate", "fps"),
    ]
    hold, lag, fps = (one["value"] for one in measures.values())
    assert f"elapsedMs={hold} " in verdict.evidence.game_log(0).text()
    lags = list(arrival_lags(verdict.evidence))
    assert len(lags) == verdict.evidence.game_log(1).count("client arrived") - 1
    assert lags[-1] == pytest.approx(hold, abs=500) and lag == pytest.approx(median(lags), abs=0.1)
    assert 50 < fps <= 60
    for name in ("report.md", "report.html"):
        assert f"{hold:,} ms" in (folder / name).read_text(encoding="utf-8")

    end = verdict.evidence.now.t
    rates = [(0, 0, 60), (0, 1, 60), (end * 0.75, 1, 20)]
    samples = [Sample(t, seat, "fps", rate) for t, seat, rate in rates]
    slowed = replace(verdict, evidence=replace(verdict.evidence, samples=samples))
    assert measures_of(slowed)["frameRate"].value == 50


def test_the_mirrors_gap_is_the_widest_of_a_driven_enemy_in_one_host_frame(tmp_path):
    poses = [(1, 30, "0,0,0"), (2, 30, "100,0,0"), (1, 60, "9,9,9"), (1, 90, "9,9,9")]
    mirrored = [
        (1, 30, 1, 0, "3.0,0.0,-4.0"),
        (2, 30, 1, 0, "101,0,0"),
        (1, 60, 0, 0, "900,0,0"),
        (1, 90, 1, 1, "900,0,0"),
        (1, 120, 1, 0, "900,0,0"),
    ]
    host, friend = tmp_path / "host.log", tmp_path / "friend.log"
    host.write_text("".join(HOST.format(*pose) for pose in poses), encoding="utf-8")
    friend.write_text("".join(FRIEND.format(*pose) for pose in mirrored), encoding="utf-8")
    _, report = rejudge("--log", host, "--log", friend)
    assert report["measures"] == {"mirrorGap": {"value": 5, "unit": "units"}}


def test_a_step_adds_its_number_also_to_a_recorded_run(tmp_path):
    steps = [
        step("boot"),
        step("measure", name="hp", expr="hp(0)", unit="HP"),
        step("measure", name="hp", expr="hp(0) / 16"),
        step("measure", name="skipped", expr="1", skipIf="hp(0) > 0"),
    ]
    played = play(steps, tmp_path)
    own = {name: one for name, one in played.report["measures"].items() if name != "frameRate"}
    assert own == {"hp": {"value": 24, "unit": "HP"}, "hp (2)": {"value": 1.5, "unit": ""}}
    assert played.report["assertedNothing"]
    edited = tmp_path / "edited.json"
    steps.append(step("measure", name="twice", expr="2 * hp(0)"))
    edited.write_text(json.dumps({"steps": steps}), encoding="utf-8")
    assert rejudge(played.folder, "--scenario", edited)[1]["measures"]["twice"]["value"] == 48


@pytest.mark.parametrize("expr", ["'3'", "None", "1 > 0", "float('nan')", "10**200"])
def test_what_is_no_number_is_inconclusive(tmp_path, expr):
    played = play([step("measure", name="m", expr=expr)], tmp_path)
    assert (played.code, played.report["measures"]) == (4, {})
    assert "a measure must be a number" in played.output


def test_a_count_of_lines_that_are_no_longer_logged_is_not_measured(tmp_path, monkeypatch):
    monkeypatch.setattr("judge.evaluation._spent_budget", lambda _: "its lines were used up")
    played = play([step("measure", name="m", expr="0")], tmp_path)
    assert played.report["measures"] == {}
    assert "not measured, because its lines were used up" in played.output
