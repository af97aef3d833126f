"""`judge --log HOST --log FRIEND --scenario FILE`."""

import json

import pytest

import controls.cli
import judge.cli
from judge.testing import HOST, sound
from scenarios.format.loading import BUNDLED
from tests.judge.checks.patterns.lamps import BANNER, lamp
from tests.runner.playing import call, rejudge

LAMPS = [BANNER, lamp("sent", seq=1, mode="on", id="010")], [BANNER, lamp("applied", seq=1)]
BOOTS, WAIT = [{"do": "boot"}, {"do": "boot"}], {"do": "wait"}
SENT = {"seat": 0, "line": "[lamp] sent"}
FOLLOWS = {"do": "check", "name": "follows", "first": SENT, "join": ["seq"]}
FOLLOWS["then"] = {"seat": 1, "line": "[lamp] applied"}
NEVER_SENT = {"do": "check", "name": "never", "what": SENT}
COUNT = "log_count('[lamp] applied', 1)"
SAVE = {"do": "save", "as": "n", "expr": COUNT}


def asserts(expr, do="assert"):
    return {"do": do, "expr": expr}


@pytest.fixture
def arguments(tmp_path):
    def write(steps, logs=LAMPS, **top):
        flags = ["--scenario", tmp_path / "file.yaml"]
        text = steps if isinstance(steps, str) else json.dumps({"steps": steps, **top})
        flags[1].write_text(text)
        for seat, log in enumerate(logs):
            flags += ["--log", tmp_path / f"{seat}.log"]
            flags[-1].write_bytes(log if isinstance(log, bytes) else "\n".join([*log, ""]).encode())
        return flags

    return write


def logs_of(run):
    return [run.data()[seat.log] for seat in run.seats]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([FOLLOWS], "pass"),
        ([NEVER_SENT], "fail"),
        ([SAVE, asserts("saved['n'] == 1")], "pass"),
        ([asserts(f"{COUNT} == 2"), FOLLOWS], "fail pass"),
        ([*BOOTS, WAIT, FOLLOWS, asserts(f"{COUNT} == 1")], "pass pass"),
        ([asserts(f"{COUNT} > 0", "wait_until"), FOLLOWS], "pass pass"),
        ([asserts(f"{COUNT} > 1", "wait_until")], "fail"),
        ([{**NEVER_SENT, "skipIf": f"{COUNT} == 1"}, FOLLOWS], "skipped pass"),
        # What needs the games is not judged, and excuses nothing.
        ([asserts("hp(0) > 0"), FOLLOWS], "inconclusive pass"),
        ([asserts("hp(0) > 0", "wait_until"), NEVER_SENT], "inconclusive fail"),
        ([{**SAVE, "expr": "room(0)"}, asserts("saved.get('n') is None")], "inconclusive"),
        ([{"do": "transition_check", "instances": [0, 1]}], "inconclusive"),
        ([{"do": "check", "name": "hp"}], "inconclusive"),
        (
            [{"do": "open_window", "name": "w"}, asserts("log_count('[lamp]', 0, 'w') == 0")],
            "inconclusive",
        ),
        # These saw only a part of the logs in the run.
        ([asserts(f"{COUNT} == 0"), WAIT], "inconclusive"),
        ([SAVE, WAIT, asserts(f"{COUNT} > saved['n']")], "inconclusive"),
        ([SAVE, WAIT, asserts(f"{COUNT} == saved['n']")], "inconclusive"),
        ([SAVE, WAIT, SAVE, asserts("saved['n'] == 1")], "pass"),
        ([NEVER_SENT, FOLLOWS, WAIT], "inconclusive pass"),
    ],
)
def test_each_test_is_judged_or_said_not_to_be(arguments, steps, expected):
    code, report = rejudge(*arguments(steps))
    tests = [step["status"] for step in report["steps"] if step["do"] != "save"]
    assert tests == expected.split()
    assert report["status"] == next(s for s in ("fail", "inconclusive", "pass") if s in tests)
    assert (code == 0) == (report["status"] == "pass")


def test_the_output_says_what_was_left_out(arguments, tmp_path):
    flags = arguments([*BOOTS, WAIT, FOLLOWS, asserts("hp(0) > 0")])
    _, output, _ = call(judge.cli.main, *flags, "--out", tmp_path / "out")
    assert "3 step(s) that act were left out: boot, wait" in output
    assert "(step 4): not judged on bare logs: hp() needs a run" in output
    assert "hp() needs a run" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


def test_lines_and_expect_are_applied(arguments):
    never = {**NEVER_SENT, "what": {"seat": 1, "line": "[lamp] broke"}}
    assert rejudge(*arguments([never]))[1]["status"] == "inconclusive"
    assert rejudge(*arguments([never], lines=["[lamp] broke"]))[0] == 0
    assert rejudge(*arguments([NEVER_SENT], expect="fail"))[0] == 0
    assert rejudge(*arguments([FOLLOWS], expect="fail"))[0] == 1
    assert rejudge(*arguments([asserts("hp(0) > 0")], expect="inconclusive"))[0] != 0


def test_standing_checks_see_bare_logs_and_can_be_waived(arguments):
    run, verdict = sound.admitted(), [{"do": "coop_verdict"}]
    flags = arguments([*BOOTS, *verdict], logs_of(run))
    applied, plain = rejudge(*flags)[1], rejudge(*flags[2:])[1]
    assert applied["status"] == "pass", applied["error"]
    assert applied["standingChecks"] == plain["standingChecks"]
    assert rejudge(*arguments(verdict, logs_of(run)[::-1]))[1]["status"] != "pass"
    crashed = logs_of(run.log(HOST, "[crash] code=1"))
    assert rejudge(*arguments(BOOTS, crashed))[1]["status"] == "fail"
    waive = [{"rule": "no_game_faulted", "why": "known"}]
    assert rejudge(*arguments(verdict, crashed, waive=waive))[0] == 0


def test_coop_verdict_does_not_blame_a_log_that_stops_too_soon(arguments):
    host, friend = logs_of(sound.admitted())
    cut = friend[: friend.rindex(b"[enemysync] client arrived")]
    assert rejudge(*arguments([{"do": "coop_verdict"}], [host, cut]))[1]["status"] != "fail"


def test_yaml_keeps_where_values_as_typed(arguments):
    what = "{seat: 0, line: '[lamp] sent', where: {mode: on, id: 010}}"
    assert rejudge(*arguments(f"steps: [{{do: check, name: never, what: {what}}}]"))[0] == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"first": {"seat": 0, "line": "lamp sent"}}, "'lamp sent' has no tag"),
        ({"first": {"seat": 0, "line": r"\[lamp\] sent"}}, "not a regular expression"),
        ({"first": {"seat": 2, "line": "[lamp] sent"}}, "seat 2 has no `--log`"),
        ({"first": {"line": "[lamp] sent"}}, "seat: is missing"),
        ({"first": SENT | {"where": {"a": "b c"}}}, "one ASCII word"),
        ({"then": SENT}, "cannot follow itself"),
        ({"join": ["seq="]}, "'seq=' is not a field's name"),
        ({"times": 0}, "at least 1"),
    ],
)
def test_a_bad_check_is_refused_with_its_cause(arguments, change, message):
    code, error = rejudge(*arguments([FOLLOWS | change]))
    assert code != 0
    assert message in error


@pytest.mark.parametrize("main", [judge.cli.main, controls.cli.main])
def test_a_check_with_required_fields_cannot_be_named_alone(main):
    code, _, error = call(main, "run", "--check", "follows")
    assert code == 2
    assert "needs its `first` and `then`" in error


@pytest.mark.slow
@pytest.mark.parametrize("name", ["barrier_normal", "barrier_retry", "barrier_seat_left"])
def test_a_whole_scenario_does_not_fail_on_the_logs_of_its_own_sound_run(sound_run, name):
    file = BUNDLED / f"net_prologue_mansion_{name}.json"
    played = sound_run(file.name)
    logs = ["--log", played.game_log(0), "--log", played.game_log(1)]
    assert rejudge(*logs, "--scenario", file)[1]["status"] == "inconclusive"
