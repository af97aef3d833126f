from dataclasses import replace

import pytest

from judge.evidence.loading import load_run
from judge.evidence.log import LogFile
from judge.report.data import report_data
from judge.verdict import judge_run
from runner.rig.simulated.mod.avatars import Avatars
from scenarios.game.save import SAVE, STORY
from tests.runner.steps.scenes import (
    TO_SHADOWS,
    holds,
    mishaps,
    passes,
    place,
    poke,
    read_json,
    results,
    run,
    session,
    step,
    wait,
)

PAIR = {"instances": [0, 1], "timeoutMs": 3000}


@pytest.fixture(scope="module")
def three_seats(tmp_path_factory):
    steps = [
        *session(3),
        step("transition_check", as_="first"),
        step("warp", world=5, room=6, btl=1),
        step("transition_check", after="first", target=[5, 6], capture=True),
        holds("saved['transition']['acks'] == [1, 2]"),
        holds("saved['transition']['epoch'] > saved['first']['epoch']"),
        holds("sorted(saved['transition']['instances']['2']['puppetErrors']) == ['0', '1']"),
        *TO_SHADOWS[1:],
        step("hit_all", amount=2),
        step("statehash_check", minEnemies=5, consecutiveSamples=2),
        holds(
            "saved['statehash']['instances']['2']['liveRows'][::4] == [[1, 302, 18], [5, 302, 18]]"
        ),
        holds("len(saved['statehash']['matchingSamples']) == 2"),
        holds("saved['statehash']['relayDesync'] == []"),
        holds("bridge(2)['puppet0']['active'] and bridge(2, 1)['localFramesPerSecond'] == 60"),
        step("coop_verdict"),
    ]
    return passes(steps, tmp_path_factory.mktemp("three"))


def test_three_seats_follow_the_host_and_agree(three_seats):
    assert [result["ready"] for result in results(three_seats, "transition_check")] == [True, True]
    assert (three_seats.folder / "transition_2.png").is_file()


@pytest.mark.parametrize(
    ("log", "old", "new", "do", "words"),
    [
        (
            "relay.log",
            b"TransitionAck slot=2",
            b"TransitionAck slot=7",
            "transition_check",
            "no TransitionAck of the second friend",
        ),
        (2, b" hp=18 ", b" hp=19 ", "statehash_check", "liveRows: the second friend has"),
        (1, b"unmatched=0", b"unmatched=1", "statehash_check", "the friend has 1 unmatched"),
    ],
)
def test_the_judge_draws_both_conclusions_from_the_logs(three_seats, log, old, new, do, words):
    path = three_seats.game_log(log) if isinstance(log, int) else three_seats.folder / log
    evidence = load_run(three_seats.folder)
    spoiled = LogFile.of(path.name, path.read_bytes().replace(old, new))
    report = report_data(judge_run(replace(evidence, logs={**evidence.logs, path.name: spoiled})))
    assert report["status"] == "fail"
    assert do in report["error"] and words in report["error"]


def test_seats_that_are_not_in_step(tmp_path):
    spoil = poke(SAVE + STORY.offset, 0x1234567, seat=1)
    mismatch = {"minEnemies": 0, "timeoutMs": 8000}
    cases = [
        ([step("transition_check", as_="first", **PAIR)], "pass", ""),
        ([step("transition_check", after="first", **PAIR)], "fail", "is not newer"),
        ([step("transition_check", target=[5, 6], **PAIR)], "fail", "not [5, 6]"),
        ([step("statehash_check", minEnemies=0, epoch=99, **PAIR)], "fail", "not 99"),
        ([step("statehash_check", expectedFields=4, **mismatch)], "fail", "differs in fields=0"),
        ([spoil, step("statehash_check", minEnemies=0, **PAIR)], "fail", "progress: the friend"),
        ([step("statehash_check", expectedFields=4, relayOffset=0, **mismatch)], "pass", ""),
        (
            [step("statehash_check", expectedFields=4, controlPeer="x", **mismatch)],
            "fail",
            "no Desync of x",
        ),
        (
            [step("statehash_check", expectedFields=4, requireUnmatchedExtra=True, **mismatch)],
            "fail",
            "no extra enemy",
        ),
        ([step("coop_verdict")], "fail", "Desync"),
        ([step("statehash_check", expectedFields=4, **PAIR)], "inconclusive", "minEnemies is 1"),
        (
            [step("press", button="start", instance=1), step("statehash_check", **PAIR)],
            "inconclusive",
            "the friend logged 0 whole",
        ),
        (
            [step("runtime_stop"), step("transition_check", **PAIR)],
            "inconclusive",
            "has no runtime",
        ),
    ]
    played = mishaps(session(), cases, tmp_path)
    assert read_json(played.folder / "transition_failed.json")["ready"] is False
    assert read_json(played.folder / "statehash_failed.json")["problems"]


def test_only_the_relays_reports_after_the_offset_count(tmp_path):
    reported = [*session(), poke(SAVE + STORY.offset, 0x1234567, seat=1), wait(6000)]
    relay_log = (run(reported, tmp_path).folder / "relay.log").read_text()
    at = relay_log.index("Desync:")

    def check(**fields):
        return [step("statehash_check", expectedFields=4, minEnemies=0, **PAIR, **fields)]

    cases = [
        (check(), "inconclusive", "give a lower relayOffset"),
        (check(relayOffset=at + len("Desync:")), "inconclusive", "give a lower relayOffset"),
        (
            [*check(relayOffset=at), holds("len(saved['statehash']['relayDesync']) == 1")],
            "pass",
            "",
        ),
    ]
    played = mishaps(reported, cases, tmp_path)
    assert read_json(played.folder / "statehash_failed.json")["relayDesync"] == []


def test_a_puppet_that_stands_apart_from_its_pose_is_not_ready(tmp_path, monkeypatch):
    monkeypatch.setattr(Avatars, "_drive", lambda *_: None)
    steps = [*session(), place(-900, -900, seat=1), step("transition_check", **PAIR)]
    report = run(steps, tmp_path).report
    assert report["status"] == "fail"
    assert "the host's puppet of the friend is" in report["error"]
