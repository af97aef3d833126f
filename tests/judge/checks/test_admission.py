import pytest

from judge.testing import (
    CLONE,
    FOE,
    FRIEND,
    HOST,
    OWN,
    finding_of,
    mod_lines,
    outcome,
    sound,
    standing_failures,
)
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

HELD = "host arrived epoch=4"
KILL = f"[downed] kill actor={OWN:X}"
WAITING = mod_lines.lease("release-waiting-event", event="BEEF")
RETIRED = mod_lines.lease("retired-without-release", outcome="load-changed")


def held():
    return sound.hold(sound.session())


def let_through(why):
    return f"{mod_lines.BARRIER} forwarded group=0 caller=3ACC03 why={why} room=02/14 btl=137"


def back_unheld(*lines):
    run = sound.enter(sound.admitted(), 6, HALL.location)
    return run.log(
        HOST, mod_lines.load(sound.AXEL_ROOM), *lines, mod_lines.arrival(HOST, 7, sound.AXEL_ROOM)
    )


def arrived_after_the_ack(*lines):
    return (
        sound.admitted()
        .drop(FRIEND, "arrived epoch=4")
        .log(FRIEND, *lines, mod_lines.arrival(FRIEND, 4, sound.AXEL_ROOM))
    )


def trace(site, ms, more=""):
    return f"[axel-boundary] site={site} seq=5 call=0 ms={ms} {more}"


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (sound.admitted(), "pass"),
        (sound.retried(), "pass"),
        (sound.encounter(), "pass"),
        (sound.admitted().drop(HOST, "group=1"), "fail defers_both_groups_first"),
        (sound.admitted().drop(HOST, "group=0", "group=1"), "fail defers_both_groups_first"),
        (sound.admitted().swap(HOST, "=C0DE", "=D0DE", "group=1"), "fail keeps_its_terms"),
        (sound.admitted().swap(HOST, "owned=18", "owned=10"), "fail freezes_axel_too"),
        (sound.admitted().swap(HOST, "001B", "0003", "group=1"), "fail freezes_axel_too"),
        (sound.retried().swap(HOST, "000000002", "000000001"), "fail has_a_fresh_identity"),
        (sound.retried().swap(HOST, "incarnation=2", "incarnation=1"), "fail has_a_fresh_identity"),
        (
            sound.admitted().swap(HOST, "bound=1", "bound=0", "publ"),
            "fail accepts_only_its_own_acks",
        ),
        (sound.admitted().swap(HOST, "1 epoch=4", "1 epoch=3"), "fail accepts_only_its_own_acks"),
        (sound.admitted().drop(HOST, "ack slot"), "fail released_only_after_every_ack"),
        (
            sound.admitted().swap(HOST, "accepted", "challenge"),
            "fail released_only_after_every_ack",
        ),
        (sound.admitted().swap(HOST, "seats=1", "seats=2"), "fail released_only_after_every_ack"),
        (
            sound.admitted().drop(FRIEND, "arrived epoch=4").wait(6),
            "fail each_ack_follows_a_real_arrival",
        ),
        (
            sound.admitted().swap(FRIEND, "queued", "withheld"),
            "fail each_ack_follows_a_real_arrival",
        ),
        (sound.admitted().swap(FRIEND, "02/14", "02/13"), "fail each_ack_follows_a_real_arrival"),
        (sound.admitted().drop(FRIEND, "queued").wait(6), "fail each_ack_follows_a_real_arrival"),
        (sound.retried().drop(FRIEND, "queued").bare(), "fail each_ack_follows_a_real_arrival"),
        (
            sound.admitted().drop(FRIEND, "queued").bare(),
            "evidence each_ack_follows_a_real_arrival",
        ),
        (
            sound.encounter().drop(FRIEND, "arrived epoch=4").bare(),
            "fail each_ack_follows_a_real_arrival",
        ),
        (
            sound.admitted().drop(FRIEND, "arrived epoch=4").bare(),
            "evidence each_ack_follows_a_real_arrival",
        ),
        (arrived_after_the_ack(), "pass"),
        (arrived_after_the_ack("[prologue] hold"), "evidence each_ack_follows_a_real_arrival"),
        (
            arrived_after_the_ack(mod_lines.load(sound.AXEL_ROOM)),
            "fail each_ack_follows_a_real_arrival",
        ),
        (sound.retried().swap(HOST, "epoch=7", "epoch=4"), "fail has_a_fresh_identity"),
        (
            sound.admitted().insert(
                HOST, "8 room=02/14", mod_lines.arrival(HOST, 4, sound.AXEL_ROOM)
            ),
            "fail announces_its_room_once",
        ),
        (
            sound.admitted().insert(HOST, HELD, let_through("lease-busy")),
            "fail frees_exactly_its_own_groups",
        ),
        (sound.admitted().insert(HOST, "decided", WAITING, let_through("lease-busy")), "pass"),
        (back_unheld(let_through("lease-busy")), "fail every_way_in_is_held"),
        (
            back_unheld().log(FRIEND, mod_lines.arrival(FRIEND, 7, sound.AXEL_ROOM)),
            "fail every_way_in_is_held",
        ),
        (back_unheld(), "evidence every_way_in_is_held"),
        (back_unheld(let_through("solo")), "pass"),
        (held().wait(25), "fail keeps_its_deadline"),
        (held().wait(9), "evidence whole_hold_is_logged"),
        (sound.admitted().log(HOST, mod_lines.lease("decided")), "fail ends_once_as_decided"),
        (sound.retried().drop(HOST, "released admitted"), "fail ends_once_as_decided"),
        (sound.admitted().swap(HOST, "failed=0", "failed=1"), "fail ending_fits_the_outcome"),
        (sound.admitted().swap(HOST, "ed=1B", "ed=18"), "fail frees_exactly_its_own_groups"),
        (sound.timed_out(), "fail ends_in_admission"),
        (held().log(HOST, RETIRED), "fail ends_in_admission"),
        (
            sound.admitted().insert(HOST, HELD, mod_lines.loss_in_hold(OWN)),
            "fail host_takes_no_damage",
        ),
        (
            sound.admitted().insert(HOST, HELD, mod_lines.hit("B_EX110")),
            "fail axel_waits_for_both_arrivals",
        ),
        (
            sound.admitted().insert(FRIEND, "8 room=02/14", mod_lines.hit("B_EX110")),
            "fail axel_waits_for_both_arrivals",
        ),
        (
            sound.admitted().insert(HOST, "configured", *[mod_lines.hit("B_EX110")] * 60),
            "evidence axel_waits_for_both_arrivals",
        ),
        (sound.session(), "evidence"),
        (sound.session().swap(HOST, "enabled=1", "enabled=0"), "setup"),
        (sound.admitted().swap(HOST, "owned=18", "owned=?", "released"), "evidence"),
    ],
)
def test_admission(run, expected):
    assert outcome(Admission(), run) == expected


def test_a_group_that_the_game_had_frozen_is_not_owned():
    run = sound.admitted().swap(HOST, "owned=18", "owned=10").swap(HOST, "00000003", "0000000B")
    finding = finding_of(Admission(), run.swap(HOST, "released=1B", "released=13"))
    assert finding.holds
    assert "owned=10" in finding.warnings[0]


def test_waiting_for_an_event_is_a_warning_with_its_context():
    finding = finding_of(Admission(), sound.admitted().insert(HOST, "decided", WAITING))
    assert finding.holds
    assert finding.warnings == ("lease 1 waited for event BEEF at 5600 ms; it ended after 5600 ms",)


def test_an_early_release_fails_on_the_hosts_log_alone_and_points_at_the_line():
    run = sound.admitted().drop(HOST, "ack slot").cut(FRIEND, "configured")
    finding = finding_of(Admission(), run.bare())
    assert finding.status == "fail"
    assert "0 of 1 acks" in finding.message
    assert "decided" in finding.at[0].text


def test_an_excerpt_that_starts_inside_the_lease_says_so():
    run = sound.timed_out().drop(HOST, "configured", "group=0", "group=1", "published")
    assert finding_of(AdmissionTimeout(), run.bare()).message.startswith(
        "the host's log starts inside"
    )


def test_swapped_logs_are_named():
    run = sound.admitted()
    run.lines[HOST], run.lines[FRIEND] = run.lines[FRIEND], run.lines[HOST]
    assert finding_of(Admission(), run.bare()).message.startswith("the logs are swapped")


@pytest.mark.parametrize("last", [b"", b"\n"])
def test_lines_that_end_in_cr_alone_are_named(last):
    run = sound.admitted()
    logs = {name: data.replace(b"\n", b"") + last for name, data in run.data().items()}
    finding = finding_of(Admission(), run.bare(logs))
    assert finding.status == "inconclusive"
    assert "CR alone" in finding.message


DECIDED_ROW, LATE_ROW = trace("admission-decided", 1000), trace("admission-release-failed", 1251)
NO_ACK = {FRIEND: {COMBAT_ADMISSION_ACK: "0"}}


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (sound.timed_out(15000), "pass"),
        (sound.timed_out(15250).swap(HOST, "menu=255", "menu=8"), "pass"),
        (sound.timed_out(14999), "fail keeps_its_deadline"),
        (sound.timed_out(15251), "fail keeps_its_deadline"),
        (sound.timed_out().swap(HOST, "15016", "15400", "released f"), "fail keeps_its_deadline"),
        (sound.timed_out().drop(HOST, "published"), "fail publishes_under_the_hold"),
        (sound.timed_out().swap(HOST, "=deadline", "=seat-left"), "fail ends_at_the_deadline"),
        (sound.timed_out().swap(HOST, "Seats=2", "Seats=0"), "fail counts_its_acks"),
        (sound.timed_out().log(HOST, DECIDED_ROW, LATE_ROW), "fail release_follows_the_decision"),
        (sound.timed_out().drop(HOST, "released f").wait(9), "fail ends_once_as_decided"),
        (
            sound.timed_out()
            .drop(HOST, "released f")
            .log(HOST, *[mod_lines.state_hash(4, 9)] * 2)
            .bare(),
            "fail ends_once_as_decided",
        ),
        (sound.admitted(), "setup a_friend_withheld_its_ack"),
        (sound.admit(sound.hold(sound.session(NO_ACK))), "fail a_friend_withheld_its_ack"),
        (sound.timed_out().drop(FRIEND, "withheld"), "evidence a_friend_withheld_its_ack"),
        (sound.timed_out().drop(HOST, "released f"), "evidence whole_hold_is_logged"),
        (
            sound.timed_out()
            .swap(HOST, "15016", "19000", "released f")
            .insert(HOST, "decided", mod_lines.lease("release-waiting-event", outcome="deadline")),
            "setup no_event_delayed_the_release",
        ),
    ],
)
def test_admission_timeout(run, expected):
    assert outcome(AdmissionTimeout(), run) == expected


@pytest.mark.parametrize(
    ("run", "stated", "expected"),
    [
        (sound.ended("seat-left"), "seat-left", "pass"),
        (sound.ended("host-downed"), None, "pass"),
        (sound.admitted(), "all-arrived", "pass"),
        (held().log(HOST, RETIRED), "load-changed", "pass"),
        (
            held().log(HOST, f"{mod_lines.BARRIER} shutdown left lease unreleased;"),
            "shutdown",
            "pass",
        ),
        (sound.ended("deadline", 15000), "seat-left", "fail outcome_is_the_stated_one"),
        (sound.ended("load-changed"), None, "fail ending_fits_the_outcome"),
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
            sound.ended("peer-downed")
            .drop(HOST, "published")
            .swap(HOST, "epoch=4 load", "epoch=0 load"),
            None,
            "fail peer_down_counts_only_once_published",
        ),
        (sound.ended("eclipse"), None, "evidence released_only_after_every_ack"),
        (held(), "seat-left", "evidence whole_hold_is_logged"),
    ],
)
def test_admission_exit(run, stated, expected):
    assert outcome(AdmissionExit(stated), run) == expected


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (sound.retried(), "pass"),
        (sound.retried().swap(HOST, "armed=0", "armed=1"), "fail continue_never_arms"),
        (
            sound.retried().swap(HOST, "btl=0 evt=0 t", "btl=9 evt=0 t"),
            "fail continue_returns_to_the_checkpoint",
        ),
        (
            sound.retried().swap(HOST, mod_lines.BARRIER, "[other]", "incarnation=2"),
            "fail every_way_in_is_held",
        ),
        (sound.retried().swap(HOST, "000000002", "000000001"), "fail has_a_fresh_identity"),
        (
            sound.retried().insert(
                HOST, "arrived epoch=7", mod_lines.loss_in_hold(OWN, incarnation=2)
            ),
            "fail host_takes_no_damage",
        ),
        (sound.encounter(), "evidence way_back_is_held"),
        (sound.admitted(), "evidence way_back_is_held"),
    ],
)
def test_admission_retry(run, expected):
    assert outcome(AdmissionRetry(), run) == expected


def in_hold(*lines):
    return sound.admitted().insert(HOST, HELD, *lines)


def after_aid(run):
    return sound.admit(sound.hold(run))


def hit_while_waiting(victim):
    run = sound.admitted().insert(
        HOST, "configured", *[mod_lines.hp_loss(FOE).replace("type=0", "type=4")] * 40
    )
    return run.insert(HOST, "decided", WAITING, mod_lines.hit("B_EX110", victim))


DOWN = f"[downed] gate intercept mode=4 logical=1 episode=5EED actor={OWN:X} hp=3"
TEAM = hex(OWN + 0x4DC)


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (sound.encounter(), "pass"),
        (in_hold(mod_lines.loss_in_hold(FOE)), "pass"),
        (in_hold(mod_lines.loss_in_hold(OWN, -6)), "fail host_takes_no_damage"),
        (in_hold(trace("hp-delta-enter", 9, f"arg={OWN:X} value=-2")), "fail host_takes_no_damage"),
        (
            in_hold(mod_lines.loss_in_hold(OWN), mod_lines.hp_loss()).drop(HOST, "born"),
            "fail host_takes_no_damage",
        ),
        (
            in_hold(mod_lines.loss_in_hold(OWN), mod_lines.dealt_hit(OWN)),
            "fail no_dealt_hit_lands_on_the_host",
        ),
        (
            in_hold(mod_lines.loss_in_hold(CLONE)).drop(HOST, "born"),
            "evidence every_loss_is_someone_elses",
        ),
        (in_hold(DOWN), "fail host_takes_no_damage"),
        (in_hold(KILL, DOWN), "setup no_dealt_hit_lands_on_the_host"),
        (
            in_hold(KILL, DOWN, mod_lines.loss_in_hold(OWN, -22)),
            "setup no_dealt_hit_lands_on_the_host",
        ),
        (in_hold(KILL, mod_lines.loss_in_hold(OWN, -22)), "setup no_dealt_hit_lands_on_the_host"),
        (in_hold(mod_lines.loss_in_hold(OWN), KILL, DOWN), "fail host_takes_no_damage"),
        (hit_while_waiting(OWN), "evidence every_loss_is_someone_elses"),
        (hit_while_waiting(CLONE), "pass"),
        (sound.encounter().drop(HOST, "born"), "pass"),
        (
            sound.admit(held().sample(HOST, hp=22).sample(HOST, hp=21)),
            "fail sampled_hp_never_falls",
        ),
        (sound.admitted().sample(HOST, hp=22).sample(HOST, hp=16), "pass"),
        (held(), "evidence whole_hold_is_logged"),
        (after_aid(sound.session().aid("protect", HOST)), "setup host_could_have_been_hurt"),
        (after_aid(sound.session().aid("hp_assist", HOST)), "setup host_could_have_been_hurt"),
        (after_aid(sound.session().sample(HOST, team=0)), "setup host_could_have_been_hurt"),
        (after_aid(sound.session().aid("protect", FRIEND)), "pass"),
        (after_aid(sound.session().aid("protect", HOST).aid("protect", HOST, False)), "pass"),
        (
            sound.admit(held().call(HOST, "poke", "--addr", TEAM, "--value", 0)),
            "setup host_could_have_been_hurt",
        ),
    ],
)
def test_hold_no_damage(run, expected):
    assert outcome(HoldNoDamage(), run) == expected


def idle(seconds):
    run = (
        sound.admitted()
        .log(HOST, mod_lines.hit("B_EX110"))
        .log(FRIEND, mod_lines.state_hash(4, 70_000))
    )
    return run.wait(seconds).log(FRIEND, mod_lines.state_hash(4, 70_000 + 1000 * seconds))


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (sound.encounter(), "pass"),
        (sound.encounter().bare(), "pass"),
        (idle(31), "fail axel_lands_a_hit"),
        (idle(31).bare(), "fail axel_lands_a_hit"),
        (idle(5), "evidence axel_lands_a_hit"),
        (
            sound.admit(held().sample(FRIEND, team=0)).log(HOST, mod_lines.hit("B_EX110")).wait(40),
            "setup axel_lands_a_hit",
        ),
        (
            sound.admit(held().sample(HOST, mask=0x1B)).sample(HOST, mask=8).wait(6),
            "fail nothing_stays_frozen",
        ),
        (sound.encounter().sample(HOST, mask=0), "pass"),
        (
            sound.admit(sound.hold(sound.session().sample(HOST, mask=3))).wait(6),
            "fail nothing_stays_frozen",
        ),
        (held(), "evidence"),
    ],
)
def test_fight_starts(run, expected):
    assert outcome(FightStarts(), run) == expected


def test_hud_and_music_are_left_to_a_person():
    assert "HUD and the battle music" in finding_of(FightStarts(), sound.encounter()).message


@pytest.mark.parametrize(
    ("run", "broken"),
    [
        (sound.admitted().drop(HOST, "ack slot"), ["admission"]),
        (sound.ended("deadline", 15000).drop(HOST, "published"), ["admission"]),
        (sound.ended("deadline", 17000), ["admission"]),
        (in_hold(mod_lines.loss_in_hold(OWN)), ["hold-no-damage"]),
        (sound.encounter().swap(HOST, "armed=0", "armed=1"), ["admission-retry"]),
        (sound.encounter(), []),
        (held(), []),
        (sound.ended("deadline", 15000), []),
        (sound.ended("seat-left"), []),
        (
            sound.ended("host-downed").drop(HOST, "published").swap(HOST, "0 epoch=4", "0 epoch=0"),
            [],
        ),
        (in_hold(mod_lines.loss_in_hold(OWN), mod_lines.dealt_hit(OWN)), []),
        (sound.timed_out(17000), ["admission"]),
        (sound.ended("deadline", 17000, sound.hold(sound.session(NO_ACK))), ["admission"]),
        (sound.admitted().cut(HOST, "configured"), []),
    ],
)
def test_unasked_only_broken_promises_are_reported(run, broken):
    assert list(standing_failures(run.evidence())) == broken
