import json
import sys

import psutil
import pytest

from tests.live.conftest import desk_with, spare_port
from tests.runner.rig.live.conftest import eventually

__all__ = ["desk_with"]

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows: see .ci/windows")


def test_a_short_scenario_passes_in_a_folder_with_a_space_and_accents(desk_with):
    desk = desk_with(reads="kh2ctl")
    steps = [
        {"do": "boot"},
        {"do": "relay", "port": spare_port()},
        {"do": "runtime", "role": "player", "timeoutMs": 60000},
        {"do": "save", "as": "before", "expr": "pos()"},
        {"do": "input", "ly": 1, "ms": 900},
        {"do": "assert", "expr": "dist(pos(), saved['before']) > 100 and log_count('hook') > 0"},
        {"do": "capture", "name": "écran"},
    ]
    played = desk.run(steps)
    assert (played.code, played.report["rig"], played.report["warnings"]) == (0, "live", [])
    assert (played.folder / "écran_0.png").is_file()


def test_kept_games_are_played_on_and_end_with_their_keeper(desk_with):
    desk = desk_with(reads="kh2ctl")
    steps = [{"do": "launch"}, {"do": "assert", "expr": "log_count('hook') > 0"}]
    assert desk.run(steps, "--until", "1", "--keep").code == 0
    assert desk.run("--eval", "6 * 7").output.strip() == "42"
    played = desk.run(steps, "--from", "1", "--keep")
    assert (played.code, played.report["partial"]) == (0, True)
    note = json.loads((desk.checkout / "build/keeper/keeper.json").read_bytes())
    assert note["address"].startswith("\\\\.\\pipe\\")
    psutil.Process(note["pid"]).kill()
    eventually(lambda: not desk.survivors() and not any(desk.checkout.glob("build/rig/rig.lock")))
    assert "was killed" in desk.run("--release").output
