"""The page's controls, as a reviewer mixes them."""

import pytest

from tests.judge.report.browser.reading import now, stop_time, videos


def test_during_playback_the_log_can_be_scrolled_and_clicked(passing, visit):
    page = visit(passing.folder)
    stop_time(page)
    page.click("#play")
    page.hover("#log-view")
    page.evaluate("byId('log-view').scrollTop = 2000")
    page.clock.run_for(100)
    assert page.evaluate("byId('log-view').scrollTop") == 2000
    row = page.locator("#row-103")
    wanted = row.inner_text()
    row.locator(".when").hover()
    page.mouse.down()
    page.clock.run_for(100)
    page.mouse.up()
    assert page.inner_text(".row.current") == wanted
    assert page.inner_text("#now").startswith(page.inner_text(".row.current .when"))
    page.mouse.move(0, 0)
    page.clock.run_for(3000)
    assert page.inner_text(".row.current") != wanted


def test_the_keys_work_after_a_click_on_any_control(passing, visit):
    page = visit(passing.folder)
    stop_time(page)
    controls = ("#next-clip", "#checks .head", "#steps summary", "label:has(.log-source)")
    for control in (*controls, ".row.current .when", "#log-tag", "#zoom", "#log-search"):
        page.locator(control).first.click()
        if control.startswith(("#log-", "#zoom")):
            page.keyboard.press("Enter")
        before = now(page), page.inner_text("#log-count")
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("Space")
        assert page.inner_text("#play") == "Pause", control
        page.keyboard.press("Space")
        assert (now(page) + 1, page.inner_text("#log-count")) == pytest.approx(before), control


def test_a_control_that_was_tabbed_to_keeps_its_keys(passing, visit):
    page = visit(passing.folder)
    page.focus("#log-tag")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert not page.get_by_label("host", exact=True).is_checked()
    assert page.inner_text("#play") == "Play"


@pytest.mark.parametrize("bar", [".mark.step", ".mark.clip"])
def test_a_click_in_a_bar_seeks_to_the_click(bar, passing, visit):
    page = visit(passing.folder)
    page.select_option("#zoom", "4")
    marks = page.locator(bar)
    spans = marks.evaluate_all("all => all.map(m => [+m.dataset.start, +m.dataset.end])")
    start, end = longest = max(spans, key=lambda span: span[1] - span[0])
    mark = marks.nth(spans.index(longest))
    mark.click(position={"x": mark.bounding_box()["width"] * 0.75, "y": 2})
    assert now(page) == pytest.approx(start + 0.75 * (end - start), abs=0.2)


def test_a_frame_step_is_one_frame_of_the_clip(crashed, visit):
    page = visit(crashed["game"].folder)
    before = videos(page)[0]["seconds"]
    page.keyboard.press(",")
    assert videos(page)[0]["seconds"] == pytest.approx(before - 1 / 5, abs=0.001)
    page.keyboard.press(".")
    assert videos(page)[0]["seconds"] == pytest.approx(before, abs=0.001)
