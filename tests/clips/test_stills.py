import cv2
import numpy as np
import pytest

from clips.errors import ClipError
from clips.stills import read_picture, read_pixels, save_frame
from tests.clips.footage import counting, number_in, write_capture_times


@pytest.fixture
def shot(tmp_path):
    picture = np.zeros((360, 640, 3), np.uint8)
    picture[275, 600] = (30, 120, 250)
    path = tmp_path / "écran 画面.png"
    path.write_bytes(cv2.imencode(".png", picture)[1].tobytes())
    return path


def test_points_are_scaled_and_colours_are_rgb(shot):
    colours = read_pixels(shot, [(1800, 825), (1919, 1079)], (1920, 1080))
    assert colours == [(250, 120, 30), (0, 0, 0)]


@pytest.mark.parametrize("kept", [0, 5, 200])
def test_a_cut_file_is_refused(shot, kept):
    shot.write_bytes(shot.read_bytes()[:kept])
    with pytest.raises(ClipError, match="not a whole picture"):
        read_pixels(shot, [(0, 0)], (1920, 1080))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ClipError, match=r"gone\.png"):
        read_pixels(tmp_path / "gone.png", [(0, 0)], (1920, 1080))


def test_a_point_off_the_screen_is_refused(shot):
    with pytest.raises(ClipError, match="outside"):
        read_pixels(shot, [(-1, 0)], (1920, 1080))


def test_a_clips_frame_is_chosen_by_the_games_times_if_it_stalled(tmp_path):
    clip, png = counting(tmp_path / "é.mp4", frames=30), tmp_path / "é.png"

    def number_at(seconds):
        save_frame(clip, seconds, png)
        return number_in(read_picture(png)[:, :, 0])

    assert [number_at(seconds) for seconds in (0, 0.51, 9)] == [0, 15, 29]
    write_capture_times(clip, [100 + n / 30 + (n > 5) for n in range(30)])
    assert [number_at(seconds) for seconds in (0.51, 1.51)] == [5, 15]
