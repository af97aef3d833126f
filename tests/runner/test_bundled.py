"""Our own scenarios, on the simulated rig."""

import json

import pytest

from scenarios.format.loading import BUNDLED
from tests.runner.playing import play
from tests.runner.rig.simulated.line_forms import departures

NAMES = sorted(path.name for path in BUNDLED.glob("*.json"))
BAD_LINK = {"latencyMs": 50, "jitterMs": 10, "lossPct": 2}


@pytest.fixture(scope="module", params=NAMES)
def bundled(request, tmp_path_factory):
    return request.param, play(request.param, tmp_path_factory.mktemp("bundled"), "--no-video")


def test_each_passes_by_its_bare_name(bundled):
    name, played = bundled
    assert played.code == 0, played.output
    assert str(BUNDLED / name) in played.output


def test_the_simulators_traces_have_their_documented_fields(shared, tmp_path):
    document = json.loads((BUNDLED / "net_prologue_mansion_barrier_normal.json").read_bytes())
    traces = ("AXEL_BOUNDARY_TRACE", "TRACE_HITS", "ENEMY_MIRROR_TRACE")
    for boot in document["steps"][:2]:
        boot["env"] = boot.get("env", {}) | {f"KH2COOP_{name}": "1" for name in traces}
    played = play(document, tmp_path, "--no-video")
    logs = [played.game_log(seat).read_text() for seat in (0, 1)]
    assert all(mark in logs[0] for mark in ("[axel-boundary] site", "[damagepolicy]", "trace-host"))
    assert list(departures(shared, logs)) == []


def test_each_line_that_the_simulator_prints_has_its_documented_fields(bundled, shared):
    logs = (path.read_text() for path in bundled[1].folder.glob("kh2coop_inject_*.log"))
    assert list(departures(shared, logs)) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_each_passes_on_ten_seeds_with_both_seats_filmed(name, tmp_path):
    for seed in range(1, 11):
        played = play(name, tmp_path, "--seed", seed)
        assert played.code == 0, played.output
        assert all(any(played.folder.glob(f"*_{seat}.mp4")) for seat in (0, 1))


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_bad_link_is_never_blamed_on_the_mod(name, tmp_path):
    document = json.loads((BUNDLED / name).read_bytes())
    for step in document["steps"]:
        step |= {"link": BAD_LINK} if step["do"] == "runtime" else {}
    for seed in range(1, 11):
        played = play(document, tmp_path, "--seed", seed, "--no-video")
        assert played.report["status"] in ("pass", "inconclusive"), played.output


def test_one_seed_gives_the_same_logs_and_another_does_not(tmp_path):
    runs = [
        play("net_prologue_mansion_hall", tmp_path, "--no-video", "--seed", s) for s in (5, 5, 6)
    ]
    logs = [[played.game_log(seat).read_bytes() for seat in (0, 1)] for played in runs]
    assert logs[0] == logs[1] != logs[2]
