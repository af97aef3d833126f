"""Links between the pages, and to a moment."""

import pytest

from judge.cli import main
from tests.judge.report.browser.reading import click_check, now, videos
from tests.runner.playing import call

FIELDS = "[...document.querySelectorAll('#replay input, #replay select')]"


def test_the_suite_its_reports_and_a_scenarios_history_lead_to_each_other(asserted, visit):
    earlier, latest = ((run.folder / "report.html").as_uri() for run in asserted)
    page = visit(asserted[1].folder.parent, "index.html")
    suite = page.url
    page.click("#runs a:text('History')")
    assert page.inner_text(":target") == "hooks #1 é"
    page.click("#runs .name a")
    page.wait_for_url(latest)
    page.click("text=Latest suite")
    page.wait_for_url(suite)
    page.go_back()
    page.click("nav >> text=History")
    assert page.inner_text(":target") == "hooks #1 é"
    page.locator(":target + .strip a").first.click()
    page.wait_for_url(earlier)


def test_the_history_page_fits_and_leads_to_the_reports(passing, failing, tmp_path, visit):
    call(main, passing.folder, failing.folder, "--history", "--out", tmp_path)
    page = visit(tmp_path, "history.html")
    page.set_viewport_size({"width": 800, "height": 768})
    spare = page.locator(".plot").evaluate_all("all => all.map(p => p.scrollWidth - p.clientWidth)")
    assert set(spare) == {0}
    page.click(".strip .pass")
    assert page.inner_text("h1").startswith("SIMULATED PASS")


def moment(page):
    return {
        "t": pytest.approx(now(page), abs=0.001),
        "fields": page.evaluate(f"{FIELDS}.slice(2).map(field => [field.value, field.checked])"),
        "zoom": page.get_attribute("#lanes", "style"),
        "shown": [page.inner_text(part) for part in (".chosen", ".row.current", "#log-count")],
        "files": [video["file"] for video in videos(page)],
    }


def test_the_address_keeps_the_time_the_selection_and_the_filters(failing, visit):
    page = visit(failing.folder)
    click_check(page, next(c for c in failing.report["checks"] if c["name"] == "admission"))
    page.keyboard.press("ArrowLeft")
    page.fill("#log-search", "=1 ")
    page.select_option("#log-tag", "combat-admission")
    page.select_option("#zoom", "4")
    page.click("nav >> text=SAVE")
    page.get_by_label("friend", exact=True).uncheck()
    page.wait_for_url("**friend=false*")
    left, address = moment(page), page.url
    page.reload()
    assert moment(page) == left
    page = visit(failing.folder)
    assert moment(page) != left
    page.goto(address)  # as when a link is pasted over the open page
    page.locator("#checks .chosen").wait_for()
    assert moment(page) == left


def test_a_mangled_address_still_opens(failing, visit):
    page = visit(failing.folder)
    page.goto(f"{page.url}#t=soon&item=length&log=gone&line=x&tag=none&zoom=0")
    page.reload()
    assert now(page) == 0
    assert page.locator(".row").count()
