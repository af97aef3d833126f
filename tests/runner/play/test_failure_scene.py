import json

import av
import numpy as np

from clips.stills import read_picture
from clips.timing import read_timing
from judge.evidence.loading import load_run
from judge.report.page.footage import gather_footage
from tests.runner.playing import play
from tests.runner.steps.scenes import step


def failing_after(ms, seconds, tmp_path):
    steps = [
        step("boot"),
        step("clip", name="walk", seconds=seconds, background=True),
        step("input", lx=1, ms=ms),
        step("assert", expr="hp() > 99"),
    ]
    played = play(steps, tmp_path)
    assert (played.code, played.report["warnings"]) == (1, [])
    (seat,) = json.loads((played.folder / "failure_scene.json").read_bytes())["seats"]
    failed_at = next(r["t"] for r in played.journal if (r["kind"], r["step"]) == ("end", 3))
    return played.folder, seat, failed_at


def test_a_failure_during_a_clip_gets_the_clips_frame_of_that_moment(tmp_path):
    folder, seat, failed_at = failing_after(1500, 3, tmp_path)
    assert (seat["screen"], seat["screenAt"]) == ("failure_0.png", failed_at)
    picture, clip = read_picture(folder / "failure_0.png"), folder / "walk_0.mp4"
    with av.open(str(clip)) as video:
        frames = [(f.time, f.to_ndarray(format="bgr24")) for f in video.decode(video=0)]
    same = [read_timing(clip).start + t for t, frame in frames if np.array_equal(frame, picture)]
    assert abs(min(same) - failed_at) < 0.1  # the walk ends there, and so does all motion
    (shown,) = gather_footage(load_run(folder), {}).captures
    assert (shown.seat, shown.t) == (0, failed_at)


def test_a_picture_that_had_to_wait_for_an_encoding_is_not_called_the_failures(tmp_path):
    folder, seat, failed_at = failing_after(3700, 3, tmp_path)
    assert [path.name for path in folder.glob("*.png")] == ["after_failure_0.png"]
    assert seat["screenAt"] > failed_at + 1
