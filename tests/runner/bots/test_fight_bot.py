from tests.runner.steps.scenes import (
    SORA,
    TO_SHADOWS,
    holds,
    mishaps,
    passes,
    read_json,
    run,
    spoil_tool,
    step,
    warned,
)


def test_a_fight_ends_when_the_room_is_clear_and_samples_on_the_way(tmp_path):
    sample = {"expr": "enemy_hps()[4][1]", "everyMs": 500}
    steps = [
        SORA,
        *TO_SHADOWS,
        step("fight", seconds=60, sample=sample),
        holds("(saved['fight']['0']['enemiesStart'], saved['fight']['0']['enemiesEnd']) == (5, 0)"),
        holds("saved['fight_samples'][0]['value'] == 20 and 'error' in saved['fight_samples'][-1]"),
    ]
    played = passes(steps, tmp_path)
    assert not played.report["warnings"]
    assert len(read_json(played.folder / "fight_samples.json")) > 5


def test_a_fight_that_runs_out_of_time_warns_and_an_unmet_until_derails(tmp_path):
    cases = [
        ([step("fight", seconds=1), holds("not enemy_hps()")], "fail", ""),
        (
            [
                step("fight", seconds=60, until="len(enemy_hps()) < 5"),
                holds("saved['fight']['until']['reached']"),
            ],
            "pass",
            "",
        ),
        ([step("fight", seconds=1, until="False"), holds("False")], "inconclusive", "never came"),
    ]
    assert warned(mishaps([SORA, *TO_SHADOWS], cases, tmp_path), "ran out of time after 1 s")


def test_a_fighter_that_errored_is_inconclusive(tmp_path, monkeypatch):
    spoil_tool(monkeypatch, "square")
    report = run([SORA, *TO_SHADOWS, step("fight", button="square")], tmp_path).report
    assert report["status"] == "inconclusive" and "fighter stopped" in report["error"]
