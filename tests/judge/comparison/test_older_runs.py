"""`--against` on folders of the mod's own runner, which have only logs and a report."""

import json
from itertools import count
from random import Random

import pytest

from judge.cli import main
from tests.runner.playing import call, rejudge

LOG = """\
[lamp] configured=1 mode=auto budget=40
[lamp] made frame={n} body={a:X} twin={b:X} tickMs={n}
[wire] joined as seat 1 (PID={n})
[door] opened room=02/13 charge={n}
[spark] struck damage={hit} hpBefore=20
[bell] rang loud=0
"""


@pytest.fixture
def folder(tmp_path):
    numbers = count(1)

    def folder(edit=lambda text: text, **report):
        random = Random(pid := next(numbers))
        path = tmp_path / f"20260101-00000{pid}_lamps_1"
        path.mkdir()
        a, b = (0x7FF600000000 + random.getrandbits(24) for _ in "ab")
        text = edit(LOG).format(n=random.randrange(10**4), a=a, b=b, hit=3 if pid < 4 else 5)
        (path / f"kh2coop_inject_{pid}.log").write_text(text, encoding="utf-8")
        told = {"scenario": "lamps", "status": "pass", "instances": [pid], "steps": []}
        (path / "report.json").write_text(json.dumps(told | report))
        return path

    return folder


def differences(folder, edit, base=lambda text: text):
    goods = [folder(base) for _ in range(3)]
    return rejudge(folder(lambda text: edit(base(text))), "--against", *goods)[1]["differences"]


def swap(old, new):
    return lambda text: text.replace(old, new)


BELL = "[bell] rang loud=0\n"


@pytest.mark.parametrize(
    ("edit", "said", "here", "good"),
    [
        (swap(BELL, ""), "`[bell] rang` is missing", 4, 6),
        (swap(BELL, "[fuse] blew\n" + BELL), "`[fuse] blew` is new", 6, 4),
        (swap(BELL, BELL * 2), "`[bell] rang` occurs twice, and once", 7, 6),
        (lambda text: BELL + text.replace(BELL, ""), "`[bell] rang` comes before", 1, 6),
        (swap("auto", "off"), "mode is off, not auto", 1, 1),
        (swap("budget=40", "budget=41"), "budget is 41, not 40", 1, 1),
        (swap("seat 1", "seat 2"), "seat is 2, not 1", 3, 3),
        (swap("{b:X}", "{a:X}"), "twin is the same as body", 2, 2),
        (swap("{b:X}", "0000000000000000"), "twin is 0, not an address", 2, 2),
    ],
)
def test_each_change_is_the_one_difference_and_cites_both_lines(folder, edit, said, here, good):
    (found,) = differences(folder, edit)
    assert said in found["message"]
    assert (found["seat"], found["here"]["line"], found["good"]["line"]) == (0, here, good)


def test_addresses_frames_ids_luck_and_whatever_varies_are_no_differences(folder):
    assert differences(folder, lambda text: text) == []


def test_one_good_run_leaves_only_what_it_takes_two_to_rule_out(folder):
    (found,) = rejudge(folder(), "--against", folder())[1]["differences"]
    assert "charge is" in found["message"]


def test_a_switch_comes_first_and_another_quantity_last(folder):
    goods = [folder(playerEnv={"KH2COOP_LAMP": "1"}) for _ in range(2)]
    run = folder(lambda text: text.replace("=40", "=41").replace(BELL, ""), playerEnv={})
    switch, bell, budget = rejudge(run, "--against", *goods)[1]["differences"]
    assert switch["message"] == "host: the switch KH2COOP_LAMP is not set, and 1 in the good runs"
    assert "[bell]" in bell["message"]
    assert "budget" in budget["message"]


def test_a_long_log_hides_neither_a_rare_line_nor_a_new_word_nor_a_last_counter(folder):
    tick = "[clock] ticked state=steady lost=0 padding=" + "x" * 200 + "\n"
    ticks = tick * 3000
    odd = tick.replace("steady", "stuck") + "[fuse] blew\n" + ticks + tick.replace("=0", "=1")
    found = differences(folder, lambda text: text + odd, lambda text: text + ticks)
    assert [each["here"]["line"] for each in found] == [3007, 3008]
    assert "state is stuck, not steady; lost is 1, not 0 (line 6009)" in found[0]["message"]


def test_a_log_s_text_stays_text_on_the_page(folder, tmp_path):
    good, run = folder(), folder(swap("rang", "<script>rang"))
    _, stdout, _ = call(main, run, "--against", good, "--out", tmp_path / "out")
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "`[bell] <script>rang` is new" in stdout
    assert "&lt;script&gt;rang" in page
    assert "<script>rang" not in page


def test_bad_usage_names_its_cause(folder, tmp_path):
    run = folder()
    for args, said in (
        ([run, "--against", tmp_path / "gone"], "gone cannot be compared: there is no such folder"),
        (["--against", run], "judge RUN --against GOOD"),
        ([run, "--against", run, "--check", "coop"], "judge RUN --against GOOD"),
    ):
        code, _, stderr = call(main, *args)
        assert code == 2
        assert said in stderr
