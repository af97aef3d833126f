import pytest

from scenarios.game.memory import REACTION_COMMAND
from tests.runner.steps.scenes import (
    DOWNABLE,
    REVIVABLE,
    ROXAS,
    SORA,
    holds,
    hurt,
    mishaps,
    passes,
    place,
    poke,
    results,
    run,
    session,
    spoil_tool,
    step,
    wait,
)

ASIDE = {"roomScope": [4, 10, 99, 0, 0, 0], "center": [0, 0], "radius": 1000}
KILL_HOST, KILL_FRIEND = step("downed_kill"), step("downed_kill", instance=1)


def test_a_guard_revives_its_own_patient_among_three_seats(tmp_path):
    steps = [
        *session(3, REVIVABLE),
        place(-700, -700, seat=2),
        step("revive_guard", host=2, friend=1),
        KILL_HOST,
        step("downed_kill", instance=2),
        step("wait_until", expr="hp(2) > 0", timeoutMs=20000),
        step("revive_guard", on=False),
        holds("[(e['result'], e['holds']) for e in saved['revive_guard']] == [('revived', 1)]"),
        holds("hp(0) == 0"),
    ]
    assert results(passes(steps, tmp_path), "downed_kill")[0] == {
        "instance": 0,
        "seq": 1,
        "result": "Ok",
    }


def test_a_guard_that_cannot_revive_says_how_it_ended(tmp_path):
    def episode(*meanwhile, **fields):
        return [step("revive_guard", **fields), *meanwhile, step("revive_guard", on=False)]

    offered = poke(REACTION_COMMAND.offset, 9, "u16", 1)
    steps = [
        *session(env=REVIVABLE),
        KILL_HOST,
        *episode(wait(63000), holdMs=100),
        offered,
        step("save", as_="stood", expr="pos(index=1)"),
        *episode(wait(2000)),
        holds("pos(index=1) == saved['stood']"),
        *episode(wait(2000), aside=ASIDE),
        holds("pos(index=1) != saved['stood']"),
        *episode(wait(500), KILL_FRIEND, wait(500)),
    ]
    played = passes(steps, tmp_path)
    ends = [result["episodes"][0] for result in results(played, "revive_guard")[1::2]]
    assert [(end["result"], end["holds"] > 0) for end in ends] == [
        ("timeout", True),
        ("context-lost:stopped", False),
        ("context-lost:stopped", False),
        ("context-lost:reviver-down", False),
    ]


def test_a_guard_whose_press_fails_leaves_the_run_inconclusive(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "triangle")
    steps = [
        *session(env=REVIVABLE),
        step("revive_guard"),
        KILL_HOST,
        wait(5000),
        step("revive_guard", on=False),
    ]
    played = run(steps, tmp_path)
    assert played.report["status"] == "inconclusive"
    assert results(played, "revive_guard")[1]["episodes"][0]["result"] == "press-stuck"


def test_kills_and_continues_that_cannot_be_made(tmp_path):
    pause = step("press", button="start", ms=150)
    too_early = step("press_continue", instance=1, presses=1, timeoutMs=6000)
    cases = [
        ([hurt(99, seat=1), too_early], "fail", "after 1 press"),
        ([KILL_FRIEND], "inconclusive", "no downed channel"),
        (
            [step("press_continue", timeoutMs=500)],
            "inconclusive",
            "never showed the game-over menu",
        ),
        ([step("revive_guard", on=False)], "inconclusive", "no such revive guard"),
        ([KILL_HOST, step("downed_kill", require=False)], "pass", ""),
        ([KILL_HOST], "inconclusive", "WrongState"),
        ([step("owner_downs")], "inconclusive", "already down"),
    ]
    mishaps([step("boot", env=DOWNABLE), SORA], cases, tmp_path)
    cases = [
        ([pause, step("downed_kill", timeoutMs=500)], "inconclusive", "did not answer"),
        ([KILL_HOST], "inconclusive", "still busy"),
    ]
    mishaps([step("boot", env=DOWNABLE)], cases, tmp_path)


@pytest.mark.parametrize("fixture", [1, 0])
def test_a_guard_revives_a_roxas_who_stayed_down_through_a_room_change(tmp_path, fixture):
    to_hall = [step("warp", world=2, room=19), wait(6000)]
    boot = ROXAS | {"env": {"KH2COOP_DOWNED_SPIKE_FIXTURE": fixture}}
    steps = [boot, boot, *session()[2:], *to_hall, hurt(99, seat=1), wait(500)]
    steps += [step("revive_guard", host=1, friend=0, as_="guard"), *to_hall]
    steps += [step("wait_until", expr="log_count('revive returned', 1) == 1", timeoutMs=30000)]
    steps += [holds("log_count('sitting out in the new room', 1) == 1"), wait(500)]
    played = passes([*steps, step("revive_guard", on=False)], tmp_path, playerDefaults=True)
    assert [e["result"] for e in results(played, "revive_guard")[1]["episodes"]] == ["revived"]
