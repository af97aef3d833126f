"""One browser, and the runs whose pages it opens."""

import shutil
from importlib.util import find_spec

import pytest

from tests.judge.report.browser.reading import SMALL_RUNS
from tests.needs import require
from tests.runner.playing import play
from tests.runner.quirky_rig import play_on, rig_with


@pytest.fixture(scope="package")
def chromium():
    require(shutil.which("chromium"), "chromium is not installed")
    require(find_spec("playwright"), "playwright is not installed")
    return shutil.which("chromium")


@pytest.fixture(scope="package")
def runs(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    small = {badge: play(steps, folder, "--no-video") for badge, (steps, _) in SMALL_RUNS.items()}
    return small | {"hold": play("net_prologue_mansion_barrier_normal.json", folder)}


@pytest.fixture(scope="package")
def crashed(chromium, tmp_path_factory):
    """The friend dies in mid-clip: once while the games film, and once while their windows are."""
    clips = [{"do": "clip", "instance": seat, "seconds": 4, "fps": 5} for seat in (0, 1)]
    steps = [
        *[{"do": "launch"}] * 2,
        clips[1] | {"name": "early", "seconds": 1},
        {"do": "wait", "ms": 70_000},
        *(clip | {"background": True} for clip in clips),
        {"do": "wait", "ms": 2000},
        {"do": "crash", "instance": 1},
    ]
    return {
        filming: play_on(rig_with(window=window), steps, tmp_path_factory.mktemp("crashed"))
        for filming, window in {"game": "none", "screen": "shown"}.items()
    }


@pytest.fixture(scope="package")
def asserted(chromium, tmp_path_factory):
    """Two suites in one folder, of a scenario whose second assert fails."""
    steps = [
        {"do": "launch"},
        {"do": "assert", "expr": "log_count('hook', 0) > 0", "message": "nothing is hooked"},
        {"do": "assert", "expr": "log_count('hook', 0) == 99", "message": "a hook is missing"},
    ]
    folder = tmp_path_factory.mktemp("suites")
    return [play({"name": "hooks #1 é", "steps": steps}, folder, "--no-video") for _ in range(2)]


@pytest.fixture(scope="package")
def browser(chromium, runs, crashed, asserted, passing, failing):
    """The runs come first: nothing can be played while Playwright has an event loop."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """No page may throw, break its own policy or reach past the disk."""
    page, faults = browser.new_page(viewport={"width": 1366, "height": 768}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
    page.on("request", lambda sent: sent.url[:5] in ("file:", "data:") or faults.append(sent.url))

    def visit(folder, name="report.html"):
        page.goto((folder / name).as_uri())
        return page

    yield visit
    page.close()
    assert not faults
