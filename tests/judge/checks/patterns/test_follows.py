from dataclasses import replace

import pytest

from judge.checks import apply_check
from judge.evidence.journal_format import LinesKnown
from scenarios.format.pattern_checks import Follows, LinePattern
from tests.judge.checks.patterns.lamps import BANNER, bare, beat, lamp, live, started, status

SENT, APPLIED = LinePattern(0, "[lamp] sent"), LinePattern(1, "[lamp] applied")
BY_SEQ = Follows(SENT, APPLIED, ["seq"], ["colour"])
TIMED = replace(BY_SEQ, within_ms=500)
IN_ORDER = Follows(SENT, APPLIED, same=["colour"])
ONE_LOG = replace(BY_SEQ, then=LinePattern(0, "[lamp] applied"))
PASS, FAIL, UNDECIDED = "pass", "fail", "inconclusive"


def sent(seq=1, tick=None, colour="red"):
    return lamp("sent", tick, seq=seq, colour=colour)


def applied(seq=1, tick=None, colour="red"):
    return lamp("applied", tick, seq=seq, colour=colour)


def ticking(*lines, until=9000):
    return [beat(0), *lines, beat(until)]


@pytest.mark.parametrize(
    ("sends", "applies", "expected"),
    [
        ("1 2 3", "1 2 3", PASS),
        ("1 2 3", "1 3 2", PASS),
        ("1 2 3", "1 3", FAIL),
        ("1 2 3", "2 3", FAIL),
        ("1 2 3", "1 2", UNDECIDED),  # in flight
        ("1 2 3 4", "2 1 4", UNDECIDED),  # these answers do overtake each other
        ("1 2", "1 2 2", FAIL),
        ("1 3", "1 2 3", FAIL),
        ("1 2", "1 2 3", UNDECIDED),  # the host's log may have been copied sooner
        ("1 2 1 2", "1 2 1 2", PASS),
        ("1 2 1 2", "1 2 2", FAIL),
        ("1 2 1 2", "1 1 2 1 2", FAIL),
        ("1 2 1", "1 2 1 2", UNDECIDED),
        ("1", "1 2 1", UNDECIDED),  # the host's log stops before the keys come round again
        ("007 00FF 0x1b", "7 ff 1B", PASS),
        ("A 3", "10 3", FAIL),
        ("", "1", UNDECIDED),
        ("1", "", UNDECIDED),
    ],
)
def test_pairs_by_their_keys(sends, applies, expected):
    logs = bare(list(map(sent, sends.split())), list(map(applied, applies.split())))
    assert status(BY_SEQ, logs) == expected


@pytest.mark.parametrize(
    ("applies", "expected"),
    [
        ("1 1 2 2", PASS),
        ("1 2 1 2", PASS),
        ("1 2 2", FAIL),
        ("1 1 1 2 2", FAIL),
        ("1 1 2", UNDECIDED),
    ],
)
def test_times(applies, expected):
    logs = bare([sent(1), sent(2)], list(map(applied, applies.split())))
    assert status(replace(BY_SEQ, times=2), logs) == expected


@pytest.mark.parametrize(
    ("friend", "expected", "rule"),
    [
        (ticking(applied(1, 1500)), PASS, ""),
        (ticking(applied(1, 1501)), FAIL, "then_comes_in_time"),
        (ticking(applied(1, 984)), PASS, ""),
        (ticking(applied(1, 900)), FAIL, "no_then_without_its_first"),
        (ticking(applied(1, 1100, "blue")), FAIL, "pairs_agree"),
        (ticking(applied(1, 1100), applied(1, 1200)), FAIL, "no_then_without_its_first"),
        (ticking(applied(1)), UNDECIDED, "then_comes_in_time"),
        ([applied(1, 70_000), beat(80_000)], UNDECIDED, "then_comes_in_time"),  # another PC
    ],
)
def test_ticks_time_a_pair_and_both_lines_are_cited(friend, expected, rule):
    finding = apply_check(TIMED, bare(ticking(sent(1, 1000)), friend))
    assert (finding.status, finding.rule) == (expected, rule)
    assert expected == PASS or [line.log for line in finding.at[:2]] == ["seat0.log", "seat1.log"]


@pytest.mark.parametrize(
    ("check", "until", "expected"),
    [
        (TIMED, 1500, UNDECIDED),
        (TIMED, 1501, FAIL),
        (BY_SEQ, 5000, UNDECIDED),
        (BY_SEQ, 7000, FAIL),
    ],
)
def test_a_line_is_in_flight_until_the_log_has_gone_on_long_enough(check, until, expected):
    assert status(check, bare(ticking(sent(1, 1000)), ticking(until=until))) == expected


def test_the_next_tick_dates_a_line_that_has_none():
    assert status(BY_SEQ, bare([sent(), beat(1000)], ticking())) == FAIL
    assert status(BY_SEQ, bare([beat(1000), sent()], ticking())) == UNDECIDED


def test_an_overtaken_line_still_has_its_time():
    assert status(TIMED, bare([sent(1, 0), sent(2, 100)], [beat(0), applied(2, 150)])) == UNDECIDED


def test_a_then_with_no_first_fails_once_the_other_log_goes_past_it():
    friend = ticking(applied(1, 1100), applied(9, 2000))
    assert status(TIMED, bare(ticking(sent(1, 1000)), friend)) == FAIL
    assert status(TIMED, bare(ticking(sent(1, 1000), until=1500), friend)) == UNDECIDED


def test_with_no_join_lines_pair_in_order():
    host = [sent(colour="red"), sent(colour="blue")]
    assert status(IN_ORDER, bare(host, [applied(colour="red"), applied(colour="blue")])) == PASS
    assert status(IN_ORDER, bare(host, [applied(colour="blue"), applied(colour="red")])) == FAIL


def test_a_double_does_not_make_up_for_a_later_loss():
    host, friend = (
        ticking(sent(1, 1000), sent(1, 2000)),
        ticking(applied(1, 1100), applied(1, 1200)),
    )
    assert status(BY_SEQ, bare(host, friend)) == FAIL


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        ([sent(), applied()], PASS),
        ([applied(), sent()], FAIL),
        ([sent() + applied()], PASS),
        ([applied() + sent()], FAIL),
        ([sent(), applied(), applied(2)], FAIL),
        ([f"12: {sent()}", f"\x00{applied()} later=1"], PASS),
        ([sent(), applied(), "[lamp] sent-again seq=2", "[lamp] sentinel seq=3"], PASS),
        ([sent(), applied(), "[lamp] sent colour=red"], UNDECIDED),
        ([sent() + "[other] note colour=blue seq=5", applied()], PASS),
    ],
)
def test_one_log_is_read_in_its_order(log, expected):
    assert status(ONE_LOG, bare(log)) == expected


def test_an_excerpt_may_lack_the_other_line():
    def excerpts(check, host, friend):
        return status(check, bare(host, friend, start=()))

    assert excerpts(BY_SEQ, [sent(1), sent(2)], [applied(2)]) == UNDECIDED
    assert excerpts(BY_SEQ, [sent(2)], [applied(1), applied(2)]) == UNDECIDED
    assert excerpts(BY_SEQ, [sent(1), sent(2), sent(3)], [applied(1), applied(3)]) == FAIL
    assert excerpts(BY_SEQ, [sent(1, 1000), sent(2, 2000)], ticking(applied(2, 2100))) == FAIL
    twice = [applied(1), applied(2), applied(2)]
    assert excerpts(replace(BY_SEQ, times=2), [sent(1), sent(2)], twice) == UNDECIDED
    assert excerpts(IN_ORDER, [sent()], [applied(colour="blue"), applied()]) == UNDECIDED
    assert excerpts(IN_ORDER, [sent(colour="blue"), sent()], [applied()]) == UNDECIDED


@pytest.mark.parametrize("check", [TIMED, BY_SEQ, IN_ORDER])
def test_sound_logs_that_are_cut_anywhere_never_fail(check):
    pairs = [(9, 1000, "red"), (10, 1100, "blue"), (11, 8000, "redder")]
    host = "\r\n".join([BANNER, *ticking(*(sent(*pair) for pair in pairs)), ""])
    answers = (applied(seq, tick + 150, colour) for seq, tick, colour in pairs)
    friend = "\r\n".join([BANNER, *ticking(*answers), ""])
    assert status(check, bare(host, friend)) == PASS
    for at in range(len(friend)):
        cuts = (host[:at], friend), (host, friend[:at]), (host[at:], friend), (host, friend[at:])
        assert FAIL not in [status(check, bare(*logs)) for logs in cuts], at


def test_a_last_line_with_no_newline_counts_by_its_finished_words():
    assert status(BY_SEQ, bare([sent()], applied(tick=5))) == PASS
    assert status(BY_SEQ, bare(f"{sent()}\n[lamp] sent seq=2", [applied()])) == UNDECIDED


@pytest.mark.parametrize(
    ("logged", "wanted", "expected"),
    [
        *[(text, 255, PASS) for text in ("255", "0255", "255.00", "FF", "0xff")],
        *[("0000FF", text, PASS) for text in ("FF", "ff", "0xFF")],
        ("1", True, PASS),
        ("-1.50", -1.5, PASS),
        ("3", 3.0, PASS),
        ("3", "3", PASS),
        ("02/14", "02/14", PASS),
        ("100", 1, UNDECIDED),
        ("1E2", 100, UNDECIDED),
        ("redder", "red", UNDECIDED),
    ],
)
def test_where_compares_values_however_they_are_typed(logged, wanted, expected):
    check = replace(BY_SEQ, first=replace(SENT, where={"id": wanted}))
    assert status(check, bare([f"{sent()} id={logged}"], [applied()])) == expected


@pytest.mark.parametrize(
    "change", [{"join": ["sqe"]}, {"same": ["sqe"]}, {"first": replace(SENT, where={"sqe": 1})}]
)
def test_a_key_that_no_line_has_is_named(change):
    finding = apply_check(replace(BY_SEQ, **change), bare([sent()], [applied()]))
    assert finding.status == UNDECIDED
    assert "no `[lamp] sent` line on the host has `sqe=`" in finding.message


def test_a_line_that_the_build_cannot_log_is_not_missed():
    logs = bare(ticking(sent(1, 1000)), ticking(), declared=())
    assert "add it to `lines`" in apply_check(TIMED, logs).message
    build = LinesKnown(formats=("[lamp] sent seq=%d colour=%s",))
    finding = apply_check(TIMED, replace(logs, other_records=[build]))
    assert finding.status == UNDECIDED
    assert "DLL has no line" in finding.message


def test_a_spent_budget_hides_the_rest_but_not_an_earlier_loss():
    head = "[enemy-target] remote-hit"
    check = Follows(SENT, LinePattern(1, head), ["seq"])
    host = ticking(*(sent(seq, 1000) for seq in range(300)))
    finding = apply_check(check, bare(host, ticking(*(f"{head} seq={n}" for n in range(256)))))
    assert finding.status == UNDECIDED
    assert "used up its 256" in finding.message
    assert status(check, bare(host, ticking(*(f"{head} seq={n + 1}" for n in range(256))))) == FAIL


@pytest.mark.parametrize(
    ("seconds", "expected"), [(0.2, PASS), (0.45, UNDECIDED), (1.0, UNDECIDED), (3.0, FAIL)]
)
def test_the_journal_times_lines_with_no_tick(seconds, expected):
    run = started().log(0, sent()).wait(seconds).log(1, applied())
    assert status(TIMED, live(run)) == expected


def test_other_lines_show_that_the_runner_was_not_held_up():
    run = started().log(0, sent()).wait(0.7).log(0, "[other] beat").wait(0.3).log(1, applied())
    assert status(TIMED, live(run)) == FAIL


@pytest.mark.parametrize(("seconds", "expected"), [(0.4, UNDECIDED), (0.7, FAIL)])
def test_the_journal_says_how_long_an_answer_was_awaited(seconds, expected):
    assert status(TIMED, live(started().log(0, sent()).wait(seconds))) == expected


def test_lines_that_were_read_together_are_in_no_known_order():
    assert status(TIMED, live(started().log(1, applied()).log(0, sent()))) == PASS
    assert status(TIMED, live(started().log(1, applied()).wait(3).log(0, sent()))) == FAIL


@pytest.mark.parametrize("check", [TIMED, replace(IN_ORDER, within_ms=500)])
def test_a_window_judges_its_firsts_whose_answers_may_come_later(check):
    def windowed(*answers):
        run = started().log(0, sent(1, colour="lost")).wait(3).log(0, sent(2))
        with run.window("w", []):
            run.log(1, applied(2)).wait(1).log(0, sent(3))
        return live(run.log(1, *answers).wait(9).log(0, sent(4)))

    assert status(replace(check, window="w"), windowed(applied(3))) == PASS
    assert status(replace(check, window="w"), windowed(applied(3), applied(3))) == FAIL
    assert status(replace(check, window="w"), windowed()) == (FAIL if check.join else UNDECIDED)
    assert status(check, windowed(applied(3))) == FAIL
