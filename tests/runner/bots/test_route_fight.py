from itertools import pairwise

import pytest

from scenarios.game.memory import REACTION_COMMAND, SAVE_REACTION
from tests.runner.bots.routes import TO_HALL, buttons, notes, pilot
from tests.runner.steps.scenes import (
    REVIVABLE,
    ROXAS,
    SORA,
    TO_SHADOWS,
    calls,
    holds,
    hurt,
    mishaps,
    passes,
    poke,
    run,
    session,
    step,
    wait,
    warned,
)

IN_HALL = step(
    "wait_until", expr="len(enemy_hps()) == 4 and log_count('load complete') > 1", timeoutMs=30000
)


def test_the_pilot_clears_a_room_and_takes_any_reaction_but_save(tmp_path):
    def bout(name, code):
        offer = poke(REACTION_COMMAND.offset, code, "u16")
        return [*TO_SHADOWS, offer, pilot(tmp_path, name, step("fight")), holds("not enemy_hps()")]

    played = passes([SORA, *bout("save", SAVE_REACTION), *bout("react", 9)], tmp_path)
    assert not notes(played, "save", "react")
    times = [row["t"] for row in notes(played, "react", "react")]
    assert len(times) > 1 and all(b - a >= 0.8 for a, b in pairwise(times))
    assert buttons(calls(played, "pilot"))[:4] == ["r1", "cross", "cross", "cross"]


@pytest.mark.parametrize("escape", [True, False])
def test_a_hurt_pilot_backs_off_and_heals(tmp_path, escape):
    fight = step("fight", escape=escape, heal={"keys": ["SHIFT", "UP"], "max": 1})
    flight = pilot(tmp_path, "hurt", fight, background=True)
    played = passes([SORA, *TO_SHADOWS, flight, wait(1000), hurt(13), step("pilot_wait")], tmp_path)
    assert bool(notes(played, "hurt", "retreat")) == escape
    assert [button for button in buttons(calls(played, "pilot")) if button in ("l1", "up")] == [
        "l1",
        "up",
    ]


@pytest.mark.parametrize(
    ("fields", "guard"),
    [({}, "square"), ({"guard": "C"}, "l2"), ({"guard": False}, None), ({"guard": None}, None)],
)
def test_a_pilot_that_was_just_hit_guards_after_its_attacks(tmp_path, fields, guard):
    flight = pilot(tmp_path, "bot", step("fight", escape=False, **fields), background=True)
    steps = [SORA, *TO_SHADOWS, flight, wait(3000), hurt(2), step("pilot_wait")]
    played = passes(steps, tmp_path)
    held = [args for args in calls(played, "pilot") if "300" in args]
    assert set(buttons(held)) == ({guard} if guard else set())
    pressed = buttons(calls(played, "pilot"))
    assert all(before == "cross" for before, button in pairwise(pressed) if button == guard)
    assert len(held) < pressed.count("cross") // 3
    if guard == "square":
        assert "not modelled" not in played.game_log(0).read_text()


@pytest.mark.parametrize(
    ("fields", "top", "words"),
    [
        ({"retryFrom": 0}, {}, None),
        ({}, {}, "no retryFrom"),
        ({"retryFrom": 0, "retries": 0}, {}, "leaves no retry"),
        ({"retryFrom": 0}, {"retries": 0}, "leaves no retry"),
    ],
)
def test_a_game_over_is_continued_from_while_retries_last(tmp_path, fields, top, words):
    fight = step("fight", timeoutSec=200, **fields)
    flight = pilot(tmp_path, "hall", *TO_HALL, fight, top=top, background=True)
    played = run([ROXAS, flight, IN_HALL, wait(6000), hurt(99), step("pilot_wait")], tmp_path)
    if words:
        assert played.code == 4 and words in played.report["error"]
    else:
        assert played.code == 0 and warned(played, "took Continue")
        assert [row["number"] for row in notes(played, "hall", "step")] == [0, 1, 2, 0, 1, 2]


def test_a_pilot_revives_its_peer_and_is_stuck_if_nobody_revives_it(tmp_path):
    rescue = pilot(tmp_path, "rescue", step("fight"), revivePeer=1, reviveHoldMs=1200)
    alone = pilot(tmp_path, "alone", step("fight", downedSec=2))
    cases = [
        ([step("downed_kill", instance=1), rescue, holds("hp(1) > 0")], "pass", ""),
        ([step("downed_kill"), alone], "inconclusive", "nobody revived it within 2 s"),
    ]
    played = mishaps(session(env=REVIVABLE), cases, tmp_path)
    assert ["player-press", "--button", "triangle", "--duration-ms", "1200"] in calls(
        played, "pilot"
    )
