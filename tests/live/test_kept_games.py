import os
import random
import signal
import sys
import time

import psutil
import pytest

from runner.recording.digests import hash_saves
from runner.rig.config import STAGED_DLL
from tests.live.conftest import GATE, LAUNCH, spare_port
from tests.runner.rig.live.conftest import eventually
from tools.standins.checkout import foreign_game

pytestmark = pytest.mark.slow

FILE = "essai é.json"
PAUSE = {"do": "wait", "ms": 1}
KILLS = int(os.environ.get("TWOSEAT_KILLS", 3))


def keepers(desk):
    """The keeper and the process that watches it, by their modules."""
    found = {}
    for process in psutil.process_iter(["cwd", "cmdline"]):
        words = process.info["cmdline"] or []
        if process.info["cwd"] == str(desk.checkout):
            found |= {word: process for word in words if word.startswith("runner.kept")}
    return found


def has_ended(desk):
    return not (desk.survivors() or keepers(desk) or any(desk.checkout.glob("build/rig/rig.lock")))


def test_a_rebuild_is_refused_and_a_dead_game_is_reported(desk):
    assert desk.run([LAUNCH, PAUSE], "--until", "1", "--keep").code == 0
    plain = desk.run(FILE)
    assert plain.code == 3 and "runner --release" in plain.output
    assert desk.run(FILE, "--from", "1", "--rig", "simulated").code == 3
    (desk.checkout / STAGED_DLL).write_bytes(b"rebuilt")
    refused = desk.run(FILE, "--from", "1")
    assert refused.code == 3 and "the build's dll has changed" in refused.output
    psutil.Process(desk.wait_for("game")["pid"]).kill()
    told = desk.run("--eval", "1")
    assert told.code == 2 and "has exited" in told.output


def test_somebody_elses_game_ends_the_kept_ones(desk):
    desk.run([LAUNCH], "--keep")
    with foreign_game(desk.standins) as game:
        eventually(lambda: not keepers(desk))
        assert game.poll() is None
    told = desk.run("--eval", "1")
    assert told.code == 3 and "not ours appeared" in told.output


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one Windows process")
def test_ctrl_c_leaves_the_games_and_a_changed_save_fails_the_release(desk):
    client = desk.start([LAUNCH, GATE], "--keep")
    assert any("wait_until" in line for line in client.stdout)
    client.send_signal(signal.SIGINT)
    assert desk.finish(client).code == 4
    assert desk.run("--eval", "1").code == 0
    (desk.checkout / "build/rig/saves/new.png").touch()
    released = desk.run("--release")
    assert released.code == 1 and "protected files changed" in released.output


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_kill_leaves_no_process_lock_or_changed_save(desk, seed):
    chance, saves = random.Random(seed), desk.checkout / "build/rig/saves"
    before = hash_saves(saves)
    start = [{"do": "boot"}, {"do": "relay", "port": spare_port()}]
    start.append({"do": "runtime", "role": "player", "timeoutMs": 60000})
    steps = [*start, {"do": "input", "ly": 1, "ms": 500}, GATE]
    kills_keeper, moment = seed % 2, ("first", "from", "idle", "release")[seed // 2 % 4]
    if moment == "first" or (moment == "idle" and not kills_keeper):
        client = desk.start(steps, "--keep")
        eventually(lambda: keepers(desk))
        time.sleep(chance.uniform(0, 4))
    else:
        assert desk.run({"steps": steps, "cleanup": [GATE]}, "--until", "3", "--keep").code == 0
        words = {"from": [FILE, "--from", "3"], "idle": ["--eval", "1"], "release": ["--release"]}
        client = desk.start(*words[moment])
        client.stdout.readline()
        time.sleep(chance.uniform(0, 1))
    (keepers(desk)["runner.kept"] if kills_keeper else client).kill()
    eventually(lambda: has_ended(desk))
    assert hash_saves(saves) == before
    assert desk.run("--eval", "1").code == 3
