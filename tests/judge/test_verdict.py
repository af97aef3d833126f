import json
import shutil

import pytest

from tests.judge.journals import Run
from tests.runner.playing import rejudge

HP_LINE = "[hp] frame 1 victim=M_EX990 type=4 actor=00007FF600001000 idx=0 delta=-4 react=0 -> 9"
VETO = "[enemy-target] veto frame=1 attacker=7FF600002000 objectId=302 amount=3"


@pytest.fixture
def run(tmp_path):
    return Run(tmp_path / "run").log(0, "started").log(1, "started")


def outcome(report):
    return report["status"], report["cause"]


def test_an_assert_is_recomputed_from_its_reads_and_not_from_its_stored_result(run):
    said_true = {"result": {"value": "True"}}
    run.step("assert", [["room", 0, "", [4, 1]]], said_true, expr="room() == (4, 26)")
    report = run.judge()
    assert outcome(report) == ("fail", None)
    assert report["steps"][2]["details"][0] == "(4, 1) == (4, 26) is False"


def test_a_log_is_counted_as_it_stood_at_the_step(run):
    run.log(0, "x").step("assert", expr="log_count('x') == 1").log(0, "x")
    assert outcome(run.judge()) == ("pass", None)


def test_a_window_hides_older_lines(run):
    scenes = {"observed": []}
    run.log(0, "x").step("open_window", end=scenes, name="w")
    run.step("assert", expr="log_count('x', 0, 'w') == 0").log(0, "x")
    run.step("close_window", end=scenes, name="w").log(0, "x")
    run.step("assert", expr="len(log_matches('x', window='w')) == 1 and log_count('x') == 3")
    assert outcome(run.judge()) == ("pass", None)


@pytest.mark.parametrize("expr", ["log_count('boom') == 0", "not log_matches('boom')"])
def test_an_empty_or_missing_log_is_not_the_absence_of_a_line(tmp_path, run, expr):
    assert outcome(Run(tmp_path / "empty").step("assert", expr=expr).judge())[1] == "evidence"
    folder = run.step("assert", expr=expr).write()
    assert rejudge(folder)[0] == 0
    (folder / "host.log").unlink()
    assert outcome(rejudge(folder)[1]) == ("inconclusive", "evidence")


@pytest.mark.parametrize("is_bare", [False, True])
def test_a_line_past_the_limit_is_named(run, is_bare):
    folder = run.log(0, "x" * 2**24, "more").step("assert", expr="not log_count('boom')").write()
    bare = ["--log", folder / "host.log", "--log", folder / "friend.log"]
    report = rejudge(*(bare if is_bare else [folder]))[1]
    assert outcome(report) == ("inconclusive", "evidence")
    assert "line 2 of host.log is longer than the limit of 16 MB" in report["error"]


def test_a_missing_relay_log_is_not_the_absence_of_a_desync(run):
    run.log(0, "[enemysync] host arrived epoch=1 room=02/15 door=0 map=0 btl=0 evt=0")
    run.log(1, "[enemysync] client arrived epoch=1 room=02/15 door=0 map=0 btl=0 evt=0")
    report = run.step("coop_verdict").judge()
    assert outcome(report) == ("inconclusive", "evidence")
    assert "relay.log" in report["error"]


@pytest.mark.parametrize(
    ("lines", "expr", "status"),
    [
        (39, "log_count('[hp] frame 9 ') == 0", "pass"),
        (40, "log_count('[hp] frame 9 ') == 0", "inconclusive"),
        (40, r"not log_matches(r'\[hp\] .*victim=P_')", "inconclusive"),
        (40, "log_count('[hp] frame 9 ') > 0", "inconclusive"),
        (40, "log_count('victim=P_EX100 type=0') == 0", "inconclusive"),
        (40, r"not log_matches(r'(?P<tag>\[\w+\]) frame \d+ victim=P_')", "inconclusive"),
        (39, "log_count('victim=P_EX100 type=0') == 0", "pass"),
        (40, "log_count('no such victim=') == 0", "pass"),
        (40, "log_count('[hp] ') > 0", "pass"),
        (40, "log_count('[apply] ') == 0", "pass"),
    ],
)
def test_no_such_line_is_not_concluded_once_its_budget_is_spent(run, lines, expr, status):
    assert run.log(0, *[HP_LINE] * lines).step("assert", expr=expr).judge()["status"] == status


def test_no_new_line_is_not_concluded_through_a_saved_count_either(run):
    run.log(0, *[HP_LINE] * 40).step("save", expr="log_count('[hp] ')", **{"as": "before"})
    report = run.step("assert", expr="log_count('[hp] ') == saved['before']").judge()
    assert outcome(report) == ("inconclusive", "evidence")
    assert "40 `[hp]` lines" in report["error"]


@pytest.mark.parametrize(("vetoes", "status"), [(64, "pass"), (65, "inconclusive")])
def test_a_stats_counter_can_show_that_nothing_was_left_out(run, vetoes, status):
    run.log(1, *[VETO] * 64, f"[enemy-target] stats frame=9 role=2 vetoes={vetoes}")
    run.step("assert", expr="log_count('[enemy-target] veto ', 1) == 64")
    assert run.judge()["status"] == status


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"expr": "False"}, ("fail", None)),
        ({"expr": "False", "setup": True}, ("inconclusive", "setup")),
        ({"expr": "False", "message": "SETUP FAILURE, rerun"}, ("inconclusive", "setup")),
        ({"expr": "False", "message": "HARNESS FAILURE: x"}, ("inconclusive", "harness")),
        ({"expr": "False", "message": "EVIDENCE FAILURE"}, ("inconclusive", "evidence")),
        ({"expr": "[][0]"}, ("inconclusive", "harness")),
        ({"expr": "room() == (1, 1)"}, ("inconclusive", "evidence")),
    ],
)
def test_only_the_mods_own_failures_are_a_fail(run, fields, expected):
    report = run.step("assert", **fields).judge()
    assert outcome(report) == expected
    assert report["steps"][2]["status"] == expected[0]


@pytest.mark.parametrize(("team", "said"), [(0, True), (1, False)])
def test_a_failed_assert_says_if_a_seat_was_left_on_team_zero(run, team, said):
    run.add("aid", name="protect", seat=1, on=True).add("aid", name="protect", seat=1, on=False)
    report = run.add("sample", seat=1, changes={"team": team}).step("assert", expr="False").judge()
    assert any("friend was still on team 0" in line for line in report["warnings"]) == said


def test_a_derailed_run_does_not_blame_the_mod(run):
    run.add("warning", message="the pilot got stuck", derails=True)
    report = run.step("wait_until", expr="False").judge()
    assert outcome(report) == ("inconclusive", "setup")
    assert "the pilot got stuck" in report["error"]


@pytest.mark.parametrize(("ordered", "status"), [(True, "fail"), (False, "inconclusive")])
def test_a_party_wipe_derails_unless_it_was_ordered(run, ordered, status):
    run.step("downed_kill" if ordered else "wait").log(0, "[downed] full party down episode=1")
    assert run.step("assert", expr="False").judge()["status"] == status


def test_an_early_release_is_a_fail_and_not_a_missed_window(run):
    lease = "incarnation=1 load=6 transition=5 room=02/14 btl=137 event=7FF612345670"
    rest = "owned=18 seats=1 deadlineMs=15000 challenge=0A1B2C3D4E5F6071"
    end = (
        "incarnation=1 outcome=all-arrived failed=0 elapsedMs=16 epoch=5 load=6 transition=5 "
        "deferred=3 owned=18 released=1B missingSeats=0 seats=1/1 mask=0000001B event=0 menu=255 "
        "challenge=0A1B2C3D4E5F6071"
    )
    run.log(
        0,
        f"[combat-admission] deferred group=0 caller=3ACC03 {lease} mask=00000003 {rest}",
        f"[combat-admission] deferred group=1 caller=3ACC0D {lease} mask=0000001B {rest}",
        "[combat-admission] published epoch=5 incarnation=1 bound=1",
        f"[combat-admission] decided {end}",
        f"[combat-admission] released admitted {end}",
    )
    report = run.step("assert", expr="False", message="SETUP FAILURE: missed the hold").judge()
    assert report["status"] == "fail"
    assert [check["name"] for check in report["checks"] if check["status"] == "fail"] == [
        "admission"
    ]


def test_precedence_is_protected_files_then_crash_then_fail(run):
    run.step("assert", expr="False")
    run.add("trouble", status="crash", cause=None, message="gone", endsRun=True, bundle=[])
    assert rejudge(run.write())[0] == 2
    run.add("digests", of="saves", files={"a": "1"}).add("digests", of="saves", files={"a": "2"})
    code, report = rejudge(run.write())
    assert (code, report["error"]) == (1, "protected files changed: a")


def test_a_failed_clip_keeps_a_run_from_passing(run):
    run.add("clip", file="a.mp4", seat=0, seconds=1, fps=30)
    run.add("filmed", file="a.mp4", start=None, error="Busy")
    assert outcome(run.judge()) == ("inconclusive", "evidence")


@pytest.mark.parametrize(
    ("expect", "expr", "code", "status"),
    [
        ("fail", "False", 0, "fail"),
        ("fail", "not runtime_log()", 1, "fail"),
        ("crash", "False", 1, "fail"),
    ],
)
def test_an_expected_status_decides_the_exit_code(tmp_path, expect, expr, code, status):
    found, report = rejudge(Run(tmp_path, expect=expect).step("assert", expr=expr).write())
    assert (found, report["status"]) == (code, status)


@pytest.mark.parametrize(("reached", "code"), [(True, 0), (False, 2)])
def test_an_expected_crash_must_be_the_one_that_was_forced(tmp_path, reached, code):
    run = Run(tmp_path, expect="crash")
    run.step("crash") if reached else run.plan["steps"].append({"do": "crash"})
    run.add("trouble", status="crash", cause=None, message="gone", endsRun=True, bundle=[])
    assert rejudge(run.write())[0] == code


def edited(run, tmp_path, change):
    folder = run.write()
    plan = json.loads(json.dumps(run.plan))
    change(plan["steps"])
    (tmp_path / "edited.json").write_text(json.dumps(plan))
    return rejudge(folder, "--scenario", tmp_path / "edited.json")[1]


def test_a_wrong_assert_can_be_mended_without_a_new_run(run, tmp_path):
    run.step("assert", [["room", 0, "", [4, 26]]], expr="room() == (4, 62)")
    report = edited(run, tmp_path, lambda steps: steps[2].update(expr="room()[1] == 26"))
    assert outcome(report) == ("pass", None)


@pytest.mark.parametrize(
    ("expr", "status", "words"),
    [
        ("log_count('early') == 1 and log_count('late') == 0", "pass", ""),
        ("log_count('late') == 1", "fail", "step 3"),
        ("len(actors(1)) > 0", "inconclusive", "did not record actors(seat 1)"),
    ],
)
def test_an_added_assert_is_judged_at_its_place(run, tmp_path, expr, status, words):
    run.log(0, "early").step("wait").log(0, "late").step("wait")
    report = edited(run, tmp_path, lambda steps: steps.insert(3, {"do": "assert", "expr": expr}))
    assert report["status"] == status
    assert words in report.get("error", "")


@pytest.mark.parametrize(
    "change",
    [
        lambda steps: steps[2].update(ms=5),
        lambda steps: steps.pop(),
        lambda steps: steps.append({"do": "wait"}),
    ],
)
def test_a_step_that_acts_cannot_be_edited_after_the_fact(run, tmp_path, change):
    assert outcome(edited(run.step("wait"), tmp_path, change)) == ("inconclusive", "evidence")


def test_mending_an_assert_does_not_pass_the_steps_that_never_ran(run, tmp_path):
    run.step("assert", expr="False").plan["steps"].append({"do": "wait"})
    report = edited(run, tmp_path, lambda steps: steps[2].update(expr="not runtime_log()"))
    assert report["error"] == "step 3 (wait): the run ended before this step"


def test_a_zipped_run_is_judged_like_its_folder(run, tmp_path):
    folder = run.log(0, "x").step("assert", expr="log_count('x') == 1").write()
    archive = shutil.make_archive(tmp_path / "sent", "zip", folder.parent, folder.name)
    assert rejudge(archive)[0] == 0


def test_a_journal_cannot_name_a_file_outside_its_folder(run, tmp_path):
    (tmp_path / "secret.log").write_text("x\n")
    run.add("seat", pid=9, log="../secret.log", env={}).add("log", log="../secret.log")
    run.add("mark", log="../secret.log", lines=1, tail=0).step("launch")
    report = run.step("assert", expr="log_count('x', 2) == 1").judge()
    assert "../secret.log is missing" in report["error"]


def test_a_newer_journal_is_refused_by_name(run):
    journal = run.write() / "journal.jsonl"
    journal.write_text(journal.read_text().replace('"version": 1', '"version": 99'))
    code, message = rejudge(journal.parent)
    assert (code, "upgrade twoseat" in message) == (2, True)


def test_a_folder_that_is_no_run_is_bad_usage(tmp_path):
    code, message = rejudge(tmp_path)
    assert (code, "not a run folder" in message) == (2, True)
