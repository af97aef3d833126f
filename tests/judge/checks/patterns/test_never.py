from dataclasses import replace

import pytest

from judge.checks import apply_check
from scenarios.format.pattern_checks import LinePattern, Never
from tests.judge.checks.patterns.lamps import bare, beat, lamp, live, started, status

BROKE, ON, OFF = (LinePattern(0, f"[lamp] {head}") for head in ("broke", "on", "off"))
WHILE_ON = Never(BROKE, ON, OFF)
ON_THE_FRIEND = replace(WHILE_ON, what=replace(BROKE, seat=1))
PASS, FAIL, UNDECIDED = "pass", "fail", "inconclusive"


def log(heads):
    return list(map(lamp, heads.split()))


@pytest.mark.parametrize(
    ("check", "heads", "expected"),
    [
        (Never(BROKE), "on broken", PASS),
        (Never(BROKE), "on broke", FAIL),
        (WHILE_ON, "broke on off broke on off broke", PASS),
        (WHILE_ON, "on off on broke off", FAIL),
        (WHILE_ON, "on broke on off", FAIL),
        (WHILE_ON, "on broke", FAIL),
        (WHILE_ON, "on off on", UNDECIDED),
        (WHILE_ON, "broke off", UNDECIDED),
        (Never(BROKE, after=ON), "broke on", PASS),
        (Never(BROKE, after=ON), "on off broke", FAIL),
        (Never(BROKE, before=OFF), "off broke off", PASS),
        (Never(BROKE, before=OFF), "broke off", FAIL),
        (Never(BROKE, before=OFF), "broke", FAIL),
        (Never(BROKE, before=OFF), "on", UNDECIDED),
        (Never(ON, ON, OFF), "on off on off", PASS),
        (Never(ON, ON, OFF), "on on off", FAIL),
        (Never(BROKE, ON, ON), "on on broke on", FAIL),
    ],
)
def test_one_log(check, heads, expected):
    assert status(check, bare(log(heads))) == expected


def test_a_failure_cites_the_line_and_both_edges():
    finding = apply_check(WHILE_ON, bare(log("on broke off")))
    assert [line.text for line in finding.at] == log("broke on off")


def test_merged_lines_keep_their_order():
    assert status(WHILE_ON, bare([lamp("on"), lamp("broke", n=1) + lamp("off", n=1)])) == FAIL
    assert status(WHILE_ON, bare([lamp("on"), lamp("off", n=1) + lamp("broke", n=1)])) == PASS
    assert status(Never(BROKE), bare([lamp("broke") + lamp("off", n=1)])) == FAIL


@pytest.mark.parametrize(
    ("tick", "expected"),
    [
        (900, PASS),
        (1000, UNDECIDED),
        (1500, FAIL),
        (2000, UNDECIDED),
        (2100, PASS),
        (None, UNDECIDED),
    ],
)
def test_ticks_order_the_lines_of_two_seats(tick, expected):
    host, friend = [lamp("on", 1000), lamp("off", 2000)], [beat(0), lamp("broke", tick), beat(3000)]
    assert status(ON_THE_FRIEND, bare(host, friend)) == expected


def test_two_pcs_have_no_order():
    host = [lamp("on", 1000), lamp("off", 2000)]
    assert status(ON_THE_FRIEND, bare(host, [lamp("broke", 70_000)])) == UNDECIDED
    assert status(ON_THE_FRIEND, bare(host, [beat(70_000)])) == PASS


def test_a_log_that_stops_too_soon_decides_nothing():
    friend = [beat(0), lamp("broke", 1500)]
    assert status(ON_THE_FRIEND, bare([lamp("on", 1000)], friend)) == UNDECIDED
    assert status(ON_THE_FRIEND, bare([lamp("on", 1000), beat(1600)], friend)) == FAIL
    host = [lamp("on", 1000), lamp("off", 20_000)]
    assert status(ON_THE_FRIEND, bare(host, [beat(0), beat(2000)])) == UNDECIDED
    assert status(Never(BROKE), bare("[lamp] on\n[lamp] broke")) == UNDECIDED


@pytest.mark.parametrize(("seconds", "expected"), [(0, UNDECIDED), (3, FAIL)])
def test_the_journal_orders_lines_with_no_tick(seconds, expected):
    run = started().log(0, lamp("on")).wait(seconds).log(1, lamp("broke")).wait(seconds)
    assert status(ON_THE_FRIEND, live(run.log(0, lamp("off")))) == expected


def test_an_excerpt_may_lack_the_line_that_lifted_the_ban():
    assert status(Never(BROKE, before=OFF), bare(log("broke"), start=())) == UNDECIDED
    assert "excerpt" in apply_check(Never(BROKE), bare(log("on"), start=())).message


@pytest.mark.parametrize(
    "check",
    [
        Never(LinePattern(0, "[lamp] brok")),
        Never(LinePattern(0, "[lmap] broke")),
        Never(BROKE, ON, LinePattern(0, "[lamp] of")),
        Never(replace(ON, where={"colur": "red"})),
        Never(replace(BROKE, seat=1)),
    ],
)
def test_a_slip_in_a_pattern_is_no_pass(check):
    assert status(check, bare([lamp("on", colour="red"), lamp("off")])) == UNDECIDED


def test_where_narrows_the_ban():
    check = Never(replace(ON, where={"colour": "red"}))
    assert status(check, bare([lamp("on", colour="blue"), lamp("on")])) == PASS
    assert status(check, bare([lamp("on", colour="red")])) == FAIL


def test_a_budget_counts_only_if_it_was_spent_during_the_ban():
    check, losses = Never(LinePattern(0, "[hp]"), ON, OFF), ["[hp] frame 1"] * 40
    assert status(check, bare([*losses, *log("on off")])) == UNDECIDED
    assert status(check, bare([*log("on off"), *losses])) == PASS


@pytest.mark.parametrize(
    ("earlier", "inside", "expected"),
    [
        ("on broke", "", PASS),
        ("on", "broke", FAIL),
        ("", "on off broke", PASS),
        ("on off", "broke", UNDECIDED),
    ],
)
def test_a_window_judges_its_own_lines_under_a_ban_from_before_it(earlier, inside, expected):
    run = started().log(0, *log(earlier))
    with run.window("w", []):
        run.log(0, *log(inside))
    assert status(replace(WHILE_ON, window="w"), live(run.log(0, *log("on broke")))) == expected
