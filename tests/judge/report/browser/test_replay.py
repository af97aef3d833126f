"""report.html in a real browser."""

import json
import shutil

import pytest

from judge.cli import main
from judge.report.page import logs
from tests.judge.journals import Run
from tests.judge.report.browser.reading import (
    SMALL_RUNS,
    as_pointed,
    click_check,
    stop_time,
    videos,
)
from tests.runner.playing import call

HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=hacked=1><!--"


def judged(folder, *flags):
    call(main, folder, *flags)
    return folder


def test_a_passing_check_seeks_both_videos_and_shows_its_line(runs, visit):
    page = visit(runs["hold"].folder)
    assert page.inner_text("h1").startswith("SIMULATED PASS")
    opening = videos(page)
    check = next(check for check in runs["hold"].report["checks"] if check["name"] == "admission")
    click_check(page, check)
    assert opening != videos(page) == as_pointed(check["evidence"][0])
    assert check["evidence"][0]["text"] in page.inner_text(".chosen .cited")
    assert page.inner_text(".row.cited.current .text") == check["evidence"][0]["text"]


def test_a_failing_report_opens_at_its_failure_and_returns_to_it(failing, visit):
    page = visit(failing.folder)
    check = next(check for check in failing.report["checks"] if check["status"] == "fail")
    assert page.inner_text("h1").startswith("SIMULATED FAIL")
    assert "SAVE+0x34EE (form 10, byte 2)" in page.inner_text("#first-failure")
    assert videos(page) == as_pointed(check["evidence"][0])
    page.click("#next-clip")
    assert videos(page) != as_pointed(check["evidence"][0])
    click_check(page, check)
    assert videos(page) == as_pointed(check["evidence"][0])
    row = page.locator(".hex tbody").first
    assert row.locator("th").inner_text() == "form 10"
    assert row.locator("mark").first.get_attribute("title") == "SAVE+0x34EE"


def test_the_keyboard_plays_both_seats_in_step(passing, visit):
    page = visit(passing.folder)
    page.keyboard.press("n")
    before = videos(page)
    stop_time(page)
    page.keyboard.press("Space")
    page.clock.run_for(500)
    assert page.evaluate("[...document.querySelectorAll('.seat video')].every(v => !v.paused)")
    page.keyboard.press("Space")
    moved = [new["seconds"] - old["seconds"] for old, new in zip(before, videos(page), strict=True)]
    assert moved[0] == pytest.approx(0.5, abs=0.1)
    assert moved[1] == pytest.approx(moved[0], abs=0.04)


def test_a_time_with_no_clip_says_so(passing, visit):
    page = visit(passing.folder)
    page.press("#scrubber", "Home")
    for seat in page.locator(".seat").all():
        assert "No clip covers 0:00.0" in seat.inner_text()
        assert "nearest capture" in seat.inner_text()
        assert seat.locator("video").is_hidden()
        assert seat.locator("img").is_visible()


def test_a_lost_clip_is_named(copy, visit):
    (copy / "hold-and-downs_1.mp4").write_bytes(b"")
    page = visit(judged(copy) / "rejudged")
    page.keyboard.press("n")
    page.get_by_text("hold-and-downs_1.mp4 is missing or cannot be played").wait_for()


def test_a_stalled_clip_follows_its_capture_times(copy, visit):
    sidecar = copy / "hold-and-downs_1.mp4.capture-time.jsonl"
    rows = [json.loads(line) for line in sidecar.read_bytes().splitlines()]
    for row in rows[5:]:
        row["qpcBegin"] += row["qpcFrequency"] // 2
    sidecar.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    (copy / "report.html").unlink()
    page = visit(judged(copy))
    page.keyboard.press("ArrowRight")
    host, friend = videos(page)
    assert host["seconds"] - friend["seconds"] == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("place", ["rejudged", "out", "zip"])
def test_videos_play_wherever_the_reports_go(place, copy, tmp_path, visit):
    out = tmp_path / "else where"
    if place == "rejudged":
        out = judged(copy, "--check", "coop") / "rejudged-coop"
    else:
        judged(copy, "--pack")
        judged(copy if place == "out" else tmp_path / "run.zip", "--out", out)
        shutil.rmtree(copy)
    assert [video["file"][-20:] for video in videos(visit(out))] == [
        "hold-and-downs_0.mp4",
        "hold-and-downs_1.mp4",
    ]


def test_log_and_scenario_text_stays_text(tmp_path, visit):
    run = Run(tmp_path / "run").log(0, HOSTILE).log(1, "[tag] <b>bold</b>")
    page = visit(judged(run.step("assert", expr="False", message=HOSTILE).write()))
    assert page.locator(".row .text").all_inner_texts() == [HOSTILE, "[tag] <b>bold</b>"]
    assert page.inner_text("#first-failure p") == HOSTILE
    page.fill("#log-search", "<SCRIPT>")
    assert page.locator(".row mark").all_inner_texts() == ["<script>"]
    assert page.evaluate("window.hacked") is None
    assert page.locator("script").count() == 2


def test_long_logs_are_merged_searched_and_drawn_a_screen_at_a_time(tmp_path, visit):
    run = Run(tmp_path / "run")
    for batch in range(100):
        run.log(batch % 2, *(f"[kind-{batch % 4}] line {batch * 1000 + n}." for n in range(1000)))
    page = visit(judged(run.write()))
    assert page.inner_text("#log-count") == "100,000 lines"
    page.press("#log-view", "End")
    assert page.inner_text(".row.current .text") == "[kind-3] line 99999."
    assert page.locator(".row").count() < 50
    page.fill("#log-search", "000.")
    page.press("#log-view", "Home")
    assert page.locator(".row b").all_inner_texts()[:3] == ["friend", "host", "friend"]
    page.select_option("#log-tag", "kind-2")
    assert page.inner_text("#log-count") == "25 of 100,000 lines"
    page.get_by_label("host").uncheck()
    assert page.inner_text("#log-count") == "0 of 100,000 lines"


def test_past_the_limit_the_ends_and_the_cited_lines_are_kept(passing, copy, visit, monkeypatch):
    monkeypatch.setattr(logs, "MOST_LINES", 20)
    (copy / "report.html").unlink()
    page = visit(judged(copy))
    check = next(check for check in passing.report["checks"] if check["name"] == "admission")
    click_check(page, check)
    assert page.inner_text(".row.current .text") == check["evidence"][0]["text"]
    assert page.inner_text(".row.current .number") == str(check["evidence"][0]["line"])
    page.fill("#log-search", "nothing has this")
    assert "lines are left out" in page.inner_text(".row.elided")


@pytest.mark.parametrize("badge", SMALL_RUNS)
def test_any_number_of_seats_with_no_video(badge, runs, visit):
    page = visit(runs[badge].folder)
    assert page.inner_text("h1 .badge") == f"SIMULATED {badge}"
    assert page.get_by_text("This run was not filmed").count() == SMALL_RUNS[badge][1]


def test_an_older_runners_folder_shows_its_logs_and_clips(passing, tmp_path, visit):
    for file in (passing.game_log(0), passing.game_log(1), passing.folder / "hold-and-downs_0.mp4"):
        shutil.copy(file, tmp_path)
    report = {"scenario": "old", "status": "pass", "instances": passing.report["instances"]}
    (tmp_path / "report.json").write_text(json.dumps(report), encoding="utf-8")
    page = visit(judged(tmp_path))
    page.locator("#checks .head", has_text="admission held").click()
    assert "[combat-admission] released" in page.inner_text(".row.current")
    assert page.locator("#captures video").count() == 1
