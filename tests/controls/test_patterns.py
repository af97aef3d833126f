"""The controls of `follows` and `never` come from the checks' own patterns."""

from dataclasses import replace

import pytest

from controls import try_run
from controls.evidence_controls import CheckToTry, try_on_check
from controls.results import Results
from scenarios.format.pattern_checks import Follows, LinePattern, Never
from tests.judge.checks.patterns.lamps import lamp, live, started, status
from tests.runner.playing import play

LED = {"seat": 0, "line": "[enemysync] host arrived"}
FOLLOWED = {"seat": 1, "line": "[enemysync] client arrived"}
PATTERN_STEPS = [
    {"do": "boot"},
    {"do": "boot"},
    {"do": "relay"},
    {"do": "runtime", "instance": 0, "role": "player"},
    {"do": "runtime", "instance": 1, "role": "friend1"},
    {"do": "wait_until", "expr": "log_count('[enemysync] client arrived', 1) > 0"},
    {"do": "warp", "world": 5, "room": 6},
    {"do": "wait_until", "expr": "log_count('[enemysync] client arrived', 1) > 1"},
    {"do": "check", "name": "follows", "first": LED, "then": FOLLOWED}
    | {"join": ["epoch"], "same": ["room"], "withinMs": 20_000},
    {"do": "check", "name": "never", "what": {"seat": 1, "line": "[downed] gate intercept"}}
    | {"after": LED, "before": FOLLOWED},
]
SENT, BROKE, OFF = (LinePattern(0, f"[lamp] {head}") for head in ("sent", "broke", "off"))
APPLIED = LinePattern(1, "[lamp] applied")


def test_a_simulated_run_catches_each(tmp_path):
    played = play(PATTERN_STEPS, tmp_path, "--no-video")
    assert played.code == 0, played.output
    results = try_run(played.folder)
    assert results.ok, results.missed
    assert len([trial for trial in results.controls if trial.check in ("follows", "never")]) == 6


def lamp_run(ticks):
    def send(seq):
        run.log(0, lamp("sent", round(1000 * run.t) if ticks else None, seq=seq, colour="0"))
        run.log(1, lamp("applied", round(1000 * run.t) if ticks else None, seq=seq, colour="0"))
        run.wait(1).log(0, lamp("off")).wait(1)

    run = started()
    send(1)
    with run.window("w", []):
        send(2)
        send(3)
    send(4)
    return live(run)


@pytest.mark.parametrize("ticks", [True, False])
@pytest.mark.parametrize("window", [None, "w"])
@pytest.mark.parametrize(
    ("check", "count"),
    [
        (Follows(SENT, APPLIED, ["seq"], ["colour"], within_ms=500), 4),
        (Follows(SENT, APPLIED, same=["seq"], within_ms=500), 4),
        (Follows(SENT, APPLIED), 2),
        (Follows(SENT, OFF, within_ms=2000), 3),
        (Never(BROKE), 1),
        (Never(replace(SENT, where={"seq": 9}), after=APPLIED), 1),
        (Never(BROKE, SENT, OFF), 1),
        (Never(replace(BROKE, seat=1), SENT, OFF), 1),
    ],
)
def test_every_control_that_applies_is_caught(check, count, window, ticks):
    check, evidence, results = replace(check, window=window), lamp_run(ticks), Results("", "")
    assert status(check, evidence) == "pass"
    try_on_check(CheckToTry(check, evidence), results)
    assert results.missed == []
    assert len([trial for trial in results.controls if trial.got == "fail"]) == count
