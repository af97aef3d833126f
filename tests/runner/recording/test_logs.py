"""A log that is met in the middle of a line."""

import asyncio

import pytest

from runner.rig.simulated.rig import SimulatedRig
from tests.runner.steps.scenes import holds, passes, step, wait

LAUNCH = step("launch", mute=False)


@pytest.fixture
def written(monkeypatch):
    """Have the game's log be these pieces, each written so many seconds after the launch."""

    def write(*pieces):
        class Scripted:
            def __init__(self, path):
                self.now = asyncio.get_running_loop().time
                self.pieces = [(self.now() + seconds, data) for seconds, data in pieces]

            def read(self):
                is_due = self.pieces and self.pieces[0][0] <= self.now()
                return self.pieces.pop(0)[1] if is_due else b""

        monkeypatch.setattr(SimulatedRig, "open_log", Scripted)
        monkeypatch.setattr(SimulatedRig, "wait_for_output", lambda rig: asyncio.sleep(0.01))

    return write


def numbers(window=None):
    return rf"[m['n'] for m in log_matches(r'hp=(?P<n>\d+)', window={window!r})]"


def test_a_read_waits_for_the_rest_of_a_number_and_takes_no_part_of_the_next(written, tmp_path):
    written((0, b"hp=1"), (1, b"2\r\nhp=3"), (1.5, b"4\r\n"))
    passes([LAUNCH, holds(f"{numbers()} == ['12']")], tmp_path)


def test_a_window_does_not_close_in_the_middle_of_a_number(written, tmp_path):
    written((0, b"up\r\n"), (1, b"hp=12\r\nhp=3"), (2, b"4\r\n"))
    window = [step("open_window", name="w"), wait(1500), step("close_window", name="w")]
    passes([LAUNCH, *window, wait(1000), holds(f"{numbers('w')} == ['12']")], tmp_path)


def test_a_line_that_never_ends_counts_after_a_while(written, tmp_path):
    written((0, b"hp=12"), *((n, b".") for n in range(1, 60)))
    played = passes([LAUNCH, holds(f"{numbers()} == ['12'] and log_count('hp=') == 1")], tmp_path)
    assert 1.9 < played.report["steps"][1]["seconds"] < 2.5


def test_the_last_words_of_a_run_are_marked(written, tmp_path):
    written((0, b"up\r\nlast"))
    marks = [row for row in passes([LAUNCH], tmp_path).journal if row["kind"] == "mark"]
    assert [(mark["lines"], mark["tail"]) for mark in marks] == [(1, 0), (1, 4)]
