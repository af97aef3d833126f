"""Logs that are edited after the run, or deleted during it."""

import asyncio
import re
import shutil

import pytest

from judge.evidence.loading import load_run
from judge.verdict import judge_run
from runner.rig.live.output import FollowedLog
from runner.rig.simulated.rig import SimulatedRig
from tests.runner.playing import play, rejudge
from tests.runner.steps.scenes import holds, step, wait

LAUNCH = step("launch", mute=False)
HOOKED = "log_count('hook installed', {}) > 0"
EDITS = {
    "a word": lambda data: data.replace(b"installed", b"uninstall"),
    "a line put in": lambda data: b"hello\r\n" + data,
    "a line added": lambda data: data + b"hello\r\n",
    "two lines swapped": lambda data: re.sub(rb"(.*\n)(.*\n)", rb"\2\1", data, count=1),
}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Steps 3 and 4 read the friend's log, and step 5 fails on the host's."""
    steps = [LAUNCH, LAUNCH, wait(500), step("save", expr=HOOKED.format(1), **{"as": "hooked"})]
    steps += [holds("saved['hooked']"), holds(f"not {HOOKED.format(0)}")]
    return play(steps, tmp_path_factory.mktemp("logs"))


@pytest.fixture
def logs(recorded, tmp_path):
    folder = shutil.copytree(recorded.folder, tmp_path / "run")
    return [folder / recorded.game_log(seat).name for seat in (0, 1)]


def statuses(log):
    return [step.finding.status for step in judge_run(load_run(log.parent)).steps[3:]]


def rewrite(path, edit):
    path.write_bytes(edit(path.read_bytes()))


@pytest.mark.parametrize("edit", EDITS)
def test_only_what_reads_an_edited_log_is_inconclusive(logs, edit):
    assert statuses(logs[0]) == ["pass", "pass", "fail"]
    rewrite(logs[0], EDITS[edit])
    assert statuses(logs[0]) == ["pass", "pass", "inconclusive"]
    code, report = rejudge(logs[0].parent)
    assert (code, f"{logs[0].name} was edited after the run" in report["error"]) == (4, True)


def test_a_line_taken_out_does_not_shift_what_an_earlier_step_saw(tmp_path):
    warp = step("warp", world=4, room=26)
    played = play([step("boot"), holds(HOOKED.format(0)), warp], tmp_path)
    rewrite(played.game_log(0), lambda data: re.sub(rb".*hook installed.*\n", b"", data))
    code, report = rejudge(played.folder)
    assert (played.code, code, "was edited" in report["error"]) == (0, 4, True)


def test_a_value_saved_from_an_edited_log_decides_nothing(logs):
    rewrite(logs[1], EDITS["a word"])
    assert statuses(logs[1])[:2] == ["inconclusive", "inconclusive"]


def test_a_failure_stands_when_another_log_is_edited(tmp_path):
    played = play([LAUNCH, LAUNCH, wait(500), holds(f"not {HOOKED.format(0)}")], tmp_path)
    rewrite(played.game_log(1), EDITS["a word"])
    assert rejudge(played.folder)[0] == 1


@pytest.mark.parametrize("ending", [b"\n", b"\r\r\n"])
def test_other_line_endings_are_no_edit(logs, ending):
    for log in logs:
        rewrite(log, lambda data: data.replace(b"\r\n", ending))
    assert statuses(logs[0]) == ["pass", "pass", "fail"]


def test_a_killed_runs_log_may_be_longer_than_its_marks_but_not_different(logs):
    rewrite(logs[0].with_name("journal.jsonl"), lambda data: data[: data.rindex(b'{"kind":"clo')])
    rewrite(logs[0], EDITS["a line added"])
    assert statuses(logs[0])[-1] == "fail"
    rewrite(logs[0], EDITS["a word"])
    assert statuses(logs[0])[-1] == "inconclusive"


def test_a_journal_without_checksums_is_judged_and_still_shows_added_lines(logs):
    rewrite(logs[0].with_name("journal.jsonl"), lambda data: re.sub(rb',"crc":\d+', b"", data))
    assert statuses(logs[0])[-1] == "fail"
    rewrite(logs[0], EDITS["a line put in"])
    assert statuses(logs[0])[-1] == "inconclusive"


@pytest.mark.parametrize("which", ["game's log", "run's copy"])
@pytest.mark.parametrize("expr", ["log_count('late line') == 1", "log_matches('late line')"])
def test_a_log_deleted_during_the_run_is_named(which, expr, tmp_path, monkeypatch):
    source = tmp_path / "game.log"
    source.write_bytes(b"[wrap] hook installed\r\n")

    async def delete_once_waiting(rig):
        await asyncio.sleep(0.5)
        (journal,) = tmp_path.glob("runs/*/journal.jsonl")
        if b'"kind":"eval"' in journal.read_bytes() and not deleted:
            deleted.append(source if which == "game's log" else next(journal.parent.glob("*.log")))
            try:
                deleted[0].unlink()
            except PermissionError:
                pytest.skip("Windows does not let the open copy be deleted")

    deleted = []
    monkeypatch.setattr(SimulatedRig, "open_log", lambda rig, path: FollowedLog(source))
    monkeypatch.setattr(SimulatedRig, "wait_for_output", delete_once_waiting)
    played = play([LAUNCH, step("wait_until", expr=expr, timeoutMs=20_000)], tmp_path)
    assert played.code == 4, played.output
    assert f"{played.game_log(0).name} was deleted" in played.report["error"]
    assert rejudge(played.folder)[1]["error"] == played.report["error"]
