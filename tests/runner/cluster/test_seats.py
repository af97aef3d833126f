"""One run on two stand-in PCs, each 30 ms away and with its clock seconds off."""

import json
import os
import random
import time
from contextlib import ExitStack
from importlib.util import find_spec

import pytest

from judge.evidence.loading import load_run
from runner.rig.config import STAGED_DLL
from runner.rig.live import processes
from tests.live.conftest import Desk, spare_port
from tests.needs import require
from tests.runner.playing import Played, rejudge
from tests.runner.rig.live.conftest import eventually
from tests.runner.suite.conftest import while_it_runs
from tools.standins.two_pcs import CLOCKS_AHEAD_MS, ROUND_TRIP_MS, two_pcs

pytestmark = pytest.mark.slow

LOSSES = ("cut", "gate", "kill")
# The suite plays two seeds. TWOSEAT_LOSS_SEEDS=10 plays more.
LOSS_SEEDS = range(int(os.environ.get("TWOSEAT_LOSS_SEEDS", "2")))
CLEAN_UP_SECONDS = 15


@pytest.fixture
def two(tmp_path):
    require(find_spec("distributed"), "Dask is not installed: pip install twoseat[rigs]")
    with two_pcs(tmp_path, "--quick-boot") as two:
        yield two


def desks(two):
    return [Desk(pc.standins, ExitStack()) for pc in two.pcs.values()]


def is_clean(desk):
    return not desk.survivors() and not (desk.checkout / "build/rig/rig.lock").exists()


def session(start):
    """Its relay asks for every interface, and must not get it."""
    return [
        {"do": start},
        {"do": start},
        {"do": "relay", "port": spare_port(), "args": ["--bind", "0.0.0.0"]},
        {"do": "runtime", "instance": 0, "role": "player"},
        {"do": "runtime", "instance": 1, "role": "friend1", "server": "localhost"},
    ]


def test_two_pcs_give_one_run_folder_and_one_verdict(shelf, two):
    shelf.put(
        both=[
            *session("boot"),
            {"do": "clip", "instance": 1, "name": "far", "seconds": 1},
            {"do": "assert", "expr": "location(0) == location(1)"},
            {"do": "wait_until", "expr": "all(log_count('[statehash] ', i) for i in (0, 1))"},
            {"do": "coop_verdict"},
        ]
    )
    assert shelf.run("--doctor", *two.flags) == 0, shelf.output
    # Another test's relay may have the usual port.
    assert "UDP: pc2 reaches pc1" in shelf.output or "UDP: not tried" in shelf.output
    assert shelf.run("set", *two.flags) == 0, shelf.output
    [folder] = shelf.folders()
    code, report = rejudge(folder)
    assert (code, report["status"], report["rig"]) == (0, "pass", "live")

    host, friend = desks(two)
    assert report["instances"] == [desk.starts("game")[0]["pid"] for desk in (host, friend)]
    [relay], [runtime] = host.starts("relay"), friend.starts("runtime")
    assert not friend.starts("relay")
    assert relay["args"][relay["args"].index("--bind") + 1] == "127.0.0.1"
    assert runtime["args"][runtime["args"].index("--server") + 1] == "127.0.0.1"
    assert all(map(is_clean, (host, friend)))

    evidence = load_run(folder)
    assert {name[:3] for name in evidence.digests["saves"].after} == {"pc1", "pc2"}
    [clip] = evidence.clips.values()
    assert clip.error is None and (folder / clip.file).stat().st_size
    timings = [row for row in Played(code, "", folder).journal if row["kind"] == "pc"]
    assert {timing["pc"] for timing in timings} == set(CLOCKS_AHEAD_MS)
    for timing in timings:
        assert timing["roundTripMs"] >= ROUND_TRIP_MS
        assert abs(timing["offsetMs"] - CLOCKS_AHEAD_MS[timing["pc"]]) <= timing["uncertaintyMs"]
    [room] = report["saved"]["coop_verdict"]["friends"]["friend1"]["rooms"]
    assert room["hostTickMs"] - room["friendTickMs"] + room["lagMs"] == pytest.approx(7000, abs=99)
    assert "pc2: round trip" in (folder / "report.html").read_text(encoding="utf-8")

    (friend.checkout / STAGED_DLL).write_bytes(b"another build")
    assert shelf.run("set", *two.flags) == 3
    assert "pc1 and pc2 have different builds of: dll" in shelf.output
    assert shelf.run("set", *two.flags[:-1], "pc1,pc3") == 3
    assert "no worker 'pc3'" in shelf.output
    assert len(host.starts("game")) == 1


@pytest.mark.parametrize("seed", LOSS_SEEDS)
def test_a_lost_pc_blames_nobody_and_leaves_nothing_behind(shelf, two, seed):
    chance, how = random.Random(seed), LOSSES[seed % len(LOSSES)]
    name = chance.choice(sorted(two.pcs))
    pc = two.pcs[name]
    # The wait ends within the silence that a cut leaves, and the assert then fails.
    last_steps = [{"do": "wait", "ms": 4000}, {"do": "assert", "expr": "1 == 2"}]
    shelf.put(lost=[*session("launch"), *last_steps])
    caller = shelf.start("set", *two.flags)
    [game] = while_it_runs(caller, lambda: Desk(pc.standins, None).starts("game"))
    while_it_runs(caller, lambda: desks(two)[1].starts("game"))
    time.sleep(chance.uniform(0, 5))

    if how == "gate":  # it ends a whole tree, and may reach the game first
        processes.kill_and_wait([processes.find(game["pid"])])
    pc.cut_off() if how == "cut" else pc.worker.kill()
    eventually(lambda: all(map(is_clean, desks(two))), CLEAN_UP_SECONDS)

    output, _ = caller.communicate(timeout=120)
    assert "Traceback" not in output, output
    [folder] = shelf.folders()
    code, report = rejudge(folder)
    assert (caller.returncode, report["status"]) == (code, "inconclusive"), output
    assert f"{name} was lost" in json.dumps(report)
    assert (folder / f"kh2coop_inject_{report['instances'][0]}.log").stat().st_size
