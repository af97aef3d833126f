"""The checks that bare logs get, when their holds end in different ways."""

import pytest

from judge.selection import checks_for
from judge.verdict import judge_run
from scenarios.game.places import COMPUTER_ROOM, HALL
from tests.judge.checks import stories as s
from tests.judge.synthetic import FRIEND, HOST, RELAY

WITHHELD = f"{s.BARRIER} client ack withheld epoch=7 (KH2COOP_COMBAT_ADMISSION_ACK=0)"


def judged(run, *names):
    run.lines[RELAY].clear()  # it would add `coop`
    evidence = run.bare()
    return judge_run(evidence, checks_for(evidence, names))


def held_again(run):
    s.enter(s.enter(s.take_continue(run), 5, COMPUTER_ROOM), 6, HALL.location)
    return s.hold(run, 2, 7)


def second_hold_ends(run, outcome, elapsed=2000):
    for head in ("decided", "released failed-barrier native-fallback"):
        run.log(HOST, s.lease_line(head, 2, 7, outcome=outcome, elapsedMs=elapsed))
    return run


def then_a_seat_leaves(run):
    return second_hold_ends(held_again(run), "seat-left")


def then_times_out(run, elapsed=15016):
    run = held_again(run).log(FRIEND, s.arrival(FRIEND, 7, s.AXEL), WITHHELD)
    return second_hold_ends(run, "deadline", elapsed)


def then_admits(run):
    return s.admit(held_again(run), 2, 7)


def then_enters_unheld(run):
    return s.enter(s.enter(run, 6, HALL.location), 7, s.AXEL)


@pytest.mark.parametrize(
    ("run", "first", "second"),
    [
        (then_a_seat_leaves(s.admitted()), "admission", "admission-exit"),
        (then_admits(s.ended("seat-left")), "admission-exit", "admission"),
        (then_admits(s.timed_out()), "admission-timeout", "admission"),
        (then_times_out(s.admitted()), "admission", "admission-timeout"),
        (then_a_seat_leaves(s.timed_out()), "admission-timeout", "admission-exit"),
    ],
)
def test_each_hold_gets_the_check_that_fits_its_ending(run, first, second):
    verdict = judged(run)
    assert not verdict.problems
    names = [check.name for check in verdict.checks]
    assert names == [first, second, "admission-retry", "hold-no-damage"]


def test_two_timeouts_pass():
    assert not judged(then_times_out(s.timed_out())).problems


@pytest.mark.parametrize(
    ("run", "rule"),
    [
        (
            then_a_seat_leaves(s.admitted()).drop(FRIEND, "ack queued"),
            "each_ack_follows_a_real_arrival",
        ),
        (then_a_seat_leaves(s.ended("host-downed")), "ends_in_admission"),
        (second_hold_ends(held_again(s.ended("seat-left")), "host-downed"), "ends_in_admission"),
        (then_times_out(s.admitted(), 16000), "keeps_its_deadline"),
        (then_a_seat_leaves(s.admitted()).swap(HOST, "0002", "0001"), "has_a_fresh_identity"),
        (s.ended("seat-left").swap(HOST, "owned=18", "owned=10", "deferred g"), "freezes_axel_too"),
        (
            s.ended("seat-left").insert(HOST, "published", s.hit("B_EX110", s.CLONE)),
            "axel_waits_for_both_arrivals",
        ),
        (then_enters_unheld(s.ended("seat-left")), "every_way_in_is_held"),
        (then_enters_unheld(s.timed_out()), "every_way_in_is_held"),
        (s.timed_out().drop(HOST, "group=1"), "defers_both_groups_first"),
    ],
)
def test_an_ending_excuses_no_broken_promise(run, rule):
    finding = judged(run).finding
    assert (finding.status, finding.rule) == ("fail", rule)


def test_a_damaged_ack_line_does_not_turn_a_timeout_into_a_failure():
    run = s.timed_out().swap(FRIEND, "withheld epoch=4", "withheld epoch=?")
    assert judged(run).status == "inconclusive"


def test_a_named_check_judges_every_hold():
    assert judged(then_a_seat_leaves(s.admitted()), "admission").finding.rule == "ends_in_admission"
