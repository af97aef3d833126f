import pytest

from scenarios.format.checks import (
    Admission,
    AdmissionExit,
    AdmissionRetry,
    AdmissionTimeout,
    FightStarts,
    HoldNoDamage,
)
from scenarios.game.places import HALL
from scenarios.game.switches import COMBAT_ADMISSION_ACK
from tests.judge.checks import stories as s
from tests.judge.checks.outcomes import judged, outcome, standing_failures
from tests.judge.synthetic import CLONE, FOE, FRIEND, HOST, OWN

HELD = "host arrived epoch=4"
KILL = f"[downed] kill actor={OWN:X}"
WAITING = s.lease_line("release-waiting-event", event="BEEF")
RETIRED = s.lease_line("retired-without-release", outcome="load-changed")


def held():
    return s.hold(s.session())


def let_through(why):
    return f"{s.BARRIER} forwarded group=0 caller=3ACC03 why={why} room=02/14 btl=137"


def back_unheld(*lines):
    run = s.enter(s.admitted(), 6, HALL.location)
    return run.log(HOST, s.load(s.AXEL), *lines, s.arrival(HOST, 7, s.AXEL))


def arrived_after_the_ack(*lines):
    return (
        s.admitted()
        .drop(FRIEND, "arrived epoch=4")
        .log(FRIEND, *lines, s.arrival(FRIEND, 4, s.AXEL))
    )


def trace(site, ms, more=""):
    return f"[axel-boundary] site={site} seq=5 call=0 ms={ms} {more}"


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (s.admitted(), "pass"),
        (s.retried(), "pass"),
        (s.encounter(), "pass"),
        (s.admitted().drop(HOST, "group=1"), "fail defers_both_groups_first"),
        (s.admitted().drop(HOST, "group=0", "group=1"), "fail defers_both_groups_first"),
        (s.admitted().swap(HOST, "=C0DE", "=D0DE", "group=1"), "fail keeps_its_terms"),
        (s.admitted().swap(HOST, "owned=18", "owned=10"), "fail freezes_axel_too"),
        (s.admitted().swap(HOST, "001B", "0003", "group=1"), "fail freezes_axel_too"),
        (s.retried().swap(HOST, "000000002", "000000001"), "fail has_a_fresh_identity"),
        (s.retried().swap(HOST, "incarnation=2", "incarnation=1"), "fail has_a_fresh_identity"),
        (s.admitted().swap(HOST, "bound=1", "bound=0", "publ"), "fail accepts_only_its_own_acks"),
        (s.admitted().swap(HOST, "1 epoch=4", "1 epoch=3"), "fail accepts_only_its_own_acks"),
        (s.admitted().drop(HOST, "ack slot"), "fail released_only_after_every_ack"),
        (s.admitted().swap(HOST, "accepted", "challenge"), "fail released_only_after_every_ack"),
        (s.admitted().swap(HOST, "seats=1", "seats=2"), "fail released_only_after_every_ack"),
        (
            s.admitted().drop(FRIEND, "arrived epoch=4").wait(6),
            "fail each_ack_follows_a_real_arrival",
        ),
        (s.admitted().swap(FRIEND, "queued", "withheld"), "fail each_ack_follows_a_real_arrival"),
        (s.admitted().swap(FRIEND, "02/14", "02/13"), "fail each_ack_follows_a_real_arrival"),
        (s.admitted().drop(FRIEND, "queued").wait(6), "fail each_ack_follows_a_real_arrival"),
        (s.retried().drop(FRIEND, "queued").bare(), "fail each_ack_follows_a_real_arrival"),
        (s.admitted().drop(FRIEND, "queued").bare(), "evidence each_ack_follows_a_real_arrival"),
        (
            s.encounter().drop(FRIEND, "arrived epoch=4").bare(),
            "fail each_ack_follows_a_real_arrival",
        ),
        (
            s.admitted().drop(FRIEND, "arrived epoch=4").bare(),
            "evidence each_ack_follows_a_real_arrival",
        ),
        (arrived_after_the_ack(), "pass"),
        (arrived_after_the_ack("[prologue] hold"), "evidence each_ack_follows_a_real_arrival"),
        (arrived_after_the_ack(s.load(s.AXEL)), "fail each_ack_follows_a_real_arrival"),
        (s.retried().swap(HOST, "epoch=7", "epoch=4"), "fail has_a_fresh_identity"),
        (
            s.admitted().insert(HOST, "8 room=02/14", s.arrival(HOST, 4, s.AXEL)),
            "fail announces_its_room_once",
        ),
        (
            s.admitted().insert(HOST, HELD, let_through("lease-busy")),
            "fail frees_exactly_its_own_groups",
        ),
        (s.admitted().insert(HOST, "decided", WAITING, let_through("lease-busy")), "pass"),
        (back_unheld(let_through("lease-busy")), "fail every_way_in_is_held"),
        (back_unheld().log(FRIEND, s.arrival(FRIEND, 7, s.AXEL)), "fail every_way_in_is_held"),
        (back_unheld(), "evidence every_way_in_is_held"),
        (back_unheld(let_through("solo")), "pass"),
        (held().wait(25), "fail keeps_its_deadline"),
        (held().wait(9), "evidence whole_hold_is_logged"),
        (s.admitted().log(HOST, s.lease_line("decided")), "fail ends_once_as_decided"),
        (s.retried().drop(HOST, "released admitted"), "fail ends_once_as_decided"),
        (s.admitted().swap(HOST, "failed=0", "failed=1"), "fail ending_fits_the_outcome"),
        (s.admitted().swap(HOST, "ed=1B", "ed=18"), "fail frees_exactly_its_own_groups"),
        (s.timed_out(), "fail ends_in_admission"),
        (held().log(HOST, RETIRED), "fail ends_in_admission"),
        (s.admitted().insert(HOST, HELD, s.loss_in_hold(OWN)), "fail host_takes_no_damage"),
        (s.admitted().insert(HOST, HELD, s.hit("B_EX110")), "fail axel_waits_for_both_arrivals"),
        (
            s.admitted().insert(FRIEND, "8 room=02/14", s.hit("B_EX110")),
            "fail axel_waits_for_both_arrivals",
        ),
        (
            s.admitted().insert(HOST, "configured", *[s.hit("B_EX110")] * 60),
            "evidence axel_waits_for_both_arrivals",
        ),
        (s.session(), "evidence"),
        (s.session().swap(HOST, "enabled=1", "enabled=0"), "setup"),
        (s.admitted().swap(HOST, "owned=18", "owned=?", "released"), "evidence"),
    ],
)
def test_admission(run, expected):
    assert outcome(Admission(), run) == expected


def test_a_group_that_the_game_had_frozen_is_not_owned():
    run = s.admitted().swap(HOST, "owned=18", "owned=10").swap(HOST, "00000003", "0000000B")
    finding = judged(Admission(), run.swap(HOST, "released=1B", "released=13"))
    assert finding.holds
    assert "owned=10" in finding.warnings[0]


def test_waiting_for_an_event_is_a_warning_with_its_context():
    finding = judged(Admission(), s.admitted().insert(HOST, "decided", WAITING))
    assert finding.holds
    assert finding.warnings == ("lease 1 waited for event BEEF at 5600 ms; it ended after 5600 ms",)


def test_an_early_release_fails_on_the_hosts_log_alone_and_points_at_the_line():
    run = s.admitted().drop(HOST, "ack slot").cut(FRIEND, "configured")
    finding = judged(Admission(), run.bare())
    assert finding.status == "fail"
    assert "0 of 1 acks" in finding.message
    assert "decided" in finding.at[0].text


def test_an_excerpt_that_starts_inside_the_lease_says_so():
    run = s.timed_out().drop(HOST, "configured", "group=0", "group=1", "published")
    assert judged(AdmissionTimeout(), run.bare()).message.startswith("the host's log starts inside")


def test_swapped_logs_are_named():
    run = s.admitted()
    run.lines[HOST], run.lines[FRIEND] = run.lines[FRIEND], run.lines[HOST]
    assert judged(Admission(), run.bare()).message.startswith("the logs are swapped")


@pytest.mark.parametrize("last", [b"", b"\n"])
def test_lines_that_end_in_cr_alone_are_named(last):
    run = s.admitted()
    logs = {name: data.replace(b"\n", b"") + last for name, data in run.data().items()}
    finding = judged(Admission(), run.bare(logs))
    assert finding.status == "inconclusive"
    assert "CR alone" in finding.message


DECIDED_ROW, LATE_ROW = trace("admission-decided", 1000), trace("admission-release-failed", 1251)
NO_ACK = {FRIEND: {COMBAT_ADMISSION_ACK: "0"}}


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (s.timed_out(15000), "pass"),
        (s.timed_out(15250).swap(HOST, "menu=255", "menu=8"), "pass"),
        (s.timed_out(14999), "fail keeps_its_deadline"),
        (s.timed_out(15251), "fail keeps_its_deadline"),
        (s.timed_out().swap(HOST, "15016", "15400", "released f"), "fail keeps_its_deadline"),
        (s.timed_out().drop(HOST, "published"), "fail publishes_under_the_hold"),
        (s.timed_out().swap(HOST, "=deadline", "=seat-left"), "fail ends_at_the_deadline"),
        (s.timed_out().swap(HOST, "Seats=2", "Seats=0"), "fail counts_its_acks"),
        (s.timed_out().log(HOST, DECIDED_ROW, LATE_ROW), "fail release_follows_the_decision"),
        (s.timed_out().drop(HOST, "released f").wait(9), "fail ends_once_as_decided"),
        (
            s.timed_out().drop(HOST, "released f").log(HOST, *[s.state_hash(4, 9)] * 2).bare(),
            "fail ends_once_as_decided",
        ),
        (s.admitted(), "setup a_friend_withheld_its_ack"),
        (s.admit(s.hold(s.session(NO_ACK))), "fail a_friend_withheld_its_ack"),
        (s.timed_out().drop(FRIEND, "withheld"), "evidence a_friend_withheld_its_ack"),
        (s.timed_out().drop(HOST, "released f"), "evidence whole_hold_is_logged"),
        (
            s.timed_out()
            .swap(HOST, "15016", "19000", "released f")
            .insert(HOST, "decided", s.lease_line("release-waiting-event", outcome="deadline")),
            "setup no_event_delayed_the_release",
        ),
    ],
)
def test_admission_timeout(run, expected):
    assert outcome(AdmissionTimeout(), run) == expected


@pytest.mark.parametrize(
    ("run", "stated", "expected"),
    [
        (s.ended("seat-left"), "seat-left", "pass"),
        (s.ended("host-downed"), None, "pass"),
        (s.admitted(), "all-arrived", "pass"),
        (held().log(HOST, RETIRED), "load-changed", "pass"),
        (held().log(HOST, f"{s.BARRIER} shutdown left lease unreleased;"), "shutdown", "pass"),
        (s.ended("deadline", 15000), "seat-left", "fail outcome_is_the_stated_one"),
        (s.ended("load-changed"), None, "fail ending_fits_the_outcome"),
        (
            held().log(HOST, RETIRED.replace("load-changed", "seat-left")),
            None,
            "fail ending_fits_the_outcome",
        ),
        (
            held().log(HOST, RETIRED.replace("released=0", "released=1B")),
            None,
            "fail frees_exactly_its_own_groups",
        ),
        (
            s.ended("peer-downed")
            .drop(HOST, "published")
            .swap(HOST, "epoch=4 load", "epoch=0 load"),
            None,
            "fail peer_down_counts_only_once_published",
        ),
        (s.ended("eclipse"), None, "evidence released_only_after_every_ack"),
        (held(), "seat-left", "evidence whole_hold_is_logged"),
    ],
)
def test_admission_exit(run, stated, expected):
    assert outcome(AdmissionExit(stated), run) == expected


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (s.retried(), "pass"),
        (s.retried().swap(HOST, "armed=0", "armed=1"), "fail continue_never_arms"),
        (
            s.retried().swap(HOST, "btl=0 evt=0 t", "btl=9 evt=0 t"),
            "fail continue_returns_to_the_checkpoint",
        ),
        (
            s.retried().swap(HOST, s.BARRIER, "[other]", "incarnation=2"),
            "fail every_way_in_is_held",
        ),
        (s.retried().swap(HOST, "000000002", "000000001"), "fail has_a_fresh_identity"),
        (
            s.retried().insert(HOST, "arrived epoch=7", s.loss_in_hold(OWN, incarnation=2)),
            "fail host_takes_no_damage",
        ),
        (s.encounter(), "evidence way_back_is_held"),
        (s.admitted(), "evidence way_back_is_held"),
    ],
)
def test_admission_retry(run, expected):
    assert outcome(AdmissionRetry(), run) == expected


def in_hold(*lines):
    return s.admitted().insert(HOST, HELD, *lines)


def after_aid(run):
    return s.admit(s.hold(run))


def hit_while_waiting(victim):
    run = s.admitted().insert(
        HOST, "configured", *[s.hp_loss(FOE).replace("type=0", "type=4")] * 40
    )
    return run.insert(HOST, "decided", WAITING, s.hit("B_EX110", victim))


DOWN = f"[downed] gate intercept mode=4 logical=1 episode=5EED actor={OWN:X} hp=3"
TEAM = hex(OWN + 0x4DC)


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (s.encounter(), "pass"),
        (in_hold(s.loss_in_hold(FOE)), "pass"),
        (in_hold(s.loss_in_hold(OWN, -6)), "fail host_takes_no_damage"),
        (in_hold(trace("hp-delta-enter", 9, f"arg={OWN:X} value=-2")), "fail host_takes_no_damage"),
        (in_hold(s.loss_in_hold(OWN), s.hp_loss()).drop(HOST, "born"), "fail host_takes_no_damage"),
        (in_hold(s.loss_in_hold(OWN), s.dealt(OWN)), "fail no_dealt_hit_lands_on_the_host"),
        (in_hold(s.loss_in_hold(CLONE)).drop(HOST, "born"), "evidence every_loss_is_someone_elses"),
        (in_hold(DOWN), "fail host_takes_no_damage"),
        (in_hold(KILL, DOWN), "setup no_dealt_hit_lands_on_the_host"),
        (in_hold(KILL, DOWN, s.loss_in_hold(OWN, -22)), "setup no_dealt_hit_lands_on_the_host"),
        (in_hold(KILL, s.loss_in_hold(OWN, -22)), "setup no_dealt_hit_lands_on_the_host"),
        (in_hold(s.loss_in_hold(OWN), KILL, DOWN), "fail host_takes_no_damage"),
        (hit_while_waiting(OWN), "evidence every_loss_is_someone_elses"),
        (hit_while_waiting(CLONE), "pass"),
        (s.encounter().drop(HOST, "born"), "pass"),
        (s.admit(held().sample(HOST, hp=22).sample(HOST, hp=21)), "fail sampled_hp_never_falls"),
        (s.admitted().sample(HOST, hp=22).sample(HOST, hp=16), "pass"),
        (held(), "evidence whole_hold_is_logged"),
        (after_aid(s.session().aid("protect", HOST)), "setup host_could_have_been_hurt"),
        (after_aid(s.session().aid("hp_assist", HOST)), "setup host_could_have_been_hurt"),
        (after_aid(s.session().sample(HOST, team=0)), "setup host_could_have_been_hurt"),
        (after_aid(s.session().aid("protect", FRIEND)), "pass"),
        (after_aid(s.session().aid("protect", HOST).aid("protect", HOST, False)), "pass"),
        (
            s.admit(held().call(HOST, "poke", "--addr", TEAM, "--value", 0)),
            "setup host_could_have_been_hurt",
        ),
    ],
)
def test_hold_no_damage(run, expected):
    assert outcome(HoldNoDamage(), run) == expected


def idle(seconds):
    run = s.admitted().log(HOST, s.hit("B_EX110")).log(FRIEND, s.state_hash(4, 70_000))
    return run.wait(seconds).log(FRIEND, s.state_hash(4, 70_000 + 1000 * seconds))


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (s.encounter(), "pass"),
        (s.encounter().bare(), "pass"),
        (idle(31), "fail axel_lands_a_hit"),
        (idle(31).bare(), "fail axel_lands_a_hit"),
        (idle(5), "evidence axel_lands_a_hit"),
        (
            s.admit(held().sample(FRIEND, team=0)).log(HOST, s.hit("B_EX110")).wait(40),
            "setup axel_lands_a_hit",
        ),
        (
            s.admit(held().sample(HOST, mask=0x1B)).sample(HOST, mask=8).wait(6),
            "fail nothing_stays_frozen",
        ),
        (s.encounter().sample(HOST, mask=0), "pass"),
        (
            s.admit(s.hold(s.session().sample(HOST, mask=3))).wait(6),
            "fail nothing_stays_frozen",
        ),
        (held(), "evidence"),
    ],
)
def test_fight_starts(run, expected):
    assert outcome(FightStarts(), run) == expected


def test_hud_and_music_are_left_to_a_person():
    assert "HUD and the battle music" in judged(FightStarts(), s.encounter()).message


@pytest.mark.parametrize(
    ("run", "broken"),
    [
        (s.admitted().drop(HOST, "ack slot"), ["admission"]),
        (s.ended("deadline", 15000).drop(HOST, "published"), ["admission"]),
        (s.ended("deadline", 17000), ["admission"]),
        (in_hold(s.loss_in_hold(OWN)), ["hold-no-damage"]),
        (s.encounter().swap(HOST, "armed=0", "armed=1"), ["admission-retry"]),
        (s.encounter(), []),
        (held(), []),
        (s.ended("deadline", 15000), []),
        (s.ended("seat-left"), []),
        (s.ended("host-downed").drop(HOST, "published").swap(HOST, "0 epoch=4", "0 epoch=0"), []),
        (in_hold(s.loss_in_hold(OWN), s.dealt(OWN)), []),
        (s.timed_out(17000), ["admission"]),
        (s.ended("deadline", 17000, s.hold(s.session(NO_ACK))), ["admission"]),
        (s.admitted().cut(HOST, "configured"), []),
    ],
)
def test_unasked_only_broken_promises_are_reported(run, broken):
    assert list(standing_failures(run.evidence())) == broken
