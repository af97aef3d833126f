"""The checks that bare logs get, when their holds end in different ways."""

import pytest

from controls.evidence import targets, try_on_check
from controls.results import Results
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


def deadline_with_an_ack(before=None, after=None):
    """`before` and `after` are the host's answers to it, on either side of the deadline."""

    def answer(result):
        ack = f"{s.BARRIER} ack slot=1 epoch=4 result={result} incarnation=1 missingSeats=2"
        return [ack] if result else []

    queued = f"{s.BARRIER} client ack queued epoch=4 seq=1 room=02/14 btl=137"
    run = s.hold(s.session()).log(FRIEND, s.arrival(FRIEND, 4, s.AXEL), queued)
    return s.ended("deadline", 15016, run.log(HOST, *answer(before))).log(HOST, *answer(after))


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
        (deadline_with_an_ack(before="challenge"), "ends_in_admission"),
        (deadline_with_an_ack(before="challenge", after="no-lease"), "ends_in_admission"),
        (deadline_with_an_ack(), "ends_in_admission"),
        (s.take_continue(s.admitted()).swap(HOST, "armed=0", "armed=1"), "continue_never_arms"),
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


@pytest.mark.parametrize(
    ("run", "reason"),
    [
        (deadline_with_an_ack(after="no-lease"), "a friend was too slow"),
        (s.ended("peer-downed"), "no scenario says whether it should"),
        (then_a_seat_leaves(s.ended("native-cleared")), "no scenario says whether it should"),
        (s.ended("unheard-of"), "not an outcome that twoseat knows"),
        (s.retried().cut(HOST, "continue-retry"), "the host's log lacks epoch 7"),
        (then_times_out(s.admitted()).cut(HOST, "continue-retry"), "the host's log lacks epoch 7"),
    ],
)
def test_logs_that_cannot_settle_it_are_inconclusive(run, reason):
    finding = judged(run).finding
    assert finding.status == "inconclusive"
    assert reason in finding.message


def test_a_damaged_arrival_does_not_hide_that_the_host_log_is_cut():
    damage = (HOST, "host arrived epoch=3", "host arrived epoch=?")
    finding = judged(s.retried().cut(HOST, "continue-retry").swap(*damage)).finding
    assert finding.status == "inconclusive"
    assert "`[enemysync] host arrived` line is damaged" in finding.message
    assert not judged(s.admitted().swap(*damage)).problems


def test_one_log_asks_for_the_other():
    run = s.admitted()
    del run.seats[FRIEND], run.lines[FRIEND]
    assert "no log of the friend" in judged(run).finding.message


@pytest.mark.parametrize(
    "run",
    [then_admits(s.ended("seat-left")), then_times_out(s.timed_out()), then_admits(s.timed_out())],
)
def test_controls_spoil_a_hold_that_their_check_judges(run):
    results = Results("", "")
    verdict = judged(run)
    for target in targets(verdict, checks_for(verdict.evidence, [])):
        try_on_check(target, results)
    assert len(results.controls) > 30
    assert results.missed == []
