"""Which failures are held against the mod, on simulated runs."""

import pytest

from runner.rig.simulated.game import species
from scenarios.game.simulator import MODELLED_OBJECT_IDS
from tests.judge.journals import Run
from tests.runner.bots.routes import TO_HALL, pilot
from tests.runner.steps.scenes import (
    ROXAS,
    SORA,
    TO_SHADOWS,
    holds,
    mishaps,
    run,
    session,
    step,
)

ELSEWHERE = step("warp", world=4, room=21, btl=26)
NO_SUCH_ROOM = "the simulator does not model room [4, 21] with btl 26"


def excused(expr, why):
    return [holds(expr)], "inconclusive", why


def blamed(expr):
    return [holds(expr)], "fail", ""


def test_a_room_that_the_simulator_lacks_excuses_what_was_read_there(tmp_path):
    setup = [SORA, step("save", as_="before", expr="enemies()"), ELSEWHERE]
    setup += [step("save", as_="seen", expr="enemies()")]
    cases = [
        excused("len(enemies()) > 0", NO_SUCH_ROOM),
        excused("log_count('[hit] ') > 0", NO_SUCH_ROOM),
        ([step("save", as_="chest", expr="actor('F_EX040')")], "inconclusive", NO_SUCH_ROOM),
        blamed("1 == 2"),
        blamed("len(saved['before']) > 0"),
        blamed("log_count('load complete') == 0"),
        blamed("log_count('[hit] ') > 0 and log_count('load complete') == 0"),
        ([*TO_SHADOWS, holds("len(enemies()) > 5")], "fail", ""),
        (
            [step("save", as_="n", expr="len(saved['seen'])"), holds("saved['n'] > 0")],
            "inconclusive",
            NO_SUCH_ROOM,
        ),
    ]
    mishaps(setup, cases, tmp_path)


def test_an_enemy_a_button_or_a_command_that_the_simulator_lacks_is_named(tmp_path):
    cases = [
        blamed("actor('M_EX020')['hp'] > 20"),
        blamed("not any(a['objectId'] == 302 for a in enemies())"),
        excused("actor('M_EX520')['hp'] > 0", "does not model M_EX520"),
        excused('any(a["objectId"]==2405 for a in enemies())', "does not model object 2405"),
        (
            [step("press", button="l1", ms=150), holds("not enemy_hps()")],
            "inconclusive",
            "the l1 button",
        ),
        (
            [step("kh2ctl", args=["tap-key", "--key", "f"])],
            "inconclusive",
            "not model the command `tap-key`",
        ),
    ]
    mishaps([SORA, *TO_SHADOWS], cases, tmp_path)


def test_memory_that_the_simulator_does_not_keep_is_named(tmp_path):
    own = "int(me()['address'], 16)"
    cases = [
        excused("peek(0x2A0D3E0) > 0", "does not model the memory at 0x2A0D3E0"),
        excused("saved['unkept'] > 0", "does not model the memory at 0x9AE000"),
        excused(f"peek_at({own} + 0xC00) > 0", "does not model the memory at"),
        blamed("peek(0x2A0D3E0) == 0 and hp() == 99"),
        blamed("peek(0x2A11404) > 0"),
        blamed("peek(0x9ABD48, 'u8') == 3"),
        blamed(f"peek_at({own} + 0x4DC) == 2"),
        blamed("peek_at(me()['status']) == 99"),
    ]
    mishaps([SORA, step("save", as_="unkept", expr="peek(0x9AE000)")], cases, tmp_path)


def test_a_walk_to_an_exit_that_the_simulator_lacks_is_named(tmp_path):
    walk = step("walk_to", x=300, z=300, radius=50, body="self")
    cases = [
        blamed("room() == (2, 18)"),
        ([walk, holds("room() == (2, 18)")], "inconclusive", "other exits of room [2, 21]"),
        blamed("location()[:2] == [2, 19]"),
        blamed("hp() == 99"),
        ([step("warp", world=4, room=26), holds("room() == (4, 22)")], "fail", ""),
        ([walk, holds("room() != (4, 26)")], "inconclusive", "the exits of room [4, 26]"),
    ]
    mishaps([ROXAS], cases, tmp_path)


def test_only_the_host_leads_a_friend_to_an_exit(tmp_path):
    walk, elsewhere = step("walk_to", x=700, z=0, radius=50), holds("room(1) == (5, 6)")
    left_behind = [step("runtime_stop"), step("warp", world=5, room=6, btl=2)]
    cases = [
        ([walk | {"instance": 1}, elsewhere], "fail", ""),
        ([walk, elsewhere], "inconclusive", "the exits of room [4, 10]"),
        ([*left_behind, walk | {"z": 1600}, elsewhere], "fail", ""),
    ]
    mishaps(session(), cases, tmp_path)


def test_the_list_of_modelled_enemies_is_the_simulators():
    kinds = [kind for kind in vars(species).values() if isinstance(kind, species.Species)]
    assert len(kinds) == 5
    assert {kind.model.object_id for kind in kinds} <= MODELLED_OBJECT_IDS


def test_a_live_run_has_no_simulator_to_blame(tmp_path):
    live = Run(tmp_path / "run").log(0, "SIMULATOR: not modelled: room").log(1, "started")
    report = live.step("assert", [["actors", 0, "", []]], expr="actor('M_EX520')").judge()
    assert (report["rig"], report["status"]) == ("live", "fail")


def test_a_walk_that_timed_out_excuses_its_room_until_the_next_load(tmp_path):
    short = step("walk_to", x=-14, z=1300, radius=10, timeoutMs=1)
    setup = [SORA, step("warp", world=5, room=6, btl=1), short]
    cases = [
        (
            [step("wait_until", expr="len(enemies()) > 0", timeoutMs=500)],
            "inconclusive",
            "in step 2, the host's walk ran out",
        ),
        blamed("log_count('load complete') == 0"),
        ([step("warp", world=5, room=6, btl=1), holds("len(enemies()) > 0")], "fail", ""),
    ]
    mishaps(setup, cases, tmp_path)


@pytest.mark.parametrize("background", [False, True])
def test_a_stuck_route_does_not_excuse_seats_that_disagree(tmp_path, background):
    legs = [step("walk", to=[5000, 0], timeoutSec=2), *TO_HALL]
    stuck = pilot(tmp_path, "route", *legs, allowStuck=True, background=background)
    setup = [*session(), stuck, step("pilot_wait"), step("warp", instance=1, world=4, room=26)]
    cases = [
        excused("room(0) == (2, 19)", "pilot got stuck"),
        excused("all(room(i) == (2, 19) for i in (0, 1))", "pilot got stuck"),
        blamed("room(0) == room(1)"),
    ]
    mishaps(setup, cases, tmp_path)


def test_a_runtime_fails_only_for_output_that_the_scenario_named(tmp_path):
    runtime = step("runtime", role="player", timeoutMs=2000)
    setup = [SORA, ELSEWHERE, step("relay", build="other")]
    report = run([*setup, runtime], tmp_path).report
    assert (report["status"], report["cause"]) == ("inconclusive", "setup")
    assert run([*setup, runtime | {"expect": "Verified"}], tmp_path).report["status"] == "fail"
    refusal = runtime | {"expect": "refused by relay: Version mismatch"}
    assert run([*setup, refusal], tmp_path).report["status"] == "pass"


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        ("Protocol mismatch: client=3", "inconclusive", "not model a runtime that prints"),
        ("slot 1 is already taken", "fail", "did not print"),
        ("Version mismatch: build=aaa", "fail", "did not print"),
    ],
)
def test_output_that_the_simulated_runtime_lacks_is_named(tmp_path, text, status, words):
    runtime = step("runtime", role="friend1", expect=text, timeoutMs=500)
    report = run([SORA, step("relay"), runtime], tmp_path).report
    assert report["status"] == status and words in report["error"]


@pytest.mark.parametrize("asked", [False, True])
def test_no_setback_excuses_a_broken_promise(tmp_path, asked):
    recorded = Run(tmp_path / "run").log(0, "[warp] started").log(1, "[warp] started")
    recorded.add("warning", message="a background bot stopped", derails=True)
    recorded.log(0, "unhandled EXCEPTION 0xC0000005").step("assert", expr="True")
    if asked:
        recorded.step("check", name="coop")
    report = recorded.judge()
    assert report["status"] == "fail" and "EXCEPTION" in report["error"]
