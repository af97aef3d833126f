"""Faults of the simulated mod, against good runs on other seeds."""

import json
import shutil

import pytest

from judge.cli import main
from judge.comparison.good_runs import good_runs_beside
from judge.evidence.loading import load_run
from judge.testing.simulating import play_simulated
from tests.runner.playing import call, rejudge

SCENARIO = "net_enemy_target_mirror"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("runs")


@pytest.fixture(scope="module")
def goods(out):
    return [play_simulated(SCENARIO, out, seed=seed) for seed in (1, 2, 3, 4)]


@pytest.fixture(scope="module")
def failing(out, goods):
    faults = ("forward-in-mirror", "never-targets-friend")
    return {fault: play_simulated(SCENARIO, out, fault=fault, seed=9) for fault in faults}


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("forward-in-mirror", "host: `[enemy-target] forward` is new"),
        ("never-targets-friend", "host: `[enemy-target] assign` is missing"),
    ],
)
def test_the_first_difference_points_at_the_defect(goods, failing, fault, said):
    code, found = rejudge(failing[fault], "--against", *goods[:3])
    first, *_, last = found["differences"]
    assert (code, first["seat"], last["topic"]) == (1, 0, "build")
    assert first["message"].startswith(said)
    for run, place in ((failing[fault], first["here"]), (goods[0], first["good"])):
        assert (run / place["file"]).read_text().splitlines()[place["line"] - 1] == place["text"]


def test_a_fourth_good_run_shows_next_to_nothing(goods):
    code, found = rejudge(goods[3], "--against", *goods[:3])
    assert (code, found["warnings"]) == (0, [])
    assert len(found["differences"]) <= 2


def test_a_save_byte_and_an_actor_are_compared_at_the_same_moment(goods, tmp_path):
    run = shutil.copytree(goods[0], tmp_path / "run")
    records = [json.loads(line) for line in (run / "journal.jsonl").read_text().splitlines()]
    seen = next(record for record in records if record.get("observed"))
    scene = seen["observed"][1]
    scene["actors"].append({**scene["actors"][0], "name": "W_STRAY", "address": "0x7FF600000000"})
    *_, forms = scene["save"]
    forms[-1] = f"{int(forms[-1][:2], 16) ^ 1:02x}{forms[-1][2:]}"
    (run / "journal.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    found = {each["topic"]: each for each in rejudge(run, "--against", *goods)[1]["differences"]}
    assert "`W_STRAY` is new" in found["actor"]["message"]
    assert "SAVE+0x32F4 (form 1, byte 0)" in found["save"]["message"]
    for each in found.values():
        assert (each["seat"], each["here"]["step"], each["good"]["step"]) == (
            1,
            *[seen["step"]] * 2,
        )


def test_a_failing_run_s_reports_compare_it_with_the_good_runs_beside_it(goods, failing):
    for name in ("report.html", "report.md"):
        text = (failing["never-targets-friend"] / name).read_text(encoding="utf-8")
        assert "`[enemy-target] assign` is missing" in text
        assert "What differs" not in (goods[3] / name).read_text(encoding="utf-8")
    chosen = good_runs_beside(load_run(failing["never-targets-friend"]))
    assert len(chosen) == 3
    assert set(chosen) < {good.name for good in goods}


@pytest.mark.parametrize(
    ("change", "fit"),
    [
        ({}, True),
        ({"partial": {"first": 0}}, False),
        ({"rig": "live"}, False),
        ({"scenario": "another"}, False),
    ],
)
def test_only_a_whole_run_of_that_scenario_and_rig_is_chosen(goods, failing, tmp_path, change, fit):
    run, good = (
        shutil.copytree(r, tmp_path / r.name) for r in (failing["forward-in-mirror"], goods[0])
    )
    header, rest = (good / "journal.jsonl").read_text().split("\n", 1)
    (good / "journal.jsonl").write_text(f"{json.dumps(json.loads(header) | change)}\n{rest}")
    assert bool(good_runs_beside(load_run(run))) is fit


def test_a_failed_run_that_is_named_as_good_is_warned_of(goods, failing):
    code, _, stderr = call(main, goods[0], "--against", failing["forward-in-mirror"])
    assert code == 0
    assert "did not pass" in stderr
