"""Our own scenarios, on the simulated rig."""

import json

import pytest

from runner.suite.single import simulate
from scenarios.format.loading import BUNDLED, load_scenario
from tests.runner.playing import play
from tests.runner.rig.simulated.line_forms import departures

NAMES = sorted(path.name for path in BUNDLED.glob("*.json"))
BAD_LINK = {"latencyMs": 50, "jitterMs": 10, "lossPct": 2}


def verdict_of(file, seed, tmp_path):
    return simulate(file, tmp_path, seed=seed, video=False, reports=False)[1]


@pytest.mark.parametrize("name", NAMES)
def test_each_passes_by_its_bare_name(name, sound_run):
    assert str(BUNDLED / name) in sound_run(name).output


def test_the_simulators_traces_have_their_documented_fields(shared, tmp_path):
    document = json.loads((BUNDLED / "net_prologue_mansion_barrier_normal.json").read_bytes())
    traces = ("AXEL_BOUNDARY_TRACE", "TRACE_HITS", "ENEMY_MIRROR_TRACE")
    for boot in document["steps"][:2]:
        boot["env"] = boot.get("env", {}) | {f"KH2COOP_{name}": "1" for name in traces}
    played = play(document, tmp_path, "--no-video")
    logs = [played.game_log(seat).read_text() for seat in (0, 1)]
    assert all(mark in logs[0] for mark in ("[axel-boundary] site", "[damagepolicy]", "trace-host"))
    assert list(departures(shared, logs)) == []


@pytest.mark.parametrize("name", NAMES)
def test_each_line_that_the_simulator_prints_has_its_documented_fields(name, sound_run, shared):
    logs = (path.read_text() for path in sound_run(name).folder.glob("kh2coop_inject_*.log"))
    assert list(departures(shared, logs)) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_each_passes_on_ten_seeds_and_films_both_seats(name, sound_run, tmp_path):
    first = sound_run(name, video=True)
    assert all(any(first.folder.glob(f"*_{seat}.mp4")) for seat in (0, 1))
    file = load_scenario(BUNDLED / name)
    for seed in range(2, 11):
        verdict = verdict_of(file, seed, tmp_path)
        assert verdict.ok, (seed, verdict.problems)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_bad_link_is_never_blamed_on_the_mod(name, tmp_path):
    document = json.loads((BUNDLED / name).read_bytes())
    for step in document["steps"]:
        step |= {"link": BAD_LINK} if step["do"] == "runtime" else {}
    (tmp_path / name).write_text(json.dumps(document), encoding="utf-8")
    file = load_scenario(tmp_path / name)
    for seed in range(1, 11):
        verdict = verdict_of(file, seed, tmp_path)
        assert verdict.status in ("pass", "inconclusive"), (seed, verdict.problems)


def test_one_seed_gives_the_same_logs_and_another_does_not(tmp_path):
    runs = [
        play("net_prologue_mansion_hall", tmp_path, "--no-video", "--seed", s) for s in (5, 5, 6)
    ]
    logs = [[played.game_log(seat).read_bytes() for seat in (0, 1)] for played in runs]
    assert logs[0] == logs[1] != logs[2]
