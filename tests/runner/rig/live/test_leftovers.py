import asyncio
import json
import sys

import pytest

from runner.rig.live.leftovers import remove_movie_copies
from runner.rig.live.locked_rig import LockedRig
from tests.runner.rig.live.test_locked_rig import kill_a_runner_in_mid_launch

ENDED_PID = 2**22 + 4


def fill_sandbox(config, pid):
    sandbox = config.state / f"logs/save_sandbox_{pid}"
    (sandbox / "install-assets/movie").mkdir(parents=True)
    (sandbox / "install-assets/movie/opening.mp4").touch()
    (sandbox / "KHIIFM_WW.png").touch()
    return sandbox


def contents(sandbox):
    return sorted(path.name for path in sandbox.iterdir())


def test_only_our_own_games_movie_copies_are_removed(config, needs, bystander):
    with LockedRig(config) as locked_rig:
        rig = locked_rig.rig_for(needs)
        pid = json.loads(asyncio.run(rig.run("kh2ctl", ["launch"], {})))["processId"]
        ours, *others = (fill_sandbox(config, each) for each in (pid, bystander.pid, ENDED_PID))
        rig.close()
    remove_movie_copies(config.state, [bystander.pid])
    assert contents(ours) == ["KHIIFM_WW.png"]
    assert [contents(other) for other in others] == [["KHIIFM_WW.png", "install-assets"]] * 2


def test_the_next_run_removes_a_killed_runs_movie_copies(config):
    _relay, *games = kill_a_runner_in_mid_launch(config)
    replied = fill_sandbox(config, min(games, key=lambda game: game.create_time()).pid)
    with LockedRig(config):
        assert contents(replied) == ["KHIIFM_WW.png"]


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_nothing_behind_a_link_is_removed(config):
    elsewhere = fill_sandbox(config, "elsewhere")
    elsewhere.with_name(f"save_sandbox_{ENDED_PID}").symlink_to(elsewhere)
    remove_movie_copies(config.state, [ENDED_PID])
    assert (elsewhere / "install-assets/movie/opening.mp4").exists()
