import shutil
import sys
from contextlib import closing

import pytest

from clips.inspection import inspect_clip
from tests.live.conftest import GATE, LAUNCH
from tests.needs import require
from tests.runner.rig.live.conftest import eventually

pytestmark = pytest.mark.slow
CLIP = {"do": "clip", "seconds": 0.5, "fps": 10}


@pytest.fixture(autouse=True)
def screen():
    require(sys.platform == "linux" and shutil.which("Xvfb"), "Xvfb is not installed")
    from tools.benchmarks.recording import virtual_display

    with virtual_display(800, 600):
        yield


def filmed(played):
    return [row for row in played.journal if row["kind"] == "filmed"]


def test_the_window_is_filmed_until_it_is_covered(desk_with):
    from Xlib.display import Display

    from tools.standins.desktop import open_window

    desk = desk_with("--window=shown")
    runner = desk.start([LAUNCH, CLIP, GATE, CLIP])
    eventually(lambda: list(desk.checkout.glob("build/scenarios/*/*.timing.json")))
    with closing(Display()) as display:
        open_window(display, 1, (100, 100, 50, 50))
        desk.open_gate()
        played = desk.finish(runner)
    first, second = filmed(played)
    assert (played.code, first["source"], second["source"]) == (0, "screen", "game")
    assert "is covered" in second["windowProblem"]
    clip = inspect_clip(played.folder / first["file"])
    assert (clip.width, clip.height, clip.blank) == (640, 360, False)


def test_a_window_that_films_black_is_not_used(desk_with):
    played = desk_with("--window=black").run([LAUNCH, CLIP])
    [clip] = filmed(played)
    assert (played.code, clip["source"], "only black" in clip["windowProblem"]) == (0, "game", True)
    assert not inspect_clip(played.folder / clip["file"]).blank
