from scenarios.game.save import RANGES, SAVE, party_row
from tests.runner.steps.scenes import SORA, holds, hurt, mishaps, passes, poke, run, step, wait


def statuses(played):
    return {entry["index"]: entry["status"] for entry in played.report["steps"]}


def test_a_failure_skips_to_the_next_checkpoint_and_the_run_still_fails(tmp_path):
    steps = [
        step("checkpoint", name="a"),
        holds("False"),
        wait(1),
        step("checkpoint", name="b"),
        wait(1),
    ]
    played = run(steps, tmp_path)
    assert (played.code, statuses(played)) == (1, {0: "pass", 1: "fail", 3: "pass", 4: "pass"})
    assert played.report["route"]["failures"] == ["a"]


def test_a_failure_before_any_checkpoint_ends_all_but_the_cleanup(tmp_path):
    steps = [holds("False"), step("checkpoint", name="a"), wait(1)]
    played = run(steps, tmp_path, cleanup=[holds("0"), wait(1)])
    assert statuses(played) == {0: "fail", 3: "fail", 4: "pass"}


def test_a_cleanup_that_goes_wrong_is_no_pass(tmp_path):
    assert run([wait(1)], tmp_path, cleanup=[holds("0")]).code == 1


def test_skip_if_skips_when_true_and_its_error_is_inconclusive(tmp_path):
    steps = [
        step("assert", expr="False", skipIf="True"),
        step("wait", ms=5000, skipIf="1"),
        step("wait", ms=2000, skipIf="0"),
        step("wait", skipIf="1 / 0"),
    ]
    played = run(steps, tmp_path)
    assert list(statuses(played).values()) == ["skipped", "skipped", "pass", "inconclusive"]
    assert played.report["seconds"] < 3


def test_waits_commands_and_snapshots(tmp_path):
    munny = {"only": ["munny"]}
    compared = [
        step("progress_snapshot", **munny),
        poke(SAVE + RANGES["munny"].offset, 7, "u8"),
        step("progress_snapshot", as_="after", compare="progress", **munny),
        holds("[d['after'] for d in saved['after']['instances']['0']['diffs']['munny']] == [7]"),
    ]
    cases = [
        ([step("kh2ctl", args=["state"], as_="s"), holds("saved['s']['attached']")], "pass", ""),
        (compared, "pass", ""),
        ([step("wait_until", expr="hp() > 24", timeoutMs=900)], "fail", "timed out after 900 ms"),
        ([step("hit_clone")], "fail", "no clone"),
        ([step("assert", expr="False", setup=True)], "inconclusive", ""),
        ([step("progress_snapshot", compare="progress")], "inconclusive", "does not hold range"),
        ([step("kh2ctl", args=["dance"])], "inconclusive", "was refused"),
        ([step("kh2ctl", argsExpr="'state'")], "inconclusive", "must give a list"),
        (
            [step("press", button="start", ms=150), step("warp", world=5, room=6)],
            "inconclusive",
            "never safe",
        ),
    ]
    mishaps([SORA], cases, tmp_path)


def test_a_window_holds_the_hit_on_a_clone_and_no_other(tmp_path):
    steps = [
        step("boot", env={"KH2COOP_NATIVE_SORA_PRIVATE_STATUS": 1}),
        poke(SAVE + party_row(4) + 1, 0, "u8"),
        step("warp", world=4, room=26),
        hurt(1),
        step("open_window", name="hits"),
        step("hit_clone", amount=5, as_="hit"),
        step("close_window", name="hits"),
        hurt(1),
        holds("log_count('[apply]', window='hits') == 1 and log_count('[apply]') == 3"),
        holds("(hp(), clone()['hp'], saved['hit']['hpAfter']) == (22, 19, 19)"),
    ]
    passes(steps, tmp_path)
