import shutil
import sys
import time
from contextlib import closing

import pytest

from clips.inspection import inspect_clip
from tests.live.conftest import GATE, LAUNCH
from tests.needs import require

pytestmark = pytest.mark.slow


def test_a_clip_is_taken_from_the_games_window(desk_with):
    require(sys.platform == "linux" and shutil.which("Xvfb"), "Xvfb is not installed")
    from Xlib.display import Display

    from tools.benchmarks.recording import open_window, virtual_display

    desk = desk_with(clips="screen")
    with virtual_display(800, 600), closing(Display()) as display:
        runner = desk.start([LAUNCH, GATE, {"do": "clip", "seconds": 1, "fps": 10}])
        window = open_window(display, desk.wait_for("game")["pid"], (50, 50, 320, 240))
        desk.open_gate()
        while runner.poll() is None:
            window.change_attributes(background_pixel=time.time_ns() & 0xFFFFFF)
            window.clear_area()
            display.sync()
            time.sleep(0.05)
        played = desk.finish(runner)
    assert (played.code, desk.starts("kh2ctl", "clip")) == (0, [])
    clip = inspect_clip(played.folder / "clip_0.mp4")
    assert (clip.width, clip.height) == (320, 240)
