"""Punctuation, the order of fields, and values with spaces."""

from dataclasses import replace

import pytest

from judge.evidence.journal_format import LinesKnown
from scenarios.format.pattern_checks import Follows, LinePattern, Never
from scenarios.log_lines.fields import fields_of
from tests.judge.checks.patterns.lamps import BANNER, bare, status

PASS, FAIL, UNDECIDED = "pass", "fail", "inconclusive"
SAME_SIDE = Follows(LinePattern(0, "[lamp] sent"), LinePattern(1, "[lamp] applied"), same=["side"])


def banned(line, logged, **where):
    return status(Never(LinePattern(0, f"[lamp] {line}", where)), bare([f"[lamp] {logged}"]))


@pytest.mark.parametrize("rest", [": game-over FAULT", ":", ",", ".", "...", "!", "(2)", ":n=1"])
def test_punctuation_ends_a_word(rest):
    assert banned("broke", f"broke{rest}") == FAIL


@pytest.mark.parametrize("rest", ["n", "2", "-again", "_again", ".again", "=0"])
def test_a_longer_word_is_another(rest):
    assert banned("broke", f"broke{rest}") == PASS


def test_the_build_is_known_to_log_a_head_that_punctuation_follows():
    build = LinesKnown(formats=("[lamp] broke: id=%d",))
    logs = replace(bare(["[other] beat"], declared=()), other_records=[build])
    assert status(Never(LinePattern(0, "[lamp] broke")), logs) == PASS
    assert status(Never(LinePattern(0, "[lamp] brok")), logs) == UNDECIDED


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("why=rust", FAIL),
        ("why=", FAIL),
        ("n=2 id=01", FAIL),
        ("why=rus", PASS),
        ("why=rust n=3", PASS),
        ("wyh=", UNDECIDED),
    ],
)
def test_a_field_in_line_matches_wherever_it_stands(fields, expected):
    assert banned(f"broke {fields}", "broke id=1 why=rust n=2") == expected


@pytest.mark.parametrize(
    ("fields", "where"), [("why=no room", {}), ("n=1 n=2", {}), ("n=1", {"n": 2})]
)
def test_fields_in_line_that_cannot_match_are_refused(fields, where):
    ((key, reason),) = LinePattern(0, f"[lamp] broke {fields}", where).mistakes()
    assert key == "line"
    assert "`where`" in reason


@pytest.mark.parametrize(
    "logged",
    [
        " id=12, why=rust, n=3",
        " id=12,why=rust;n=3",
        " (why=rust)",
        ":why=rust.",
        ' why="rust"',
        " side=[left] why=rust",
        " face=:( why=rust",
        ' note="a why=not" why=rust',
        ' dir="C:\\a b\\" why=rust n="x"',
    ],
)
def test_where_finds_a_value_among_punctuation(logged):
    assert banned("broke", f"broke{logged}", why="rust") == FAIL
    assert banned("broke", f"broke{logged}", why="rus") == PASS


@pytest.mark.parametrize(
    "form",
    [
        "(1.0, %s.0)",
        '"a %s"',
        "'a %s'",
        r'"a \" %s"',
        "[up %s]",
        "{x=1, y=%s}",
        "V((1, 2), %s)",
        "1,%s",
    ],
)
def test_a_value_is_compared_whole(form):
    def verdict(applied):
        return status(
            SAME_SIDE,
            bare([f"[lamp] sent side={form % 2} n=1"], [f"[lamp] applied side={applied}, n=2"]),
        )

    assert (verdict(form % 2), verdict(form % 9)) == (PASS, FAIL)
    assert not list(LinePattern(0, "[lamp] sent", {"side": form % 2}).mistakes())
    assert fields_of(f"side={form % 2} n=1") == {"side": form % 2, "n": "1"}


def test_a_value_that_is_half_written_is_not_compared():
    friend = f"{BANNER}\n[lamp] applied side=(1.0, 2"
    assert status(SAME_SIDE, bare(["[lamp] sent side=(1.0, 2.0)"], friend)) == UNDECIDED


def test_a_tick_may_have_a_comma_after_it():
    host = ["[lamp] sent tickMs=1000, side=1"]
    friend = ["[other] beat tickMs=0, n=1", "[other] beat tickMs=9000, n=2"]
    assert status(SAME_SIDE, bare(host, friend)) == FAIL
