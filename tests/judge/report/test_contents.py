"""What the reports say."""

from copy import replace

import pytest

from judge.evidence.loading import load_run
from judge.evidence.log import Line, LogFile
from judge.evidence.model import Evidence
from judge.report.markdown import report_markdown
from judge.report.page import logs
from judge.report.page.saves import save_comparisons
from judge.report.page.timeline import draw_timeline
from judge.report.provenance import KEYBLADES, SIMULATED, Rejudged, not_shown
from judge.report.summary import sentence
from judge.report.writing import REPORTS, Reports
from judge.testing import sound
from judge.verdict import judge_run
from tests.judge.journals import Run


def test_the_ticket_leads_with_the_failure_and_folds_the_steps(failing):
    text = (failing.folder / "report.md").read_text(encoding="utf-8")
    shown, folded = text.split("<details>")
    assert shown.startswith("# SIMULATED FAIL")
    assert shown.index("SAVE+0x34EE") < shown.index("## Checks")
    assert "| boot |" in folded
    assert len(shown.splitlines()) < 70


def test_users_text_stays_text_in_the_ticket(tmp_path):
    run = Run(tmp_path).step("assert", expr="False", message="a | b\n# <img> @all")
    lines = report_markdown(judge_run(load_run(run.write()))).splitlines()
    assert r"| 2 | assert | fail | a \| b \# \<img\> \@all |" in lines
    assert all(line.startswith("    ") for line in lines if "<img>" in line)


@pytest.mark.parametrize("name", REPORTS)
def test_each_report_names_the_build_and_its_limits(name, passing):
    verdict = judge_run(load_run(passing.folder))
    build = {"commit": "c0ffee", "files": {"dll": {"path": "inject.dll", "sha256": "5ca1ab1e"}}}
    evidence = replace(verdict.evidence, header=replace(verdict.evidence.header, build=build))
    text = Reports(replace(verdict, evidence=evidence)).text(name)
    for fact in ("c0ffee", "inject.dll", "5ca1ab1e", KEYBLADES, SIMULATED, "HUD"):
        assert fact in text


def test_a_live_run_without_dual_wield_bodies_has_neither_limit(tmp_path):
    evidence = load_run(Run(tmp_path).log(0, "[warp] nothing").write())
    assert {KEYBLADES, SIMULATED}.isdisjoint(not_shown(judge_run(evidence)))


def test_the_timeline_has_the_window_inside_the_hold_and_each_seats_story(passing):
    timeline = draw_timeline(judge_run(load_run(passing.folder)))
    (hold,) = timeline.holds
    window = next(mark for mark in timeline.windows if mark.label == "window clone-hits")
    assert hold.start < window.start < window.end < hold.end
    assert not timeline.unread
    for seat in timeline.seats:
        assert {"down", "hit"} <= {mark.kind for mark in seat.events}
        # The host's [hp] lines have run out by then.
        assert any(window.start <= mark.start <= window.end for mark in seat.events)
        assert seat.most_hp == 22


def test_an_unreadable_line_costs_only_its_own_lane(tmp_path):
    run = Run(tmp_path).log(0, "[hp] frame ?", "[downed] gate intercept episode=1A").log(1, "x")
    timeline = draw_timeline(judge_run(load_run(run.write())))
    assert [mark.kind for mark in timeline.seats[0].events] == ["down"]
    assert [gap.partition(":")[0] for gap in timeline.unread] == ["the host's hits"]


@pytest.mark.parametrize("restored", [True, False])
def test_protect_is_shown_until_the_team_is_restored(passing, restored):
    run = sound.session().aid("protect", 1).sample(1, team=0).aid("protect", 1, False).wait(5)
    end = run.sample(1, team=1).t if restored else None
    evidence = run.wait(5).evidence()
    verdict = replace(judge_run(load_run(passing.folder)), evidence=evidence)
    (aid,) = (mark for mark in draw_timeline(verdict).seats[1].events if mark.kind == "aid")
    assert aid.end == (end or evidence.now.t)


def test_a_rerun_is_advised_only_after_a_mishap(tmp_path):
    evidence = load_run(Run(tmp_path).step("assert", expr="log_count('x', 0) == 0").write())
    lacking, cut = judge_run(evidence), judge_run(replace(evidence, cut_short="it was cut"))
    assert sentence(lacking).endswith("evidence is missing.")
    assert sentence(cut).endswith("Run it again.")


def test_added_checks_are_listed_once():
    assert str(Rejudged(None, ["hp", "coop"])).endswith("with the added checks hp, coop.")


def test_snapshots_are_compared_in_labelled_rows(tmp_path):
    def snapshot(data):
        return {"observed": {"0": {"munny": {"saveOffset": 0x2440, "hex": data}}}}

    run = Run(tmp_path).step("progress_snapshot", end=snapshot("01020304"), **{"as": "a"})
    run.step("progress_snapshot", end=snapshot("01ff0304"), compare="a")
    ((_, _, (seat,)),) = save_comparisons(load_run(run.write()))
    assert (seat.compared, seat.changed) == (4, 1)
    assert seat.rows == [("munny", 0x2440, [(1, 1), (2, 255), (3, 3), (4, 4)])]


def test_a_log_over_the_byte_limit_keeps_its_ends_and_its_cited_line(monkeypatch):
    monkeypatch.setattr(logs, "MOST_BYTES", 2000)
    lines = [f"line {number}" for number in range(1, 5001)]
    evidence = Evidence(logs={"a.log": LogFile.of("a.log", "\r\n".join(lines).encode())})
    (log,) = logs.embedded_logs(evidence, [Line("a.log", 2500, "line 2500")])
    kept = {n: line for at, text in log["pieces"] for n, line in enumerate(text.splitlines(), at)}
    assert all(line == f"line {number}" for number, line in kept.items())
    assert kept.keys() >= {1, 2480, 2500, 2520, 5000}
    assert len(kept) < 400
