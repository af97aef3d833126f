"""Read what a page shows, and click on it."""

import pytest

# A clip can hold its first frame before the page hears of it. The caption comes with the seek.
VIDEOS = """() => [...document.querySelectorAll('.seat video')].map(v =>
    v.hidden || v.seeking || v.readyState < 2 || !v.videoWidth
    || !v.closest('.seat').querySelector('.source').textContent ? null
    : {file: decodeURIComponent(v.src).split('/').pop(), seconds: v.currentTime})"""
SMALL_RUNS = {
    "CRASH": ([{"do": "boot"}, {"do": "crash"}], 1),
    "PASS": ([{"do": "launch"}] * 3, 3),
    "FAIL": ([{"do": "assert", "expr": "1 == 2"}], 0),
}


def videos(page):
    """What each seat shows, once they all show a frame."""
    for _ in range(600):
        if all(shown := page.evaluate(VIDEOS)):
            return shown
        page.wait_for_timeout(50)
    pytest.fail(f"the seats show {shown}")


def as_pointed(pointer):
    clips = sorted(pointer["clips"], key=lambda clip: clip["seat"])
    assert len(clips) == 2
    return [{"file": c["file"], "seconds": pytest.approx(c["seconds"], abs=0.04)} for c in clips]


def click_check(page, check):
    page.locator("#problems .head, #checks .head").filter(has_text=f"step {check['step']} ").click()


def now(page):
    return float(page.input_value("#scrubber"))


def stop_time(page):
    """From here on, time passes in the page only by `page.clock.run_for`."""
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)


def is_in_sight(locator):
    """Whether its left end is on the screen, and neither covered nor scrolled away."""
    return locator.evaluate("""element => {
        const {left, top, height} = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(left + 5, top + height / 2));
    }""")
