"""Recovery steps against real processes."""

import signal
import sys

import psutil
import pytest

from tests.live.conftest import spare_port
from tests.runner.rig.live.conftest import eventually
from tests.runner.steps.scenes import TO_SHADOWS, session, step, wait
from tests.runner.steps.test_recovery import EVIDENCE, PAUSE, RECOVERED, RESYNC, TWO_HASHES


def joined(*steps):
    start = session()
    start[2]["port"] = spare_port()
    return {"steps": [*start, *steps], "playerDefaults": True, "protect": [0, 1]}


@pytest.mark.slow
def test_every_step_passes(desk_with):
    stalls = [step("avatar_stall"), PAUSE, RECOVERED | {"timeoutMs": 60000}]
    resync = [RESYNC, TWO_HASHES, step("native_enemy_census", samples=2), EVIDENCE]
    controls = [step("progress_hash_control", as_="progress"), step("enemy_hash_control")]
    document = joined(*stalls, *TO_SHADOWS, wait(3000), *resync, *controls)
    assert desk_with(reads="kh2ctl").run(document, "--no-video").code == 0


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_resumes_the_runtime_before_it_is_ended(desk):
    runner = desk.start(joined(PAUSE), "--no-video")
    runtime = psutil.Process(eventually(lambda: desk.starts("runtime")[1:])[0]["pid"])
    eventually(lambda: runtime.status() == psutil.STATUS_STOPPED)
    runner.send_signal(signal.SIGINT)
    played = desk.finish(runner)
    assert "interrupted" in played.report["error"]
    pause = [row for row in played.journal if row["kind"] == "end"][-1]["stored"]["heartbeat_pause"]
    assert (pause["completed"], pause["resumed"]) == (False, True)
