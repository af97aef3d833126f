from pathlib import Path

import pytest

from controls.catalogue import CONTROLS
from judge.testing import (
    FRIEND,
    HOST,
    RELAY,
    EditableRun,
    SyntheticRun,
    assert_each_rule_can_fail,
    judge_logs,
    outcome,
    play_simulated,
    report_on,
    sound,
)
from scenarios.format.checks import AdmissionExit, SaveIdentity
from scenarios.game.save import form_row
from tests.runner.playing import rejudge

ROW = form_row(10) + 2


def logs(run):
    return run.texts(HOST), run.texts(FRIEND)


@pytest.mark.parametrize("run", [sound.admitted(), sound.admitted().drop(HOST, "ack slot")])
def test_judge_logs_gives_what_the_command_prints(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    host, friend, relay = (data.decode() for data in run.data().values())
    for name, text in {"host.log": host, "friend.log": friend, "relay.log": relay}.items():
        Path(name).write_text(text, "utf-8", newline="")
    flags = "--log", "host.log", "--log", "friend.log", "--relay-log", "relay.log"
    printed = rejudge(*flags, "--check", "admission")[1]
    assert judge_logs(host, friend, checks=["admission"], relay=relay) == printed


@pytest.mark.parametrize(
    ("check", "status"),
    [
        ("admission-exit", "pass"),
        (AdmissionExit, "pass"),
        ({"name": "admission-exit", "outcome": "all-arrived"}, "pass"),
        ({"do": "check", "name": "admission-exit", "outcome": "deadline"}, "fail"),
        (AdmissionExit(outcome="deadline"), "fail"),
    ],
)
def test_a_check_is_a_name_an_object_a_class_or_an_instance(check, status):
    assert judge_logs(*logs(sound.admitted()), [check])["status"] == status


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda: judge_logs("", "", ["admision"]), "did you mean 'admission'"),
        (lambda: judge_logs("", "", "admission"), "must be a list"),
        (lambda: judge_logs("", "", [len]), "a check is a name"),
        (lambda: judge_logs("", "", [{"name": "hp", "zzz": 1}]), "hp: field zzz: unknown"),
        (lambda: judge_logs("", "", [SaveIdentity(rows=[])]), "at least one range"),
        (lambda: judge_logs(Path("host.log"), ""), "not its path"),
        (lambda: sound.admitted().drop(RELAY, "typo"), "no line of log 'relay' has 'typo'"),
        (lambda: sound.admitted().swap(HOST, "epoch", "", "typo"), "'epoch' and 'typo'"),
        (lambda: sound.save_rows().flip_save_bit(HOST, ROW, "typo"), "never observed 'typo'"),
        (lambda: sound.save_rows().flip_save_bit(HOST, 1, "rows"), "no read of seat 0's SAVE"),
        (lambda: play_simulated("any", "", fault="typo"), "unknown fault 'typo'"),
    ],
)
def test_a_mistake_in_a_test_is_named(mistake, said):
    with pytest.raises((TypeError, ValueError), match=said):
        mistake()


def test_a_failure_shows_the_judges_message(caplog):
    report = report_on(sound.admitted().drop(HOST, "ack slot"))
    message = report["checks"][0]["message"]
    assert message in caplog.text
    assert report.expect("fail", "released_only_after_every_ack") is report
    for wrong in (["pass"], ["fail", "another_rule"]):
        with pytest.raises(AssertionError, match=message):
            report.expect(*wrong)


@pytest.mark.parametrize(
    "build",
    [
        sound.admitted,
        sound.timed_out,
        sound.retried,
        sound.encounter,
        sound.mirrored,
        sound.forwarded,
        sound.boss_fight,
        sound.save_rows,
    ],
)
def test_a_sound_run_passes_as_a_whole(build):
    report_on(build()).expect("pass")


def test_one_bit_of_a_save_row_fails():
    report_on(sound.save_rows(), ["save-identity"]).expect("pass")
    run = sound.save_rows().flip_save_bit(FRIEND, ROW, "rows")
    report_on(run, ["save-identity"]).expect("fail", "SAVE+0x34EE")


def test_a_recorded_run_takes_the_same_edits_and_its_folder_stays(tmp_path):
    folder = play_simulated("net_prologue_mansion_axel_form", tmp_path)
    no_ack = EditableRun(folder).drop(HOST, "ack slot")
    assert outcome("admission", no_ack) == "fail released_only_after_every_ack"
    report_on(EditableRun(folder).double(HOST, "released admitted")).expect("fail")
    assert not any("decided" in t for t in EditableRun(folder).cut(HOST, "decided").texts(HOST))
    window = no_ack.evidence().windows()[0].name
    report_on(EditableRun(folder).flip_save_bit(FRIEND, ROW, window)).expect("fail", "0x34EE")
    report_on(folder).expect("pass", "SIMULATED")


def test_a_new_line_can_be_missed_once_the_build_is_said_to_log_it():
    first, then = {"seat": HOST, "line": "[lamp] sent"}, {"seat": FRIEND, "line": "[lamp] lit"}
    check = {"name": "follows", "first": first, "then": then, "withinMs": 500}
    host, friend = ["[lamp] sent tickMs=100"], ["[x] y tickMs=1", "[x] y tickMs=9000"]
    for can_log, status in ([], "inconclusive"), (["[lamp] lit"], "fail"):
        judge_logs(host, friend, [check], can_log=can_log).expect(status)
        run = SyntheticRun(can_log=can_log).log(HOST, *host).log(FRIEND, *friend).wait(6)
        report_on(run, [check]).expect(status)


def test_a_list_of_steps_is_played(tmp_path):
    steps = [{"do": "boot"}, {"do": "assert", "expr": "hp(0) < 0"}]
    report_on(play_simulated(steps, tmp_path / "new")).expect("fail", "hp(0) < 0")


def test_a_rule_is_shown_to_fail_by_a_control_or_by_a_run(monkeypatch):
    good = sound.save_rows()
    bad = sound.save_rows().flip_save_bit(HOST, ROW, "rows")
    assert_each_rule_can_fail("save-identity", good)
    with pytest.raises(AssertionError, match="passes on none of the runs\nfail: host's"):
        assert_each_rule_can_fail("save-identity", bad)
    monkeypatch.setattr(type(CONTROLS[0]), "spoiled", lambda self, evidence, check: evidence)
    with pytest.raises(AssertionError, match="is missed: expected fail"):
        assert_each_rule_can_fail("save-identity", good, bad)
    monkeypatch.setattr(type(CONTROLS[0]), "is_for", lambda self, check: False)
    unread = sound.save_rows()
    unread.steps[-1].record["observed"][HOST]["save"] = []
    assert_each_rule_can_fail("save-identity", good, bad, unread)
    with pytest.raises(AssertionError, match=r"^no control and no run makes the rule bytes_are_"):
        assert_each_rule_can_fail("save-identity", good, unread)
