"""A sound mod whose DLL lacks one kind of line is never failed, nor passed on that line."""

import re
from dataclasses import replace

import pytest
from msgspec import structs

from judge.checks import apply_check
from judge.evidence.journal_format import LinesKnown
from judge.evidence.lines.grammar import declared_kinds, forms_of
from judge.evidence.loading import load_run
from judge.evidence.log import LogFile
from judge.status import Status
from judge.verdict import judge_run
from scenarios.format.checks import Admission, HoldNoDamage, TargetForward
from scenarios.log_lines.documented import DOCUMENTED_LINES
from tests.runner.playing import play

RUNS = ("net_enemy_target_forward", "net_prologue_mansion_axel_form")
STARTS = {
    re.sub(r"(?<=released ).*|(?<=puppet)\].*", "", f"[{form.tag}] {form.head}")
    for kind in declared_kinds()
    for form in forms_of(kind)
    if form.tag
}


@pytest.fixture(scope="module")
def runs(sound_run):
    return [load_run(sound_run(name).folder) for name in RUNS]


@pytest.fixture(scope="module")
def users_flagship(shared, sound_run):
    return load_run(sound_run(shared / f"samples/scenarios/{RUNS[1]}.json").folder)


def built_without(start, evidence):
    """As a live run would be recorded if its DLL had no line that starts so."""
    gone = re.compile(b"(?m)^" + re.escape(start.encode()) + b".*")
    logs = {
        name: LogFile.of(name, gone.sub(b"-", log.read(0, 2**30)))
        for name, log in evidence.logs.items()
    }
    formats = tuple(line for line in DOCUMENTED_LINES if not line.startswith(start))
    records = [LinesKnown(formats), *evidence.other_records]
    header = structs.replace(evidence.header, rig="live")
    return replace(evidence, logs=logs, other_records=records, header=header)


@pytest.mark.parametrize("start", sorted(STARTS))
def test_no_missing_kind_of_line_fails_a_sound_run(runs, start):
    for evidence in runs:
        problems = judge_run(built_without(start, evidence)).problems
        assert [str(each) for each in problems if each.finding.status is Status.FAIL] == []


@pytest.mark.parametrize(
    ("run", "check", "start"),
    [
        (0, TargetForward(), "[enemy-target] veto "),
        (0, TargetForward(), "[enemy-target] authority-rx "),
        (1, Admission(), "[combat-admission] published "),
        (1, Admission(), "[combat-admission] released "),
        (1, HoldNoDamage(), "[combat-admission] hp-loss-during-hold "),
    ],
)
def test_a_check_that_needs_the_line_names_it(runs, run, check, start):
    finding = apply_check(check, built_without(start, runs[run]))
    assert finding.status is Status.INCONCLUSIVE
    assert f"DLL has no line with `{start.split()[1]}`" in finding.message


@pytest.mark.parametrize(
    "start", ["[enemy-target] veto ", "[axel-boundary] ", "[combat-admission] release-via "]
)
def test_a_check_that_can_do_without_the_line_passes(runs, start):
    assert apply_check(Admission(), built_without(start, runs[1])).status is Status.PASS


def test_a_broken_rule_that_does_not_read_the_line_still_fails(tmp_path):
    evidence = load_run(play(RUNS[1], tmp_path, "--no-video", "--fault", "boss-not-frozen").folder)
    without = built_without("[combat-admission] client ack queued ", evidence)
    assert apply_check(Admission(), without).status is Status.FAIL


@pytest.mark.parametrize("start", ["[puppet ", "[progresssync] apply "])
def test_the_users_flagship_is_undecided_without_a_line_that_it_reads(users_flagship, start):
    verdict = judge_run(built_without(start, users_flagship))
    assert verdict.status is Status.INCONCLUSIVE
    assert "DLL has no line with" in verdict.finding.message
