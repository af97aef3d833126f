"""The judge on whole runs: moved, cut short, damaged, or left by the users' present runner."""

import json
import random
import shutil

import pytest

from judge.evidence.loading import load_run
from judge.report.data import report_json
from judge.verdict import judge_run
from tests.runner.playing import rejudge

FLAGSHIP = "net_prologue_mansion_axel_form.json"


@pytest.fixture(scope="module")
def recorded(sound_run):
    return sound_run(FLAGSHIP)


@pytest.fixture
def copy(recorded, tmp_path):
    return shutil.copytree(recorded.folder, tmp_path / "moved é here")


def test_a_moved_folder_without_its_reports_gives_the_runners_report(recorded, copy):
    for conclusion in copy.glob("report.*"):
        conclusion.unlink()
    code, report = rejudge(copy)
    assert code == 0
    for key in ("status", "steps", "checks", "warnings", "seconds", "rig"):
        assert report[key] == recorded.report[key]


def test_other_line_ends_change_nothing(copy):
    for log in copy.glob("*.log"):
        log.write_bytes(log.read_bytes().replace(b"\r\n", b"\n"))
    assert rejudge(copy)[0] == 0


def test_an_altered_log_blames_nobody(recorded, copy):
    log = copy / recorded.game_log(1).name
    log.write_bytes(log.read_bytes().replace(b"cloneObject=803", b"cloneObject=90"))
    code, report = rejudge(copy)
    assert (code, f"{log.name} was edited after the run" in report["error"]) == (4, True)


def test_no_finding_fails_on_a_log_whose_numbers_were_all_changed(copy):
    for log in evidence_files(copy)[1:]:
        whole = log.read_bytes()
        log.write_bytes(whole.translate(bytes.maketrans(b"0123456789", b"1234567890")))
        assert {entry.finding.status for entry in judge_run(load_run(copy)).problems} == {
            "inconclusive"
        }
        log.write_bytes(whole)


def evidence_files(folder):
    return [folder / "journal.jsonl", folder / "relay.log", *sorted(folder.glob("kh2coop*.log"))]


def cut_and_judge(folder, cuts):
    chance = random.Random(4)
    files = evidence_files(folder)
    for _ in range(cuts):
        whole = {path: path.read_bytes() for path in chance.sample(files, chance.choice([1, 1, 2]))}
        for path, data in whole.items():
            size = len(data) - 1
            length = chance.choice([chance.randrange(size), size - chance.randrange(1, 300), 0])
            at_a_line_end = data.rfind(b"\n", 0, length) + 1
            path.write_bytes(data[: chance.choice([length, at_a_line_end])])
        verdict = judge_run(load_run(folder))
        sizes = {path.name: path.stat().st_size for path in whole}
        assert json.loads(report_json(verdict))["status"] == "inconclusive", (
            sizes,
            verdict.problems,
        )
        for path, data in whole.items():
            path.write_bytes(data)
    assert judge_run(load_run(folder)).ok


def test_a_passing_run_cut_short_is_inconclusive(copy):
    cut_and_judge(copy, 60)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        FLAGSHIP,
        "net_prologue_mansion_barrier_timeout",
        "net_prologue_mansion_barrier_retry",
        "net_enemy_target_forward",
        "net_prologue_mansion_hall",
    ],
)
def test_any_passing_run_cut_anywhere_is_inconclusive(name, sound_run):
    cut_and_judge(sound_run(name).folder, 200)


@pytest.mark.slow
def test_the_users_flagship_cut_anywhere_is_inconclusive(shared, sound_run):
    cut_and_judge(sound_run(shared / "samples/scenarios" / FLAGSHIP, video=True).folder, 200)


def test_a_lost_journal_is_not_mistaken_for_an_older_runners_folder(copy):
    (copy / "journal.jsonl").unlink()
    assert rejudge(copy)[1]["error"] == "journal.jsonl is missing"


def test_any_damage_to_the_journal_gives_a_verdict_or_a_clear_error(copy):
    chance = random.Random(9)
    journal = copy / "journal.jsonl"
    lines = [line for line in journal.read_bytes().splitlines() if b'"query"' not in line[:20]]
    kinds = sorted({json.loads(line)["kind"] for line in lines})
    junk = [None, -1, 1e308, "x", [], [[]], {}, {"a": None}, True, "\ud800"]
    for _ in range(60):
        kind = chance.choice(kinds)
        place = chance.choice(
            [n for n, line in enumerate(lines) if f'"{kind}"'.encode() in line[:22]]
        )
        record = json.loads(lines[place])
        record[chance.choice(list(record))] = chance.choice(junk)
        damaged = chance.choice([json.dumps(record).encode()] * 5 + [chance.randbytes(40)])
        journal.write_bytes(b"\n".join([*lines[:place], damaged, *lines[place + 1 :]]))
        code, said = rejudge(copy)
        assert (
            said["status"] if isinstance(said, dict) else (code, "cannot be" in said) == (2, True)
        )


@pytest.fixture
def older_folder(recorded, tmp_path):
    """All that the users' present runner keeps: logs and a report."""
    for log in recorded.folder.glob("*.log"):
        shutil.copy(log, tmp_path)

    def with_status(status, **more):
        report = {"status": status, "instances": recorded.report["instances"], **more}
        (tmp_path / "report.json").write_text(json.dumps(report))
        return tmp_path

    return with_status


def test_an_older_runners_folder_gets_the_checks_that_logs_decide(older_folder):
    code, report = rejudge(older_folder("pass"))
    passed = {check["name"] for check in report["checks"] if check["status"] == "pass"}
    assert code == 0
    assert passed >= {"admission", "hold-no-damage", "coop"}


def test_its_own_pass_is_not_believed_against_its_logs(recorded, older_folder):
    log = older_folder("pass") / recorded.game_log(0).name
    log.write_bytes(log.read_bytes().replace(b"result=accepted", b"result=challenge"))
    assert rejudge(log.parent)[1]["status"] == "fail"


def test_its_own_failure_is_not_turned_into_a_pass(older_folder):
    assert rejudge(older_folder("fail"))[1]["status"] == "inconclusive"


@pytest.mark.parametrize(
    ("result", "status"),
    [
        ({"0": {"presses": 0, "error": "entities failed"}}, "inconclusive"),
        ({"clips": [{"ok": False, "error": None}]}, "inconclusive"),
        ({"exit": 2}, "inconclusive"),
        ({"exit": 3}, "pass"),
        ({"clips": [{"ok": True, "error": None}]}, "pass"),
    ],
)
def test_an_error_that_it_passed_over_is_inconclusive(older_folder, result, status):
    steps = [{"index": 0, "do": "fight", "status": "pass", "result": result}]
    assert rejudge(older_folder("pass", steps=steps))[1]["status"] == status


def test_bare_logs_that_show_a_fault_or_lack_a_seat_do_not_pass(recorded, tmp_path):
    host, friend = recorded.game_log(0), tmp_path / "friend.log"
    code, report = rejudge("--log", host, "--log", friend, "--check", "hold-no-damage")
    assert (code, report["error"]) == (4, "friend.log is missing")
    friend.write_bytes(recorded.game_log(1).read_bytes() + b"[crash] writing a dump\r\n")
    assert rejudge("--log", host, "--log", friend)[0] == 1


@pytest.mark.parametrize(
    ("spoil", "status"),
    [
        (lambda log: log.replace(b"deferred group=1", b"deferred gro"), "inconclusive"),
        (lambda log: log.replace(b"[combat-admission] deferred group=1", b"[other]"), "fail"),
        (lambda log: log[: log.index(b"[combat-admission] deferred")], "inconclusive"),
    ],
)
def test_bare_logs_keep_the_barriers_checks_when_the_holds_start_is_lost(
    recorded, tmp_path, spoil, status
):
    host = tmp_path / "host.log"
    host.write_bytes(spoil(recorded.game_log(0).read_bytes()))
    report = rejudge("--log", host, "--log", recorded.game_log(1))[1]
    assert report["status"] == status
    assert "admission: " in " ".join([report["error"], *report["notShown"]])


def test_bare_logs_of_a_timeout_do_not_fail_because_the_friends_is_cut(sound_run, tmp_path):
    played = sound_run("net_prologue_mansion_barrier_timeout.json")
    timeout = "--check", "admission-timeout"
    whole, friend = played.game_log(1).read_bytes(), tmp_path / "friend.log"
    friend.write_bytes(whole[: whole.index(b"[combat-admission] client ack")])
    assert rejudge("--log", played.game_log(0), "--log", played.game_log(1))[0] == 0
    assert rejudge("--log", played.game_log(0), "--log", friend)[0] == 0
    assert rejudge("--log", played.game_log(0), "--log", friend, *timeout)[0] == 4


def test_bare_logs_do_not_blame_the_mod_for_a_seat_that_left(sound_run):
    played = sound_run("net_prologue_mansion_barrier_seat_left.json")
    code, report = rejudge("--log", played.game_log(0), "--log", played.game_log(1))
    assert code == 0
    assert report["checks"][0]["message"].endswith("until `seat-left`")


def test_swapped_bare_logs_are_named(recorded):
    report = rejudge("--log", recorded.game_log(1), "--log", recorded.game_log(0))[1]
    assert "the logs are swapped" in report["error"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_bare_logs_are_judged_however_they_were_saved(recorded, tmp_path, encoding):
    flags = []
    for seat in (0, 1):
        (tmp_path / str(seat)).mkdir()
        text = recorded.game_log(seat).read_bytes().decode()
        (tmp_path / str(seat) / "game.log").write_bytes(text.encode(encoding))
        flags += ["--log", tmp_path / str(seat) / "game.log"]
    assert rejudge(*flags, "--check", "admission")[0] == 0
    assert rejudge(*flags, "--check", "save-identity")[0] == 4
