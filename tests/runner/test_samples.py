"""The users' own files, unchanged."""

import json
import shutil

import pytest

from clips.inspection import inspect_clip
from runner.suite.single import simulate
from scenarios.format.loading import load_scenario
from tests.needs import SHARED
from tests.runner.playing import play, rejudge

FLAGSHIP = "net_prologue_mansion_axel_form.json"
SAMPLES = SHARED / "samples" / "scenarios"
PROVOKED = {"forced_crash": "crash", "forced_hang": "hang"}
UNMODELLED_ROOMS = {
    "net_lod_morale_fail": [8, 1],
    "net_native_census_death_control": [18, 11],
    "net_prologue_axel_sandlot_hp": [2, 5],
    "net_route_t1_hb_iron_hammer": [4, 21],
}


@pytest.fixture
def samples(shared):
    return shared / "samples" / "scenarios"


def test_the_flagship_passes_with_playable_clips_of_both_seats(samples, sound_run):
    played = sound_run(samples / FLAGSHIP, video=True)
    assert "[SIMULATED PASS]" in played.output
    assert [step["status"] for step in played.report["steps"]] == ["pass"] * 93
    for seat in (0, 1):
        clips = [inspect_clip(path) for path in played.folder.glob(f"*_{seat}.mp4")]
        assert len(clips) >= 3
        assert all(clip.whole and not clip.blank and clip.seconds >= 5.9 for clip in clips)
    assert rejudge(played.folder)[1]["steps"] == played.report["steps"]


@pytest.mark.slow
def test_the_flagship_passes_on_nineteen_of_twenty_seeds(samples, tmp_path):
    file = load_scenario(samples / FLAGSHIP)
    runs = (simulate(file, tmp_path, seed=n, video=False, reports=False) for n in range(1, 21))
    statuses = [verdict.status for _, verdict in runs]
    assert statuses.count("pass") >= 19
    assert set(statuses) <= {"pass", "inconclusive"}


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.json")), ids=lambda path: path.stem)
def test_every_sample_passes_or_ends_as_it_must(tmp_path, path):
    played = play(path, tmp_path, "--no-video")
    assert played.folder, played.output
    report = played.report
    if room := UNMODELLED_ROOMS.get(path.stem):
        assert (report["status"], report["cause"]) == ("inconclusive", "harness")
        assert f"the simulator does not model room {room}" in report["error"]
    else:
        assert report["status"] == PROVOKED.get(path.stem, "pass"), played.output


@pytest.mark.parametrize(("status", "dump"), [("crash", "kh2coop_crash_"), ("hang", "hang_")])
def test_the_forced_deaths_end_with_their_bundle(samples, tmp_path, status, dump):
    played = play(samples / f"forced_{status}.json", tmp_path)
    report, pid = played.report, played.report["instances"][0]
    assert (played.code, report["status"], len(report["steps"])) == (2, status, 2)
    assert report["bundle"] == [f"{dump}{pid}.dmp", f"kh2coop_inject_{pid}.log"]
    assert all((played.folder / name).stat().st_size for name in report["bundle"])
    assert rejudge(played.folder)[1]["status"] == status


def test_a_broken_barrier_fails_though_the_file_does_not_ask(samples, tmp_path):
    played = play(samples / FLAGSHIP, tmp_path, "--no-video", "--fault", "boss-not-frozen")
    assert (played.code, played.report["status"]) == (1, "fail")
    assert "freezes_axel_too" in played.report["checks"][0]["rules"]


def changed_flagship(samples, tmp_path, change):
    shutil.copytree(samples / "tools", tmp_path / "tools", copy_function=shutil.copyfile)
    document = json.loads((samples / FLAGSHIP).read_bytes())
    change(document["steps"])
    return play(document, tmp_path, "--no-video").report


def test_without_the_barrier_the_flagship_is_a_setup_failure(samples, tmp_path):
    off = {"KH2COOP_COMBAT_ADMISSION": "0"}
    report = changed_flagship(samples, tmp_path, lambda steps: steps[0]["env"].update(off))
    assert (report["status"], report["cause"]) == ("inconclusive", "setup")
    assert report["error"].startswith("step 27 (assert): SETUP FAILURE")


def test_standing_still_never_reaches_the_door(samples, tmp_path):
    report = changed_flagship(samples, tmp_path, lambda steps: steps.pop(12))
    assert report["status"] == "fail"
    assert report["error"].startswith("step 12 (wait_until): timed out")
