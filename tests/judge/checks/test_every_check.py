"""What holds for all checks: on nothing, on any bytes, and on a good run cut short."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from judge.evidence.loading import game_log_name, load_run
from judge.evidence.model import Evidence
from judge.testing import (
    FRIEND,
    HOST,
    SyntheticRun,
    finding_of,
    sound,
    standing_failures,
)
from scenarios.format.pattern_checks import Follows, LinePattern, Never
from scenarios.format.step import CHECKS

SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    max_examples=150,
)
BARRIER = ("admission", "admission-exit", "hold-no-damage", "coop")
FIXTURE = ("fight-starts", "hold-window", "hp", "save-identity")
ENCOUNTER = ("bodies", "owner-downs", "clone-motions", "encounter-exit")
WRITTEN_OUT = {
    "follows": Follows(
        LinePattern(HOST, "[enemy-target] forward", {"sent": 1}),
        LinePattern(FRIEND, "[enemy-target] remote-hit seq="),
        join=["seq"],
        same=["damage"],
    ),
    "never": Never(
        LinePattern(HOST, "[enemy-target] veto"), LinePattern(HOST, "[enemy-target] forward")
    ),
}
GOOD_RUNS = {
    "encounter": (sound.encounter(FRIEND), (*BARRIER, *FIXTURE, *ENCOUNTER)),
    "retry": (sound.retried(), (*BARRIER, "admission-retry")),
    "boss": (sound.boss_fight(), ("hp-ledger", "target-ledger")),
    "timeout": (
        sound.timed_out(),
        ("admission-timeout", "admission-exit", "hold-no-damage", "coop"),
    ),
    "mirror": (sound.mirrored(), ("target-mirror",)),
    "forward": (sound.forwarded(), ("target-forward", *WRITTEN_OUT)),
}


def findings(names, evidence):
    checks = {name: WRITTEN_OUT.get(name) or CHECKS[name]() for name in names}
    return {name: finding_of(check, evidence) for name, check in checks.items()}


def assert_nothing_is_blamed(names, evidence):
    for name, finding in findings(names, evidence).items():
        assert finding.status != "fail", (name, finding)
        assert finding.cause != "harness", (name, finding)
    assert standing_failures(evidence) == {}


@pytest.mark.parametrize(
    "evidence",
    [
        Evidence(),
        SyntheticRun().bare(),
        SyntheticRun().log(HOST, "hello").log(FRIEND, "hello").evidence(),
    ],
)
def test_no_check_passes_or_fails_on_nothing(evidence):
    for finding in findings(CHECKS, evidence).values():
        assert finding.cause in ("evidence", "setup"), finding


@pytest.mark.parametrize("story", GOOD_RUNS)
def test_a_journal_cut_at_any_time_never_fails(story):
    run, names = GOOD_RUNS[story]
    assert all(finding.holds for finding in findings(names, run.evidence()).values())
    times = {t for lines in run.lines.values() for t, _ in lines} | {step[2] for step in run.steps}
    for t in times:
        assert_nothing_is_blamed(names, run.evidence(until=t))


@SEEDED
@given(st.sampled_from(sorted(GOOD_RUNS)), st.randoms(use_true_random=True))
def test_logs_cut_at_any_byte_never_fail(story, random):
    run, names = GOOD_RUNS[story]
    cut = {name: data[: random.randint(0, len(data) * 3 // 2)] for name, data in run.data().items()}
    assert_nothing_is_blamed(names, run.bare(cut))


def test_admission_passes_only_once_the_whole_release_line_is_there():
    run = sound.admitted()
    logs, name = run.data(), run.seats[HOST].log
    whole = len(logs[name].rstrip())
    for length in range(whole - 400, len(logs[name]) + 1):
        finding = finding_of(CHECKS["admission"](), run.bare(logs | {name: logs[name][:length]}))
        assert finding.status == ("pass" if length >= whole else "inconclusive")


@SEEDED
@given(
    st.sampled_from(sorted(GOOD_RUNS)),
    st.randoms(use_true_random=True),
    st.lists(st.binary(max_size=12) | st.text("=-0 9/@\n", max_size=5).map(str.encode), max_size=6),
)
def test_any_bytes_give_a_finding(story, random, junk):
    run = GOOD_RUNS[story][0]
    logs = run.data()
    for piece in junk:
        name = random.choice(sorted(logs))
        at = random.randrange(len(logs[name]) + 1)
        logs[name] = logs[name][:at] + piece + logs[name][at + random.randrange(4) :]
    for finding in findings(CHECKS, run.bare(logs)).values():
        assert finding.cause != "harness", finding


@pytest.mark.parametrize("story", GOOD_RUNS)
@pytest.mark.parametrize(
    "ending",
    [
        b"\n",
        b" later=1 epoch=99\r\n",
        b"\xff\r\n",
        b"\r\n\xfe noise\r\n",
        b"[new-tag] seq=77\r\n\r\n",
    ],
)
def test_harmless_changes_to_every_line_change_nothing(story, ending):
    run, names = GOOD_RUNS[story]
    logs = {name: data.replace(b"\r\n", ending) for name, data in run.data().items()}
    changed, plain = findings(names, run.bare(logs)), findings(names, run.bare())
    assert [f.message for f in changed.values()] == [f.message for f in plain.values()]


def test_a_passing_finding_says_where_to_look():
    found = findings(("owner-downs", "clone-motions", "hp", "save-identity"), sound.encounter())
    assert all(finding.holds and finding.at for finding in found.values())


def test_logs_only_checks_pass_on_logs_alone():
    passing = {
        name
        for run, names in GOOD_RUNS.values()
        for name, finding in findings(names, run.bare()).items()
        if finding.holds
    }
    assert passing >= {name for name, check in CHECKS.items() if check.logs_only}


@pytest.mark.parametrize(
    ("conditions", "cause"),
    [
        ({}, None),
        ({"standInProtected": {"instances": [FRIEND]}}, None),
        ({"standInProtected": {"instances": [HOST]}}, "setup"),
        ({"assisted": True}, "setup"),
    ],
)
def test_aids_count_in_a_folder_that_has_only_a_report(tmp_path, conditions, cause):
    run = sound.admitted()
    for seat in run.seats:
        (tmp_path / game_log_name(seat.pid)).write_bytes(run.data()[seat.log])
    report = {"status": "pass", "instances": [seat.pid for seat in run.seats], **conditions}
    (tmp_path / "report.json").write_text(json.dumps(report), encoding="utf-8")
    finding = finding_of(CHECKS["hold-no-damage"](), load_run(tmp_path))
    assert (finding.holds, finding.cause) == (cause is None, cause)
