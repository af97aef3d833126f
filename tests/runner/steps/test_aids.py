from tests.runner.steps.scenes import (
    SORA,
    TO_SOLDIERS,
    holds,
    hurt,
    mishaps,
    passes,
    run,
    spoil_tool,
    step,
    wait,
    warned,
)

ASSISTED = {"testOnly": ["player_hp_refill"]}


def test_protect_keeps_a_seat_from_harm_across_rooms_and_off_leaves_the_team(tmp_path):
    steps = [
        SORA,
        *TO_SOLDIERS,
        wait(8000),
        holds("hp() == 24"),
        step("protect", on=False),
        holds("me()['team'] == 0"),
        *TO_SOLDIERS,
        step("wait_until", expr="hp() < 24", timeoutMs=15000),
    ]
    played = passes(steps, tmp_path, protect=[0])
    assert played.report["standInProtected"]["instances"] == [0]
    assert played.report["warnings"] == []


def test_a_refused_protection_is_inconclusive(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "poke")
    report = run([SORA, step("protect"), wait(100)], tmp_path).report
    assert (report["status"], report["cause"]) == ("inconclusive", "setup")
    assert "could not be protected" in report["error"]


def test_hp_assist_refills_only_while_on_and_marks_the_run(tmp_path):
    steps = [
        SORA,
        step("hp_assist", seats=[0]),
        hurt(15),
        wait(600),
        holds("hp() == 24"),
        step("hp_assist", on=False, seats=[0]),
        holds(
            "saved['hp_assist']['refills'] == 1 and saved['hp_assist']['events'][0]['before'] == 9"
        ),
        hurt(15),
        wait(600),
        holds("hp() == 9"),
    ]
    played = passes(steps, tmp_path, **ASSISTED)
    assert played.report["assisted"] is True
    assert (played.folder / "ASSISTED.json").is_file()


def test_aids_that_are_misused_or_break(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "poke", "i32")
    cases = [
        ([step("hp_assist", on=False, seats=[0])], "inconclusive", "already off"),
        ([step("protect", afterPilot=True)], "inconclusive", "has not had one"),
        ([step("hp_assist", seats=[0]), hurt(15), wait(600)], "pass", ""),
    ]
    assert warned(mishaps([SORA], cases, tmp_path, **ASSISTED), "a background bot stopped")
