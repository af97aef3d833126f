"""An error in the harness is one line on the terminal, and a traceback in the run folder."""

import pickle
from types import SimpleNamespace

import pytest

from runner.play.stage import finding_for
from runner.suite.child_executor import _answer
from tests.runner.playing import play

STEPS = [{"do": "launch"}, {"do": "wait"}]


def broken_on_purpose(*args, **options):
    raise ZeroDivisionError("é \ud800")


@pytest.mark.parametrize(
    "where",
    [
        "runner.play.engine.perform",  # a step
        "runner.play.watchdog.Watchdog.keep_hang_dump",  # the clean-up
        "runner.play.run.Stage",  # around the run
        "judge.replay.derive",  # the judging of a step
        "runner.suite.judging.judge_run",
    ],
)
def test_the_traceback_is_kept(where, tmp_path, monkeypatch):
    async def broken_later(*args):
        broken_on_purpose()

    monkeypatch.setattr(where, broken_later if "Watchdog" in where else broken_on_purpose)
    played = play(STEPS, tmp_path)
    kept = played.folder / "harness_errors.txt"
    assert (played.code, "Traceback" in played.output) == (4, False)
    assert "in broken_on_purpose" in kept.read_text(encoding="utf-8")
    assert f"traceback: {kept}" in played.output


def test_a_failure_or_a_mistake_in_the_scenario_leaves_none(tmp_path):
    for expr in ("1 == 2", "1 / 0"):
        played = play([{"do": "assert", "expr": expr}], tmp_path)
        assert played.code and not (played.folder / "harness_errors.txt").exists()


def test_a_child_process_sends_its_traceback_with_the_error():
    executor = SimpleNamespace(protected_digests=broken_on_purpose)
    sent = pickle.dumps(_answer(executor, None, ("protected_digests",)))
    assert "in broken_on_purpose" in finding_for(pickle.loads(sent)).traceback
