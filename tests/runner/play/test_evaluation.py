import pytest

from judge.functions import Sources, logs
from tests.runner.playing import play


def asserting(expr, tmp_path):
    return play([{"do": "launch"}, {"do": "assert", "expr": expr}], tmp_path, "--no-video").report


@pytest.mark.parametrize(
    "expr",
    [
        "all(peek(4096 + i, 'u8') < 256 for i in range(1000))",
        "not [i for i in range(1000) if peek(4096 + i, 'u8') > 255]",
        "all(peek(4096 + 50 * i + j, 'u8') < 256 for i in range(20) for j in range(50))",
    ],
)
def test_a_loop_of_peeks_takes_few_evaluations(expr, tmp_path, monkeypatch):
    evaluated, evaluate = [], Sources.evaluate
    monkeypatch.setattr(Sources, "evaluate", lambda *args: evaluated.append(1) or evaluate(*args))
    assert asserting(expr, tmp_path)["status"] == "pass"
    assert len(evaluated) < 15


@pytest.mark.parametrize(("loop", "status"), [("any", "pass"), ("all", "inconclusive")])
def test_an_unreadable_address_matters_only_if_the_loop_reaches_it(loop, status, tmp_path):
    report = asserting(f"{loop}(peek(at, 'u8') < 256 for at in (4096, 2**40))", tmp_path)
    assert report["status"] == status


def test_too_many_reads_are_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr("judge.functions.sources.MAX_READS", 50)
    report = asserting("[peek(4096 + i) for i in range(51)]", tmp_path)
    assert (report["status"], report["cause"]) == ("inconclusive", "harness")
    assert "the limit of 50 reads" in report["error"]


def test_a_pattern_that_timed_out_is_not_tried_again(tmp_path, monkeypatch):
    compiled, compile_pattern = [], logs.compile_pattern
    monkeypatch.setattr(logs, "PATTERN_SECONDS", 0.05)
    monkeypatch.setattr(logs, "compile_pattern", lambda p: compiled.append(p) or compile_pattern(p))
    report = asserting(r"log_matches(r'(\w+\s?|.|..)+(?<=@@)')", tmp_path)
    assert "backtracks too much" in report["error"]
    assert len(compiled) == 1
