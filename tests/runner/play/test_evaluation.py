import pytest

from judge.evidence.log import LogFile, Position
from judge.evidence.model import Evidence
from judge.evidence.records import Instant, SeatRecord
from judge.functions import Sources, logs
from runner.play import earlier_looks
from scenarios.expressions.interpreter import Interpreter
from tests.runner.playing import play
from tests.runner.steps.scenes import passes, session, step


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


NUMBERS = r"log_matches(r'\[n\] n=(?P<n>\d+)')"
COUNTING = LogFile.of("log", "".join(f"[n] n={n} of many\r\n" for n in range(600)).encode())


def looks_at_a_growing_log(step=1):
    for lines in range(1, 600, step):
        now = Instant(0, {"log": Position(lines, lines % 9)})
        evidence = Evidence(seats=[SeatRecord(1, "log", {})], logs={"log": COUNTING}, now=now)
        yield Sources(evidence, {}, {}, now)


@pytest.mark.parametrize(
    "expr",
    [
        NUMBERS,
        r"log_matches(r'(?m)(?P<n>\d+) of many\s+^.n')",
        r"log_matches(r'n=3 [\s\S]*n=(?P<n>\d+)')",
        r"log_matches(r'^.n. n=(?P<n>\d+)')",
        f"any(int(m['n']) > 400 for m in {NUMBERS}[5:])",
        f"[all(int(m['n']) < most for m in {NUMBERS}) for most in (500, 90)]",
        f"any(int(m['n']) + 300 < log_count('[n]') for m in {NUMBERS})",
        f"any(m['n'] == '500' for m in {NUMBERS}[-3:])",
    ],
)
def test_a_look_that_builds_on_earlier_ones_gives_the_same_value(expr):
    earlier = earlier_looks.EarlierLooks()
    for sources in looks_at_a_growing_log(step=23):
        assert earlier.evaluate(expr, sources) == sources.evaluate(expr)


def test_a_wait_tests_each_match_about_once(monkeypatch):
    tests, holds = [], Interpreter._holds
    monkeypatch.setattr(Interpreter, "_holds", lambda *args: tests.append(1) or holds(*args))
    earlier = earlier_looks.EarlierLooks()
    for sources in looks_at_a_growing_log(step=9):
        assert not earlier.evaluate(f"any(int(m['n']) < 0 for m in {NUMBERS})", sources)
    assert 590 < len(tests) < 700


def test_a_wait_on_matches_ends_at_the_line_that_it_waits_for(tmp_path):
    frames = r"log_matches(r'\[statehash\] role.* frame=(?P<f>\d+)', 1)"
    wait = step("wait_until", expr=f"any(m['f'] == '3000' for m in {frames})", timeoutMs=99000)
    then = step("assert", expr=f"{frames}[-1]['f'] == '3000'")
    passes([*session(), wait, then], tmp_path)
