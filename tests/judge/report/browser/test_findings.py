"""What the page tells of a failure, and whether it fits the screen."""

from pathlib import Path
from urllib.request import url2pathname

import pytest

from judge.cli import main
from tests.judge.report.browser.reading import click_check, is_in_sight, videos
from tests.runner.playing import call


def test_a_failed_assert_shows_its_expression_and_the_terminals_values(asserted, visit):
    page = visit(asserted[0].folder)
    for place in ("#first-failure pre", "#problems .chosen pre"):
        expression, *values = page.inner_text(place).splitlines()
        assert expression == "log_count('hook', 0) == 99"
        assert values[0] == "2 == 99 is False"
        assert all(value in asserted[0].output for value in values)


def test_a_passing_assert_shows_what_held_and_not_its_message(asserted, visit):
    held = visit(asserted[0].folder).locator("#steps .item.pass", has_text="step 1")
    assert held.locator(".text").inner_text() == "log_count('hook', 0) > 0"
    assert "nothing is hooked" not in held.text_content()


def dump_link(page):
    link = page.locator("#crash-files a", has_text=".dmp")
    return Path(url2pathname(link.evaluate("a => a.href"), require_scheme=True))


def test_a_crash_links_to_its_dump_where_the_page_can_reach_it(crashed, tmp_path, visit):
    folder = crashed["game"].folder
    (dump,) = folder.glob("*.dmp")
    assert dump_link(visit(folder)) == dump
    call(main, folder, "--check", "coop")
    assert dump_link(visit(folder / "rejudged-coop")) == dump
    call(main, folder, "--out", tmp_path)
    page = visit(tmp_path)
    assert dump.name in page.inner_text("#crash-files")
    assert not page.locator("#crash-files a, a.away").count()


def test_a_crash_shows_the_survivors_clip_and_the_end_of_the_dead_games_last(crashed, visit):
    page = visit(crashed["game"].folder)
    host, friend = videos(page)
    assert host == {"file": "clip_0.mp4", "seconds": pytest.approx(2, abs=0.5)}
    assert friend == {"file": "early_1.mp4", "seconds": pytest.approx(1, abs=0.2)}
    assert "the last clip's end, 1 min 13 s earlier" in page.inner_text(".seat-1 .absent")


def test_a_game_that_died_while_its_window_was_filmed_shows_its_last_frame(crashed, visit):
    page = visit(crashed["screen"].folder)
    assert page.locator(".seat-0 video").is_visible()
    assert page.inner_text(".seat-1 .source") == "clip_1_last.png"
    picture = page.locator(".seat-1 img")
    assert picture.evaluate("async image => (await image.decode(), image.naturalWidth)")
    assert "the nearest capture, 0." in page.inner_text(".seat-1 .absent")


def test_waivers_and_standing_checks_are_listed(runs, visit):
    page = visit(runs["CRASH"].folder)
    page.click("#waived .head")
    assert page.inner_text("#waived .status") == "WAIVED"
    assert "[crash] unhandled" in page.inner_text(".row.cited.current")
    page = visit(runs["hold"].folder)
    page.click("#standing summary")
    assert page.locator("#standing .item.pass").first.is_visible()


def test_seats_have_one_name_in_steps_and_logs(passing, visit):
    page = visit(passing.folder)
    steps = page.text_content("#steps")
    assert "[friend]" in steps
    assert "[seat" not in steps
    labels = page.evaluate("JSON.parse(byId('run').textContent).logs.map(log => log.label)")
    assert {"host", "friend", "host runtime", "friend runtime"} <= set(labels)


@pytest.mark.parametrize("size", [(1366, 768), (1366, 640), (800, 768)])
def test_a_click_on_a_finding_brings_its_line_and_the_seats_into_sight(size, failing, visit):
    page = visit(failing.folder)
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    click_check(page, next(c for c in failing.report["checks"] if c["name"] == "admission"))
    assert is_in_sight(page.locator(".row.cited.current"))
    assert is_in_sight(page.locator(".seat-1 .screen"))
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
