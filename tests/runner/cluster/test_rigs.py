import json
import signal
import sys
from ipaddress import ip_address

import psutil
import pytest

from tests.runner.cluster.conftest import make_keys
from tests.runner.playing import rejudge
from tests.runner.suite.conftest import while_it_runs

pytestmark = pytest.mark.slow
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

OWN_STEP = """
from runner.own_steps import Step, mod_failure, perform

class OwnFailure(Step, called="own_failure"):
    "Always fail."
    uses_instance = False

@perform.register
async def fail(step: OwnFailure, stage):
    raise mod_failure("played by its own code")
"""
SIX = list("abcdef")
HELD = {"do": "wait_until", "expr": "not exists('hold')", "timeoutMs": 600_000, "pollMs": 50}


def put(shelf, names, *more):
    """Each waits for as long as its rig's checkout has a file `hold`."""
    launch = {name: {"do": "launch", "env": {"KH2COOP_CASE": name}} for name in names}
    shelf.put(**{name: [launch[name], HELD, *more] for name in names})


def hold(cluster, *names):
    for name in names:
        (cluster.desks[name].checkout / "hold").touch()


def held_suite(shelf, cluster):
    """A caller whose first run is under way on the only rig."""
    flags = cluster.up("one")
    put(shelf, "ab")
    hold(cluster, "one")
    caller = shelf.start("set", *flags)
    while_it_runs(caller, cluster.launched)
    return caller


def finish(caller):
    output, _ = caller.communicate(timeout=180)
    print(output)
    assert "Traceback" not in output
    return caller.returncode


def test_two_rigs_share_six_scenarios_and_send_their_folders_home(shelf, cluster):
    flags = cluster.up("one", "two")
    put(shelf, SIX, {"do": "pilot", "route": "way.json"})
    route = {"steps": [{"do": "capture", "name": "sent-along"}]}
    (shelf.folder / "set/way.json").write_text(json.dumps(route), encoding="utf-8")
    assert shelf.run("set", *flags) == 0, shelf.output
    assert shelf.attempts == [f"{name}#1 pass" for name in SIX]
    assert cluster.launched() == SIX
    assert cluster.launched("one") and cluster.launched("two")
    for folder in shelf.folders():
        code, report = rejudge(folder)
        assert (code, report["rig"]) == (0, "live")
        assert list(folder.rglob("*sent-along*.png"))
    cluster.wait_until_clean()

    assert shelf.run("set", *flags, "--resume") == 0
    assert cluster.launched() == SIX


@pytest.mark.parametrize(("names", "retry"), [(SIX, 0), (SIX[:2], 1)])
def test_a_worker_killed_midway_costs_one_inconclusive_run(shelf, cluster, names, retry):
    flags = cluster.up("one", "two")
    put(shelf, names)
    hold(cluster, "two")
    caller = shelf.start("set", *flags, "--retry", str(retry))
    [lost] = while_it_runs(caller, lambda: cluster.launched("two"))
    cluster.workers["two"].kill()
    cluster.workers["two"].wait()
    cluster.add_worker("two")  # a chance for Dask to play it again
    assert finish(caller) == (0 if retry else 4)

    expected = [f"{name}#1 {'inconclusive' if name == lost else 'pass'}" for name in names]
    assert sorted(shelf.attempts) == sorted(expected + [f"{lost}#2 pass"] * retry)
    assert cluster.launched() == sorted(names + [lost] * retry)
    code, report = rejudge(shelf.folders(lost)[0])
    assert (code, report["cause"], report["rig"]) == (4, "harness", "live")
    assert "two was lost" in report["error"]
    cluster.wait_until_clean()


@posix_only
def test_ctrl_c_stops_the_remote_runs_and_a_killed_caller_frees_the_rigs(shelf, cluster):
    flags = cluster.up("one", "two")
    put(shelf, SIX)
    hold(cluster, "one", "two")
    caller = shelf.start("set", *flags)
    while_it_runs(caller, lambda: len(cluster.launched()) == 2)
    assert shelf.run("set", *flags, "--out", "second") == 3
    assert "another suite is using it" in shelf.output
    caller.send_signal(signal.SIGINT)
    assert finish(caller) == 4
    assert not any(desk.survivors() for desk in cluster.desks.values())
    assert shelf.attempts == ["a#1 inconclusive", "b#1 inconclusive"]
    assert all("interrupted (SIGINT)" in run["error"] for run in shelf.summary["attempts"])

    caller = shelf.start("set", *flags)
    while_it_runs(caller, lambda: len(cluster.launched()) == 4)
    caller.kill()
    cluster.wait_until_clean()
    assert len(cluster.launched()) == 4


def test_a_lost_scheduler_ends_the_run_and_the_worker(shelf, cluster):
    caller = held_suite(shelf, cluster)
    cluster.scheduler.kill()
    assert (finish(caller), finish(cluster.workers["one"])) == (4, 3)
    assert (shelf.attempts, shelf.summary["notRun"]) == (["a#1 inconclusive"], ["b#1"])
    cluster.wait_until_clean()


@posix_only
def test_a_stopped_worker_cleans_its_rig_first(shelf, cluster):
    caller = held_suite(shelf, cluster)
    cluster.workers["one"].terminate()
    assert finish(cluster.workers["one"]) == 0
    assert not cluster.desks["one"].survivors()
    assert (finish(caller), shelf.attempts) == (4, ["a#1 inconclusive"])


def test_an_unavailable_rig_leaves_its_work_to_the_other(shelf, cluster):
    flags = cluster.up("one", "two")
    put(shelf, "ab")
    saves = cluster.desks["one"].checkout / "build/rig/saves"
    saves.rename(saves.with_name("away"))
    assert shelf.run("set", *flags) == 0
    assert (cluster.launched("two"), len(shelf.folders())) == (["a", "b"], 2)
    assert "one: the save folder is missing" in shelf.summary["warnings"][0]


def test_mutual_tls_lets_in_only_those_with_the_keys(shelf, cluster):
    keys, others = (make_keys(shelf.folder / name) for name in ("keys", "others"))
    (others / "ca.pem").write_bytes((keys / "ca.pem").read_bytes())
    flags = cluster.up("one", flags=["--tls", keys])
    put(shelf, "a")
    assert shelf.run("set", "--scheduler", cluster.address, "--tls", others) == 3
    assert cluster.launched() == []
    assert shelf.run("set", *flags) == 0

    for process in (cluster.scheduler, cluster.workers["one"]):
        sockets = psutil.Process(process.pid).net_connections()
        listening = [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]
        assert listening
        assert all(ip_address(ip).is_loopback for ip in listening)


def test_a_scheduler_with_no_worker_is_exit_3(shelf, cluster):
    put(shelf, "a")
    assert shelf.run("set", *cluster.up()) == 3
    assert "has no worker" in shelf.output
    assert not shelf.out.exists()


def test_own_steps_are_played_by_a_worker_that_has_them(shelf, cluster):
    steps = shelf.folder / "own.py"
    steps.write_text(OWN_STEP, encoding="utf-8")
    (shelf.folder / "rig.yaml").write_text("steps: own.py", encoding="utf-8")
    flags = cluster.up("one", steps=str(steps))
    shelf.put(a=[{"do": "own_failure"}])
    assert finish(shelf.start("set", *flags)) == 1
    assert "played by its own code" in shelf.summary["attempts"][0]["error"]
