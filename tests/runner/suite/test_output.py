import json
import sys

import runner.cli
from judge.own_checks_file import CHECKS_MODULE
from tests.runner.playing import call, play
from tests.runner.steps.scenes import REVIVABLE, session, step
from tests.runner.suite.conftest import FAILS, NEEDS_READY, PASSES, get_ready


def strict_json(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def test_json_is_one_object_with_each_report_and_nothing_else(shelf):
    shelf.put(a=PASSES, b=FAILS)
    (shelf.folder / "mine.py").write_text("print('my checks')", encoding="utf-8")
    code, stdout, stderr = call(
        runner.cli.main, "set", "--json", "--out", shelf.out, "--checks", "mine.py"
    )
    del sys.modules[CHECKS_MODULE]  # later suites in this process would count it as theirs
    answer = strict_json(stdout)
    reports = [attempt.pop("report") for attempt in answer["attempts"]]
    assert (code, answer) == (1, shelf.summary)
    assert reports == [json.loads((run / "report.json").read_bytes()) for run in shelf.folders()]
    assert "[SIMULATED FAIL] b #1" in stderr and "my checks" in stderr


def test_json_says_why_nothing_was_run(shelf):
    shelf.put(typo=[{"do": "wiat"}], fine=PASSES)
    for args, code, why in [
        (["set/typo.json"], 1, "wiat"),
        (["set/fine.json", "--rig", "absent.yaml"], 3, "absent.yaml"),
    ]:
        ended, stdout, _ = call(runner.cli.main, *args, "--json")
        answer = strict_json(stdout)
        assert (ended, answer["ok"]) == (code, False) and why in answer["error"]


def test_quiet_prints_only_verdicts(shelf):
    shelf.put(a=PASSES, b=FAILS)
    assert shelf.run("set", "-q") == 1
    assert [line.partition(" (")[0] for line in shelf.output.splitlines()] == [
        "[SIMULATED PASS] a #1",
        "[SIMULATED FAIL] b #1",
        "1 of 2 simulated runs as expected",
    ]


def test_stop_on_fail_ends_at_the_first_unexpected_ending_and_can_be_resumed(shelf):
    shelf.put(a={"expect": "fail", "steps": FAILS}, b=FAILS, c=PASSES)
    assert shelf.run("set", "--stop-on-fail") == 1
    assert (shelf.attempts, shelf.summary["notRun"]) == (["a#1 fail", "b#1 fail"], ["c#1"])
    assert shelf.run("set", "--stop-on-fail", "--resume") == 1
    assert shelf.attempts[2:] == ["c#1 pass"]


def test_stop_on_fail_lets_retries_decide(shelf, after_each_run):
    shelf.put(a=NEEDS_READY, b=PASSES)
    assert shelf.run("set", "--stop-on-fail", "--retry", 1) == 4
    assert shelf.attempts == ["a#1 inconclusive", "a#2 inconclusive"]
    after_each_run(get_ready)
    assert shelf.run("set", "--stop-on-fail", "--retry", 1) == 0


def test_saved_is_plain_json_and_the_steps_keep_their_repr(tmp_path):
    values = {
        "{1: (2, 'x'), (3, 4): None}": {"1": [2, "x"], "[3, 4]": None},
        "{10, 9, 'a'}": [9, 10, "a"],
        "[float('nan'), 1.5, True]": [None, 1.5, True],
        "{'a': 1}.keys()": ["a"],
        "range(2)": [0, 1],
        "range(10**12)": "range(0, 1000000000000)",
    }
    played = play([step("save", as_=f"v{n}", expr=e) for n, e in enumerate(values)], tmp_path)
    report = strict_json((played.folder / "report.json").read_bytes())
    assert list(report["saved"].values()) == list(values.values())
    assert report["steps"][0]["result"] == {"v0": "{1: (2, 'x'), (3, 4): None}"}


def test_an_assert_that_holds_shows_its_expression_and_not_its_message(tmp_path):
    played = play([step("assert", expr="exists('/')", message="there is no root")], tmp_path)
    assert played.code == 0
    pages = [(played.folder / name).read_text("utf-8") for name in ("report.md", "report.html")]
    for text in (played.output, *pages):
        assert "exists(" in text and "there is no root" not in text


def test_a_long_wait_says_what_it_is_waiting_for_and_what_it_last_saw(tmp_path):
    steps = [
        *session(env=REVIVABLE),
        step("wait", ms=16_000),
        step("checkpoint", name="hp"),
        step("wait_until", expr="hp(0) == 99", timeoutMs=16_000),
        step("checkpoint", name="downs"),
        step("owner_downs", killWhen="False", timeoutMs=16_000),
    ]
    output = play(steps, tmp_path, "--no-video").output
    assert "15 s, not done yet; the host last logged [" in output
    assert "15 s, waiting for hp(0) == 99; last saw 24 == 99 is False where hp(0) = 24" in output
    assert (
        "15 s, waiting for the friend to be downed and revived; "
        "last saw the host up, the friend up, killWhen false"
    ) in output
