"""Stalls, pauses, resyncs and hash controls, on the simulated rig."""

import json

import pytest

from runner.rig.interface import RigError
from runner.rig.simulated.net.runtime import SimulatedRuntime
from runner.rig.simulated.rig import SimulatedRig
from tests.runner.quirky_rig import play_on
from tests.runner.steps.scenes import TO_SHADOWS, holds, poke, run, session, step, wait

CHEST_FLAGS = 0x9ABC8F
PAUSE = step("friend_heartbeat_pause", instance=1, pauseMs=4200)
RECOVERED = step("wait_until", expr="recovery_proof()['ready']", timeoutMs=5000)
RESYNC = step("forced_resync", slot=1)
TWO_HASHES = step("statehash_check", consecutiveSamples=2)
EVIDENCE = step("forced_resync_evidence", statehash="statehash", census="native_enemy_census")
IN_A_WAVE = [*session(), *TO_SHADOWS, wait(3000)]


def written(played, name):
    return json.loads((played.folder / f"{name}.json").read_bytes())


def outcome(played):
    return played.report["status"], played.report.get("cause")


def test_a_stall_writes_its_readings_and_its_clip(tmp_path):
    played = run([*session(), step("avatar_stall")], tmp_path, video=True)
    assert played.code == 0, played.output
    stall = written(played, "avatar_stall")
    assert 2 <= stall["suspendedSeconds"] < 2.2
    assert stall["after"]["pose"]["pos"][0] == pytest.approx(
        stall["before"]["pose"]["pos"][0] + 150
    )
    assert (played.folder / "avatar_stall_resume_1.mp4").stat().st_size


def test_a_runtime_that_cannot_be_resumed_is_ended(tmp_path, monkeypatch):
    tries = []

    def refuse(runtime):
        tries.append(runtime)
        raise RigError("access is denied")

    monkeypatch.setattr(SimulatedRuntime, "resume", refuse)
    played = run([*session(), step("avatar_stall")], tmp_path)
    assert (*outcome(played), len(tries)) == ("inconclusive", "harness", 3)
    assert "runtime_0 could not be resumed, so it was ended" in played.report["error"]


def test_the_proof_is_missing_until_the_friend_is_back(tmp_path):
    not_yet = holds("recovery_proof()['rule'] == 'friend_rejoined_the_session'")
    played = run([*session(), PAUSE, not_yet, RECOVERED], tmp_path, playerDefaults=True)
    assert played.code == 0, played.output
    assert 4200 <= written(played, "heartbeat_pause")["durationMs"] <= 4400
    assert written(played, "heartbeat_recovery")["location"][:2] == [4, 10]


def test_a_friend_that_the_relay_timed_out_has_not_recovered(tmp_path):
    steps = session()
    steps[2] = step("relay", args=["--heartbeat-timeout-ms", 3000])
    steps += [PAUSE, holds("not pause_relay()['ok']"), RECOVERED]
    played = run(steps, tmp_path, playerDefaults=True)
    assert (played.report["status"], len(played.report["steps"])) == ("fail", len(steps))
    assert written(played, "heartbeat_recovery")["rule"] == "relay_kept_the_friend"


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([*session(), PAUSE], "needs KH2COOP_EVENT_HOLD_CONTROL=1"),
        ([*session(), RECOVERED], "played no friend_heartbeat_pause"),
        ([*session()[:3], step("avatar_stall")], "no running runtime"),
        ([*session()[:3], RESYNC], "no admitted host runtime"),
        ([*session(), step("forced_resync")], "seat 2 is not launched"),
        ([*session()[:2], step("native_enemy_census")], "had not arrived"),
        ([*session()[:2], step("progress_hash_control")], "not yet applied"),
        ([*session(), step("enemy_hash_control")], "0 living enemies"),
        ([*IN_A_WAVE, step("enemy_hash_control", objectId=7)], "no living enemy with objectId 7"),
        ([*IN_A_WAVE, RESYNC, TWO_HASHES, step("native_enemy_census"), EVIDENCE], "2 samples"),
    ],
)
def test_a_step_in_the_wrong_place_is_not_the_mods_fault(tmp_path, steps, words):
    played = run(steps, tmp_path, protect=[0, 1])
    assert outcome(played) == ("inconclusive", "setup")
    assert words in played.report["error"]


def test_a_resync_stores_its_audit_and_the_census_its_rows(tmp_path):
    acked = holds("saved['forced_resync']['audit']['acknowledgments'][1]['enemyCount'] == '5'")
    census = step("native_enemy_census", samples=2)
    played = run(
        [*IN_A_WAVE, RESYNC, acked, TWO_HASHES, census, EVIDENCE], tmp_path, protect=[0, 1]
    )
    assert played.code == 0, played.output
    audit = written(played, "forced_resync")["audit"]
    assert (audit["populationChecked"], audit["room"][1:3], audit["problems"]) == (True, [5, 6], [])
    friend = written(played, "native_enemy_census")["snapshots"][1]["peers"]["1"]
    logged = friend["logsAfter"]
    assert {row["address"] for row in friend["livingCombatRows"]} == {
        int(row["actor"], 16) for row in logged["nativeRows"]
    }
    assert (logged["arrival"]["world"], logged["arrival"]["room"]) == ("05", "06")
    assert friend["comparison"] == {
        "nativeLivingCount": 5,
        "comparisonValid": True,
        "nativeLivingAbsentFromLatestHash": [],
        "publishedRowsAbsentFromNativeList": [],
    }


def test_an_outsider_must_be_named(tmp_path):
    census = step("native_enemy_census", samples=2)
    steps = [*session(3), RESYNC, TWO_HASHES | {"minEnemies": 0}, census]
    played = run([*steps, EVIDENCE | {"outsiders": [2]}, EVIDENCE], tmp_path)
    assert [each["status"] for each in played.report["steps"][-2:]] == ["pass", "inconclusive"]


def test_a_resync_that_never_converges_fails_by_its_rule(tmp_path):
    played = run([*session(), RESYNC], tmp_path, "--fault", "resync-never-converges")
    assert played.report["status"] == "fail"
    assert "rules: every_target_converged" in played.output
    assert "reason 6 (Deadline)" in str(written(played, "forced_resync")["audit"]["problems"])


def test_a_census_of_a_broken_chain_is_stored_as_incomplete(tmp_path):
    played = run([*session(), poke(0x2A171D0, 8), step("native_enemy_census")], tmp_path)
    assert outcome(played) == ("inconclusive", "evidence")
    host, friend = written(played, "native_enemy_census")["snapshots"][0]["peers"].values()
    assert (host["complete"], friend["complete"]) == (False, True)


def test_both_controls_put_their_bit_back(tmp_path):
    locked = "peek_at(saved['enemy_negative']['control']['address'], 'u32', 1) & 4"
    steps = [
        *IN_A_WAVE,
        step("progress_hash_control"),
        holds(f"peek({CHEST_FLAGS}, 'u8', 1) == saved['statehash']['control']['before']"),
        step("enemy_hash_control"),
        holds(f"not {locked} and saved['enemy_negative_baseline']['ready']"),
    ]
    played = run(steps, tmp_path, protect=[0, 1])
    assert played.code == 0, played.output
    for name, bit, fields in (("statehash", 2, 4), ("enemy_negative", 4, 2)):
        stored = written(played, f"{name}_control")
        assert stored["control"]["before"] ^ stored["control"]["written"] == bit
        assert [report["fields"] for report in stored["relayDesync"]] == [fields]


def test_a_control_waives_only_its_own_desync(tmp_path):
    hurt = "['hit', 'kill', '--victim', enemies(1)[0]['address']]"
    before_joining = step("warp", world=5, room=6, instance=1)
    steps = [*IN_A_WAVE[:2], before_joining, *IN_A_WAVE[2:], step("progress_hash_control")]
    steps += [step("kh2ctl", argsExpr=hurt, instance=1), wait(5000)]
    played = run(steps, tmp_path, protect=[0, 1])
    assert played.report["status"] == "fail"
    assert "relay Desync: peer1 fields=2" in played.report["error"]


class WatchedRig(SimulatedRig):
    """Notes the state of things just before the run's first process is ended."""

    at_the_end = None

    def __init__(self):
        super().__init__()
        self.runtimes = []

    async def start(self, service, args, env):
        console = await super().start(service, args, env)
        stop = console.stop

        async def noting_stop():
            host, friend = self.world.games.values()
            self.at_the_end = self.at_the_end or (
                [runtime._program._suspended_at for runtime in self.runtimes],
                friend.memory.image[CHEST_FLAGS] ^ host.memory.image[CHEST_FLAGS],
                any(enemy.actor.flags & 4 for enemy in friend.encounter.living),
            )
            await stop()

        console.stop = noting_stop
        self.runtimes += [console] * (service == "runtime")
        return console


@pytest.fixture(scope="module")
def seconds_to_the_wave(tmp_path_factory):
    document = {"steps": IN_A_WAVE, "playerDefaults": True, "protect": [0, 1]}
    played = play_on(SimulatedRig(), document, tmp_path_factory.mktemp("wave"), clips=None)
    return max(row["t"] for row in played.journal if row["kind"] == "end")


@pytest.mark.parametrize(
    "do", ["avatar_stall", "friend_heartbeat_pause", "progress_hash_control", "enemy_hash_control"]
)
def test_a_run_that_ends_in_mid_step_undoes_it(tmp_path, seconds_to_the_wave, do):
    rig, deadline = WatchedRig(), seconds_to_the_wave + 1.8
    top = {"playerDefaults": True, "protect": [0, 1], "deadlineSec": deadline}
    played = play_on(rig, {"steps": [*IN_A_WAVE, step(do)], **top}, tmp_path, clips=None)
    assert "deadlineSec" in played.report["error"]
    pokes = [row for row in played.journal if row["kind"] == "call" and row["args"][0] == "poke"]
    assert sum(row["step"] == len(IN_A_WAVE) for row in pokes) == 2 or "control" not in do
    assert rig.at_the_end == ([None, None], 0, False)


def test_a_runtimes_port_holds_for_later_ones(tmp_path):
    steps = session()[:5]
    steps[3]["port"] = 27802
    steps[3:5] = [each | {"expect": "connection timed out"} for each in steps[3:5]]
    played = run(steps, tmp_path)
    assert played.code == 0, played.output
    started = [row["args"] for row in played.journal if "--network" in row.get("args", ())]
    assert [args[args.index("--port") + 1] for args in started] == ["27802", "27802"]
