import time

import pytest

from clips.errors import ClipError
from runner.rig.simulated.programs.recorder import SimulatedWindow
from runner.rig.simulated.screen import views
from tests.runner.quirky_rig import play_on, rig_with
from tests.runner.steps.scenes import holds, results, spoil_tool, step, wait, warned

LAUNCH = step("launch")
CLIP = step("clip", seconds=4, fps=2)
IN_BACKGROUND = CLIP | {"background": True}
FIGHT = step("fight", instances=[], seconds=1, clip={"seconds": 4, "fps": 2})


def filmed(played):
    return [row for row in played.journal if row["kind"] == "filmed"]


def seconds(played):
    return [round(entry["seconds"], 1) for entry in played.report["steps"][1:]]


def passes(steps, tmp_path, window="none", **settings):
    played = play_on(rig_with(window=window), [LAUNCH, *steps], tmp_path, **settings)
    assert played.code == 0, played.output
    return played


def test_a_window_that_matches_the_capture_is_filmed(tmp_path):
    played = passes([CLIP, CLIP], tmp_path, "shown")
    assert [row["source"] for row in filmed(played)] == ["screen", "screen"]
    commands = [row["args"][0] for row in played.journal if row["kind"] == "call"]
    assert (commands.count("capture"), commands.count("clip")) == (1, 0)


@pytest.mark.parametrize(("window", "why"), [("black", "only black"), ("none", "no window")])
def test_any_other_window_gives_way_to_the_games_clip(tmp_path, window, why):
    [clip] = filmed(passes([CLIP], tmp_path, window))
    assert (clip["source"], why in clip["windowProblem"]) == ("game", True)


def test_a_window_that_shows_something_else_is_not_filmed(tmp_path, monkeypatch):
    monkeypatch.setattr(views, "window", lambda game: views._title("saves", 0))
    [clip] = filmed(passes([CLIP], tmp_path, "shown"))
    assert "is not the one that the game captures" in clip["windowProblem"]


def test_a_window_that_could_not_be_compared_is_not_trusted(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "capture")
    assert filmed(passes([CLIP], tmp_path, "shown"))[0]["source"] == "game"


def test_a_window_that_is_covered_midway_is_filmed_again_by_the_game(tmp_path, monkeypatch):
    film = SimulatedWindow.film

    async def covered_after_two_seconds(window, path, seconds, fps, on_first_frame):
        await film(window, path, 2, fps, on_first_frame)
        raise ClipError("it is covered")

    monkeypatch.setattr(SimulatedWindow, "film", covered_after_two_seconds)
    played = passes([CLIP], tmp_path, "shown")
    assert (filmed(played)[0]["source"], seconds(played)) == ("game", [6.5])
    assert warned(played, "late, because it is covered")


def test_clips_screen_refuses_a_black_window(tmp_path):
    played = play_on(rig_with(window="black"), [LAUNCH, CLIP], tmp_path, clips="screen")
    assert (played.report["status"], "only black" in played.output) == ("inconclusive", True)


@pytest.mark.parametrize("clips", ["game", "screen"])
def test_a_black_clip_never_counts_as_filmed(tmp_path, monkeypatch, clips):
    monkeypatch.setattr(views, "draw", views.window)
    spoil_tool(monkeypatch, "capture")  # so that no comparison warns of it
    played = play_on(rig_with(window="black"), [LAUNCH, CLIP], tmp_path, clips=clips)
    assert (played.report["status"], "is blank" in played.output) == ("inconclusive", True)


def test_steps_go_on_while_a_clip_is_encoded_until_that_camera_is_needed(tmp_path):
    steps = [CLIP, wait(1000), IN_BACKGROUND, step("clip_wait"), LAUNCH, CLIP]
    played = passes(steps, tmp_path)
    assert seconds(played) == pytest.approx([4.5, 1, 2.5, 4.5, 5.9, 4.5], abs=0.15)
    assert played.report["warnings"] == []


def test_whatever_needs_the_camera_or_the_file_waits_for_the_encoding(tmp_path):
    capture = step("kh2ctl", args=["capture"])
    steps = [CLIP, step("capture"), CLIP, capture, IN_BACKGROUND, step("clip_wait", require=True)]
    played = passes(steps, tmp_path)
    assert played.report["warnings"] == []
    assert results(played, "clip_wait")[0]["clips"][0]["frames"] == 8


def test_a_fight_does_not_stay_open_for_its_clip(tmp_path):
    played = passes([FIGHT, FIGHT], tmp_path)
    assert seconds(played) == pytest.approx([1, 8], abs=0.15)
    assert ([row["error"] for row in filmed(played)], played.report["warnings"]) == ([None] * 2, [])


def test_a_fights_receipt_is_whole_for_a_scenario_that_reads_it(tmp_path):
    passes([FIGHT, holds("saved['fight']['clip']['frames'] == 8")], tmp_path)


def test_a_crash_does_not_lose_the_clip_before_it(tmp_path):
    played = play_on(rig_with(), [LAUNCH, CLIP, step("crash")], tmp_path)
    assert (played.report["status"], filmed(played)[0]["error"]) == ("crash", None)


def test_a_clip_that_fails_after_its_step_keeps_the_run_from_passing(tmp_path, monkeypatch):
    monkeypatch.setattr("runner.control.camera.index_problem", lambda _: "it is cut short")
    played = play_on(rig_with(), [LAUNCH, CLIP], tmp_path)
    assert (played.report["status"], "cut short" in played.output) == ("inconclusive", True)


@pytest.mark.parametrize("window", ["none", "shown"])
def test_a_clips_start_does_not_depend_on_how_long_the_pc_has_been_up(
    tmp_path, monkeypatch, window
):
    def start(uptime):
        for clock in ("perf_counter", "monotonic"):
            monkeypatch.setattr(time, clock, lambda: uptime)
        played = passes([CLIP], tmp_path, window)
        ordered = next(row["t"] for row in played.journal if row["kind"] == "clip")
        return filmed(played)[0]["start"] - ordered

    assert 0 < start(11.0) == start(1e6) < 0.6
