import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import closing

import numpy as np
import pytest

from clips.camera import WindowCamera
from clips.desktop import find_window
from clips.errors import ClipError
from clips.inspection import inspect_clip
from clips.screen import ScreenRecording
from clips.stills import window_picture
from tests.clips import stages
from tests.clips.footage import played
from tests.needs import ROOT, require

# On Windows these open windows on the user's own desktop.
pytestmark = [pytest.mark.slow] if sys.platform == "win32" else []

GAME, OTHER = (40, 160, 220), (250, 0, 0)
PLACE = (100, 100, 321, 241)
CORNER = (420, 340, 50, 50)
PATIENCE_SECONDS = 120


@pytest.fixture(scope="module")
def desktop():
    if sys.platform == "win32":
        yield stages.Win32Stage
        return
    require(sys.platform == "linux" and shutil.which("Xvfb"), "Xvfb is not installed")
    from tools.benchmarks.recording import virtual_display

    with virtual_display(800, 600):
        yield stages.X11Stage


@pytest.fixture
def stage(desktop):
    stage = desktop()
    yield stage
    stage.close()


@pytest.fixture
def game(stage):
    return stage.open(PLACE, GAME)


@pytest.fixture
def clip(tmp_path):
    return tmp_path / "hôte 1.mp4"


@pytest.fixture
def takes(monkeypatch):
    """Each picture that is taken, so that tests wait for frames and not for time."""
    taken, take = [], WindowCamera.take

    def noting(camera):
        if shot := take(camera):
            taken.append(shot)
        return shot

    monkeypatch.setattr(WindowCamera, "take", noting)
    return taken


def until(stage, condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        stage.wait(0.01)


def film_on(stage, takes, frames=4):
    wanted = len(takes) + frames
    until(stage, lambda: len(takes) >= wanted)


def is_recording():
    return any(thread.name == f"record {os.getpid()}" for thread in threading.enumerate())


def assert_only_the_game(clip):
    frames = played(clip, "rgb24")
    assert frames
    for at, picture in frames:
        assert np.abs(picture.astype(int) - GAME).max() < 12, at


def test_the_window_and_nothing_around_it_is_recorded(stage, game, clip, takes):
    stage.open((421, 100, 50, 240), OTHER)
    stage.open((50, 50, 300, 50), OTHER)
    before = time.monotonic()
    recording = ScreenRecording.start(os.getpid(), clip)
    after = time.monotonic()
    film_on(stage, takes)
    recorded, found = recording.stop(), inspect_clip(clip, thorough=True)
    assert before - 0.02 <= recorded.start <= after + 0.02
    assert recorded.size == (found.width, found.height) == (320, 240)
    assert found.whole and found.frames == recorded.frames == len(takes)
    assert found.seconds == pytest.approx(recorded.seconds, abs=0.005)
    assert recording.stop() == recorded
    assert_only_the_game(clip)


def test_a_still_shows_the_window_unless_it_is_covered(stage, game):
    picture = window_picture(os.getpid())
    assert picture.shape == (241, 321, 3) and (picture[:, :, ::-1] == GAME).all()
    stage.open(CORNER, OTHER)
    with pytest.raises(ClipError, match="covered"):
        window_picture(os.getpid())


def test_a_window_underneath_is_no_obstacle(stage, game, clip):
    stage.open(CORNER, OTHER)
    stage.lift(game)
    ScreenRecording.start(os.getpid(), clip).stop()
    assert_only_the_game(clip)


@pytest.mark.parametrize("place", [(400, 300, 321, 241), (100, 100, 200, 150)])
def test_a_moved_or_resized_window_is_followed(stage, game, clip, takes, place):
    recording = ScreenRecording.start(os.getpid(), clip)
    stage.move(game, place)
    film_on(stage, takes)
    assert recording.stop().size == (320, 240)
    assert_only_the_game(clip)


MISHAPS = {
    "is covered": lambda stage, game: stage.open(CORNER, OTHER),
    "off screen": lambda stage, game: stage.move(game, (100, -20_000, 321, 241)),
    "partly": lambda stage, game: stage.move(game, (100, -1, 321, 241)),
    "minimised": lambda stage, game: stage.minimise(game),
    "closed|no window|hidden|no longer": lambda stage, game: stage.destroy(game),
}


@pytest.mark.parametrize("cause", MISHAPS)
def test_a_window_out_of_sight_is_refused(stage, game, clip, cause):
    MISHAPS[cause](stage, game)
    with pytest.raises(ClipError, match=cause):
        ScreenRecording.start(os.getpid(), clip)
    assert not clip.exists()


@pytest.mark.parametrize("cause", MISHAPS)
def test_losing_sight_fails_and_keeps_what_came_before(stage, game, clip, cause):
    recording = ScreenRecording.start(os.getpid(), clip)
    MISHAPS[cause](stage, game)
    until(stage, lambda: not is_recording())
    with pytest.raises(ClipError, match=cause):
        recording.stop()
    assert_only_the_game(clip)


def test_a_cover_that_comes_just_before_the_grab_is_not_filmed(stage, game, clip, monkeypatch):
    import mss

    grab, grabs, covered = mss.MSS.grab, [], threading.Event()

    def late_grab(screen, area):
        grabs.append(area)
        if len(grabs) == 2:
            covered.wait(PATIENCE_SECONDS)
        return grab(screen, area)

    monkeypatch.setattr(mss.MSS, "grab", late_grab)
    recording = ScreenRecording.start(os.getpid(), clip)
    until(stage, lambda: len(grabs) == 2)
    stage.open((150, 150, 50, 50), OTHER)
    covered.set()
    with pytest.raises(ClipError, match="covered"):
        recording.stop()
    assert_only_the_game(clip)


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 announces a cover")
def test_a_cover_that_comes_and_goes_between_two_looks_fails(stage, game):
    with closing(find_window(os.getpid())) as window:
        window.clear_area()
        stage.destroy(stage.open(CORNER, OTHER))
        with pytest.raises(ClipError, match="for a moment"):
            window.clear_area()


def test_a_stall_drops_frames_and_keeps_time(stage, game, clip, takes, monkeypatch):
    take = WindowCamera.take

    def stalling(camera):
        time.sleep(0.5 if len(takes) == 2 else 0)
        return take(camera)

    monkeypatch.setattr(WindowCamera, "take", stalling)
    recording = ScreenRecording.start(os.getpid(), clip)
    film_on(stage, takes)
    assert recording.stop().dropped >= 13
    taken = [at - takes[0][1] for _, at in takes]
    assert [at for at, _ in played(clip)] == pytest.approx(taken, abs=0.002)


def test_a_killed_process_leaves_a_playable_file(stage, game, clip):
    script = (
        "import pathlib, sys; from clips.screen import ScreenRecording;"
        "ScreenRecording.start(int(sys.argv[1]), pathlib.Path(sys.argv[2])); input()"
    )
    command = [sys.executable, "-c", script, str(os.getpid()), str(clip)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=ROOT) as recorder:
        try:
            until(stage, lambda: clip.exists() and clip.read_bytes().count(b"moof") >= 2)
        finally:
            recorder.kill()
    found = inspect_clip(clip)
    assert not found.whole and found.seconds >= 0.5
    assert_only_the_game(clip)


def test_a_file_that_cannot_be_written_is_named(game, tmp_path):
    with pytest.raises(ClipError, match=r"a\.mp4.*No such file"):
        ScreenRecording.start(os.getpid(), tmp_path / "absent" / "a.mp4")


def test_a_frame_rate_out_of_range_is_refused(clip):
    with pytest.raises(ClipError, match="from 1 to 60"):
        ScreenRecording.start(os.getpid(), clip, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 can lack a display")
def test_no_display_is_named(clip, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(ClipError, match="no X11 display"):
        ScreenRecording.start(os.getpid(), clip)
