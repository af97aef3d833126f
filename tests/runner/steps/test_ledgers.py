"""The ledger steps, in the users' own files and in the bundled one."""

import json
import shutil

import pytest

from runner.suite.single import simulate
from scenarios.format.loading import BUNDLED, load_scenario
from tests.runner.playing import play, rejudge

SAMPLE = "net_prologue_mansion_axel_hp_b1_inter.json"


@pytest.fixture
def samples(shared):
    return shared / "samples" / "scenarios"


def test_the_users_file_passes_and_its_report_draws_the_bosss_hp(samples, tmp_path):
    played = play(samples / SAMPLE, tmp_path, "--no-video")
    assert played.code == 0, played.output
    ledger = json.loads((played.folder / "ledger.json").read_bytes())
    assert ledger["hp"]["decrease"] == ledger["hp"]["sum"] > 0
    assert json.loads((played.folder / "targets.json").read_bytes())["pass"]
    assert rejudge(played.folder)[1]["steps"] == played.report["steps"]
    page = (played.folder / "report.html").read_text(encoding="utf-8")
    assert page.count('<rect class="seat-') == len(ledger["chain"])


@pytest.mark.slow
def test_the_users_file_passes_on_nine_of_ten_seeds(samples, tmp_path):
    file = load_scenario(samples / SAMPLE)
    runs = (simulate(file, tmp_path, seed=n, video=False, reports=False) for n in range(1, 11))
    statuses = [verdict.status for _, verdict in runs]
    assert statuses.count("pass") >= 9
    assert "fail" not in statuses


def test_an_assert_on_a_failed_ledger_names_the_hit_and_its_lines(samples, tmp_path):
    file = load_scenario(samples / SAMPLE)
    _, verdict = simulate(file, tmp_path, fault="hit-counted-twice", video=False, reports=False)
    finding, name, step, _ = verdict.problems[0]
    assert (name, step, finding.status) == ("assert", 35, "fail")
    assert finding.rule == "claims_are_applied_once"
    assert "exactly one hit: the host applied the friend's claim" in finding.message
    assert all("host hit claim" in line.text for line in finding.at)


@pytest.mark.parametrize(
    ("expr", "status"),
    [
        ("saved['ledger']['pass']", "inconclusive"),
        ("not saved['ledger']['problems']", "inconclusive"),
        ("not saved['ledger']['pass']", "inconclusive"),
        ("hp(0) == 99 and saved['ledger']['pass']", "fail"),
    ],
)
def test_an_unmet_demand_is_inconclusive_through_an_assert(samples, tmp_path, expr, status):
    shutil.copytree(samples / "tools", tmp_path / "tools", copy_function=shutil.copyfile)
    document = json.loads((samples / SAMPLE).read_bytes())
    document["steps"][33]["phases"][0]["host"] = False
    document["steps"][35]["expr"] = expr
    report = play(document, tmp_path, "--no-video").report
    assert (report["status"], report["error"][:7]) == (status, "step 35")


def test_a_mark_needs_hit_traces(tmp_path):
    steps = [{"do": "boot"}, {"do": "stats_mark", "instances": [0]}]
    report = play({"steps": steps}, tmp_path, "--no-video").report
    assert (report["status"], report["cause"]) == ("inconclusive", "setup")
    assert "needs KH2COOP_TRACE_HITS=1" in report["error"]


@pytest.mark.parametrize(
    ("fault", "rule"),
    [
        ("hit-counted-twice", "claims_are_applied_once"),
        ("lost-claim", "no_claim_is_lost"),
        ("second-brain", "copy_has_no_brain"),
        ("downed-seat-chosen", "no_downed_seat_is_chosen"),
    ],
)
def test_each_fault_fails_the_bundled_scenario_by_its_rule(tmp_path, fault, rule):
    file = load_scenario(BUNDLED / "net_prologue_mansion_axel_ledgers.json")
    _, verdict = simulate(file, tmp_path, fault=fault, video=False, reports=False)
    assert (verdict.status, verdict.finding.rule) == ("fail", rule)
