import sys

import pytest

from tests.live.conftest import desk_with, spare_port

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
